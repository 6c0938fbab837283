"""A study's figures. Blue and orange stay apart for colour-blind readers, and shapes differ too."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.agreement.resampling import Estimate
from analysis.agreement.threshold import THRESHOLDS
from analysis.methods.kolonin import SC_THRESHOLD
from analysis.splits.standing import AMONG_PEOPLE
from analysis.study.confidence.confidence_figure import confidence_plot
from analysis.study.figures.captions import with_note
from analysis.study.figures.item_figures import ACCENT, RULE
from analysis.study.levels.level_figure import levels_plot
from analysis.study.marks.split_ranking import split_ranking
from analysis.study.quality import dropout
from analysis.study.ranking import ranking
from analysis.study.results import Results
from generator.colours import BARS, INK
from generator.drawing import Plot, text_inches
from generator.sketch import TEXT_HEIGHT, Pen, PlacedText, Scale, Sketch
from generator.ticks import Ticks

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
LINE_POINTS = 12


def _mark(axes: Axes, row: float, estimate: Estimate) -> None:
    if estimate.value is None:
        axes.text(0.5, row, "undefined", transform=axes.get_yaxis_transform(), va="center")
        return
    if estimate.low is not None:
        axes.hlines(row, estimate.low, estimate.high or 0, color=BARS, linewidth=1.6)
    axes.plot(estimate.value, row, "o", color=BARS, markersize=6.5)


def _forest(results: Results) -> Plot | None:
    scores = [(each.label, each.majority) for each in ranking(results)]
    return _forest_of(results, scores, f"κ with the {results.majority}")


def _split_forest(results: Results) -> Plot | None:
    people = results.marked.standing.closeness[AMONG_PEOPLE].rand
    scores = [(each.label, each.closeness.rand) for each in split_ranking(results)]
    rows = [(results.typical.capitalize(), people), *scores]
    return _forest_of(results, rows, "Adjusted Rand index with one respondent", people.value)


def _forest_of(
    results: Results, scores: Sequence[tuple[str, Estimate]], title: str, line: float | None = None
) -> Plot | None:
    """Returns a row for each label and its estimate, with a dotted `line` to compare them with."""
    if all(estimate.value is None for _, estimate in scores):
        return None
    labels = [textwrap.fill(label, 22, break_on_hyphens=False) for label, _ in scores]
    left = 0.15 + max(map(text_inches, labels))
    tall = np.array([0.27 + 0.16 * label.count("\n") for label in labels])
    rows = (tall.cumsum() - tall / 2).tolist()
    width, height = left + 3.4, 0.7 + tall.sum()

    def draw(figure: Figure) -> None:
        # Placed by hand: a layout engine would draw the page's main figure twice.
        axes = figure.add_axes((left / width, 0.55 / height, 3.2 / width, 1 - 0.6 / height))
        for row, (_, estimate) in zip(rows, scores, strict=True):
            _mark(axes, row, estimate)
        if line is not None:
            axes.axvline(line, color=ACCENT, linestyle=":", linewidth=1.2, zorder=0)
        axes.axvline(0, color=RULE, linewidth=1, zorder=0)
        axes.set_yticks(rows, labels)
        axes.set(ylim=(tall.sum(), 0), xlim=(min(-0.05, axes.get_xlim()[0]), 1.04))
        axes.set_xlabel(title)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)

    return with_note(Plot(draw, width, height), results)


def _threshold(results: Results) -> Plot | None:
    tuning = results.tuning
    if all(each.value is None for each in tuning.curve):
        return None
    value, low, high = (
        [math.nan if (number := getattr(each, part)) is None else number for each in tuning.curve]
        for part in ("value", "low", "high")
    )

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        axes.fill_between(THRESHOLDS, low, high, step="mid", color=BARS, alpha=0.15, linewidth=0)
        axes.step(THRESHOLDS, value, where="mid", color=BARS, label="On all items, 95% band")
        axes.axvline(SC_THRESHOLD, color=INK, linestyle=":", linewidth=1, label="As published")
        if tuning.best is not None and (held_out := tuning.cross_validated.value) is not None:
            axes.plot(
                THRESHOLDS[tuning.best], held_out, "D", color=ACCENT, label="Best, cross-validated"
            )
        axes.set(xlabel="SC+’s threshold", ylabel=f"κ with the {results.majority}", xlim=(0, 1))
        figure.legend(loc="outside lower center", ncols=2, frameon=False)

    return with_note(Plot(draw, 4.8, 3.6), results)


def _confusion(results: Results) -> Plot | None:
    matrices, options = results.comparison.confusions, len(results.dataset.options)
    if not matrices.any():
        return None
    ranks, across = ranking(results), 3 if options < 7 else 2
    side, down = max(96, 24 * options), math.ceil(len(ranks) / across)
    titles = [textwrap.wrap(rank.label, 20, break_on_hyphens=False) for rank in ranks]
    above = 8 + LINE_POINTS * max(map(len, titles))
    step = above + side + 22
    # A single method's panel would be narrower than the axis's title.
    sketch = Sketch(20 + max(2, min(across, len(ranks))) * (side + 34), 20 + down * step)
    ticks = Ticks({option: str(option) for option in range(1, options + 1)}, "")
    for place, rank in enumerate(ranks):
        left = 38 + place % across * (side + 34)
        top = sketch.height - above - place // across * step
        x = Scale(0.5, options + 0.5, left, left + side)
        y = Scale(0.5, options + 0.5, top, top - side)
        for (row, column), count in np.ndenumerate(matrices[rank.index]):
            share = count / matrices.max()
            corners = [(x(column + 0.5 + right), y(row + 0.5 + low)) for right, low in SQUARE]
            sketch.line(Pen(to_hex(colormaps["Blues"](share))), corners)
            if count:
                at = x(column + 1), y(row + 1) - TEXT_HEIGHT / 2
                sketch.texts.append(
                    PlacedText(str(count), *at, colour="white" if share > 0.6 else INK)
                )
        sketch.x_axis(x, y.end, ticks)
        sketch.y_axis(x.start, y, ticks)
        for line, text in enumerate(reversed(titles[place])):
            sketch.texts.append(PlacedText(text, left + side / 2, top + 6 + line * LINE_POINTS))
    sketch.texts += [
        PlacedText(f"The method’s answer ({options} is “or more”)", sketch.width / 2, 7),
        PlacedText(f"The {results.majority}", 13, sketch.height / 2, upwards=True),
    ]
    return with_note(sketch.plot(), results)


def _dropout(results: Results) -> Plot | None:
    if not (shares := dropout(results)):
        return None

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        axes.bar(range(1, len(shares) + 1), [each.of - each.count for each in shares], color=BARS)
        axes.axhline(shares[0].of, color=INK, linestyle=":", linewidth=1)
        axes.set(
            xlabel="Page (dotted: all who started)",
            ylabel=f"{results.who.capitalize()} who sent it",
        )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))

    return Plot(draw, 4.4, 3.1)


@dataclass(frozen=True)
class StudyFigure:
    description: str
    plot: Callable[[Results], Plot | None]
    """It returns None where there is nothing to show."""


FIGURES = {
    "ranking": StudyFigure("Forest plot of the ranking, with 95% intervals", _forest),
    "threshold": StudyFigure("SC+’s agreement with the majority over its threshold", _threshold),
    "confusion": StudyFigure("Each method’s answers against the majority’s, in items", _confusion),
    "confidence": StudyFigure(
        "Each item’s mean confidence against the disagreement on it", confidence_plot
    ),
    "split_ranking": StudyFigure("Agreement on the splits, with 95% intervals", _split_forest),
    "levels": StudyFigure("The share who see more than one, at each level", levels_plot),
    "dropout": StudyFigure("How many respondents sent each page", _dropout),
}
