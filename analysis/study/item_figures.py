"""The figures of an item's page."""

from collections.abc import Mapping
from typing import Any, cast

from matplotlib.figure import Figure

from analysis.methods.registry import METHODS, SC_THRESHOLD
from analysis.methods.states import States
from analysis.methods.sweep import MAX_K, Sweep
from analysis.study.dataset import RatedItem
from analysis.study.method_runs import Analysis
from generator.colours import BARS, INK
from generator.drawing import Plot
from generator.histogram import Histogram, bin_values
from generator.picture import draw_bars

ACCENT = "#c2500a"
RULE = "#d5dbe2"
CURVES = ("sc", "ncd", "ncdc")


def centers_figure(histogram: Histogram, picks: Mapping[str, States]) -> Plot:
    """Returns the histogram, above a line for each method that marks its centres."""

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
    """Returns one of sc, ncd and ncdc against K, with that method's pick ringed."""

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


def item_plots(item: RatedItem, analysis: Analysis) -> dict[str, Plot]:
    centers = centers_figure(bin_values(item.values, item.bins), analysis.picks)
    curves = {key: curve_figure(analysis.sweep, key, analysis.picks[key]) for key in CURVES}
    return {"centers": centers} | curves


def item_sheet(item: RatedItem, analysis: Analysis) -> Plot:
    """An item's plots on one page."""
    centers, *curves = item_plots(item, analysis).values()

    def draw(figure: Figure) -> None:
        head, body = cast(Any, figure).subfigures(
            2, 2, width_ratios=[centers.width, curves[0].width], height_ratios=[1, 19]
        )
        head[0].text(0.05, 0.3, item.name, fontsize=11)
        parts = [body[0], *body[1].subfigures(len(curves))]
        for part, plot in zip(parts, [centers, *curves], strict=True):
            plot.draw(part)

    return Plot(draw, centers.width + curves[0].width, 0.4 + sum(plot.height for plot in curves))
