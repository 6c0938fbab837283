"""The figure of the curves: people in black, and each method in a colour and a shape of its own."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.psychometric.axis import FactorAxis
from analysis.study.curves.curve_choice import CurveChoice
from analysis.study.curves.curve_panels import WHOLE
from analysis.study.curves.share_curves import PanelCurves, ShareCurve
from analysis.study.figures.captions import with_note
from analysis.study.figures.item_figures import RULE
from analysis.study.results import Results
from generator.colours import INK
from generator.drawing import Plot

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
SHAPES = "s^DvP<X>ph*"
BAR_GAP = 0.045
MOST_TICKS = 8


def curves_plot(results: Results, choice: CurveChoice, only: PanelCurves | None = None) -> Plot:
    """Returns the choice's panels side by side, or `only` one of them."""
    panels = [only] if only else results.curves.along(choice.factor, choice.by)
    across = 2 if len(panels) == 4 else min(3, len(panels))
    down, columns = math.ceil(len(panels) / across), 2 if across == 1 else 3
    names = [results.who.capitalize(), *(results.labels[key] for key in choice.methods)]
    labels = [textwrap.fill(name, 21, break_on_hyphens=False) for name in names]
    lines = math.ceil(len(labels) / columns) + sum(label.count("\n") for label in labels)

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for at, found in enumerate(panels):
            axes = figure.add_subplot(down, across, at + 1)
            _draw_panel(axes, found, choice.methods)
            if at % across == 0:
                axes.set_ylabel("Share: more than one")
        handles = [line for line in axes.lines if line.get_gid()]
        figure.legend(
            handles, labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=9
        )

    height = down * (2.8 + 0.1 * len(choice.methods)) + 0.1 + 0.2 * lines
    return with_note(Plot(draw, 1.7 + 2.7 * across, height), results)


def _draw_panel(axes: Axes, found: PanelCurves, methods: Sequence[str]) -> None:
    axis, people = found.axis, found.people
    # Levels are drawn at their places, which spares a logarithmic axis its formulas for labels.
    fine = np.linspace(0, 1, 200)
    axes.plot(fine, people.turning.heights(fine), color=INK, linewidth=1.8, zorder=4)
    axes.plot(axis.places, people.shares, "o", color=INK, markersize=5.5, zorder=5, gid="people")
    draw_point(axes, axis, people, 0, INK, "o")
    for row, key in enumerate(methods, 1):
        colour, shape = COLOURS[(row - 1) % len(COLOURS)], SHAPES[(row - 1) % len(SHAPES)]
        axes.plot(
            *(axis.places, found.methods[key].shares),
            color=colour,
            marker=shape,
            markerfacecolor="none",
            linewidth=1,
            gid=f"method-{row}",
        )
        draw_point(axes, axis, found.methods[key], row, colour, shape)
    mark_axes(axes, axis, found.panel.factor, len(methods))
    if found.panel.name != WHOLE:
        axes.set_title(textwrap.shorten(found.panel.name.replace("=", " = "), 34), size=10)


def mark_axes(axes: Axes, axis: FactorAxis, factor: str, last_row: int) -> None:
    """Draws the ticks and labels, and leaves room for the rows of turning points."""
    axes.axhline(0.5, color=RULE, linewidth=1, zorder=0)
    ticks = [0]
    for at, place in enumerate(axis.places):
        if place - axis.places[ticks[-1]] >= 1 / (MOST_TICKS + 1):
            ticks.append(at)
    texts = [f"{float(f'{level:.4g}'):g}" for level in axis.levels[ticks]]
    axes.set_xticks(axis.places[ticks], texts)
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "½", "", "1"])
    axes.spines["left"].set_bounds(0, 1)
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.15 - BAR_GAP * last_row, 1.04))
    axes.set_xlabel(factor + " (log scale)" * axis.is_logarithmic)


def draw_point(
    axes: Axes, axis: FactorAxis, curve: ShareCurve, row: int, colour: str, shape: str
) -> None:
    """Draws a turning point and its interval, below the curves. An open end leaves the axes."""
    point, height = curve.turning.point, -0.1 - BAR_GAP * row
    levels = np.array([point.value, point.low, point.high], np.float64)
    middle, *ends = axis.place_of(levels).clip(-1, 2)
    axes.plot(ends, [height, height], color=colour, linewidth=1.4)
    axes.plot(middle, height, shape, color=colour, markersize=4.5)
