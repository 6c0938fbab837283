"""People's curves at each level of a factor, drawn over each other."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.psychometric.axis import FactorAxis
from analysis.study.curves.curve_figure import COLOURS, SHAPES, draw_point, mark_axes
from analysis.study.curves.share_curves import PanelCurves
from analysis.study.figures.captions import with_note
from analysis.study.levels.level_comparison import compared_factors
from analysis.study.results import Results
from generator.drawing import Plot

MOST_CURVES = 4


def levels_plot(results: Results) -> Plot | None:
    """Returns a panel for each compared factor and each factor along which people turn."""
    panels = [
        (factor.name, along, curves)
        for factor in compared_factors(results)
        for along, curves in factor.curves.items()
    ][:MOST_CURVES]
    if not panels:
        return None

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for at, (factor, along, curves) in enumerate(panels, 1):
            axes = figure.add_subplot(len(panels), 1, at)
            _draw_levels(axes, along, curves)
            axes.set_ylabel("Share: more than one")
            axes.legend(
                title=f"{results.who.capitalize()}, by {factor}",
                loc="lower center",
                bbox_to_anchor=(0.5, 1),
                ncols=3,
                frameon=False,
                fontsize=9,
            )

    return with_note(Plot(draw, 4.4, sum(3.2 + 0.15 * len(each[2]) for each in panels)), results)


def _draw_levels(axes: Axes, along: str, curves: dict[str, PanelCurves]) -> None:
    axis = FactorAxis.of(np.concatenate([each.axis.levels for each in curves.values()]))
    fine = np.linspace(0, 1, 200)
    for row, (level, found) in enumerate(curves.items()):
        colour, shape = COLOURS[row % len(COLOURS)], SHAPES[row % len(SHAPES)]
        people, label = found.people, textwrap.shorten(level, 18, placeholder="…")
        places = axis.place_of(found.axis.level_at(fine))
        axes.plot(places, people.turning.heights(fine), color=colour, linewidth=1.6)
        places = axis.place_of(found.axis.levels)
        axes.plot(places, people.shares, shape, color=colour, markersize=5, label=label)
        draw_point(axes, axis, people, row, colour, shape)
    mark_axes(axes, axis, along, len(curves) - 1)
