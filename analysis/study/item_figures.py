"""The figures of an item's page."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from analysis.methods.registry import METHODS, SC_THRESHOLD
from analysis.methods.states import States
from analysis.methods.sweep import MAX_K, Sweep
from generator.colours import BARS, INK
from generator.drawing import Plot
from generator.histogram import Histogram
from generator.picture import draw_bars

ACCENT = "#c2500a"
RULE = "#d5dbe2"
CURVES = ("sc", "ncd", "ncdc")


def centers_figure(histogram: Histogram, picks: Mapping[str, States]) -> Plot:
    """The histogram, above a line for each method that marks its centres."""

    def draw(figure: Figure) -> None:
        margins = {"left": 0.25, "right": 0.97, "top": 0.98, "bottom": 0.08, "hspace": 0.06}
        bars, lines = figure.subplots(
            2, sharex=True, height_ratios=[13, len(picks)], gridspec_kw=margins
        )
        draw_bars(bars, histogram, int(histogram.counts.max()))
        for row, pick in enumerate(picks.values()):
            lines.axhline(row, color=RULE, linewidth=1)
            lines.plot(pick.centers, [row] * pick.k, "^", color=ACCENT)
        lines.set_yticks(range(len(picks)), [METHODS[key].label for key in picks])
        lines.set_ylim(len(picks) - 0.4, -0.6)
        lines.tick_params(axis="y", length=0)
        lines.spines["left"].set_visible(False)

    return Plot(draw, 4.8, 3.3 + 0.25 * len(picks))


def curve_figure(sweep: Sweep, metric: str, pick: States) -> Plot:
    """One of sc, ncd and ncdc against K, with that method's pick ringed."""

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0.18, 0.19, 0.79, 0.77))
        scores = [getattr(partition, metric) for partition in sweep.partitions]
        axes.plot(range(1, len(scores) + 1), scores, "o-", color=BARS, markersize=4, clip_on=False)
        axes.plot(
            pick.k, scores[pick.k - 1], "o", ms=12, mfc="none", mec=ACCENT, mew=2, clip_on=False
        )
        axes.set(
            ylabel=metric.upper(), xlabel="K", xticks=range(1, MAX_K + 1), xlim=(0.5, MAX_K + 0.5)
        )
        axes.set_ylim(0, 1.05 * max(1, *scores))
        if metric == "sc":
            axes.axhline(SC_THRESHOLD, color=INK, linestyle=":", linewidth=1)

    return Plot(draw, 3.6, 2.4)
