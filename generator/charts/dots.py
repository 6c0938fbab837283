"""The dot plot, stacked as in Wilkinson (1999)."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from generator.charts.chart import HEADROOM, SEEN_CELLS, ChartWithHeights, Span, Values
from generator.charts.layout import Dots, Layout
from generator.depiction import Seen
from generator.frame import BOTTOM, RIGHT, TOP, Frame

# How many dots fit along the axis. The first at which the stacks fit under the top is taken.
DOTS_ACROSS = (30, 35, 40, 45, 50, 60, 70, 80)
# Under a y axis that is shared with far taller stacks, smaller dots would not show.
SMALLEST = 28
PLOT_HEIGHT = BOTTOM - TOP
PLOT_WIDTH = RIGHT - Frame((0, 1), (0, 1), 0).left


@dataclass(frozen=True)
class Stacks:
    centers: Values
    sizes: NDArray[np.intp]
    across: int

    @property
    def room(self) -> float:
        """The number of dots that fit on top of each other."""
        return self.across * PLOT_HEIGHT / PLOT_WIDTH

    @property
    def least_per_dot(self) -> int:
        return math.ceil(int(self.sizes.max()) * HEADROOM / self.room)

    def dots(self, per_dot: int) -> NDArray[np.intp]:
        """Return each stack's number of dots. None is left without, so that outliers show."""
        return np.maximum(1, (self.sizes + per_dot // 2) // per_dot)


class DotChart(ChartWithHeights):
    """Stacks of dots after Wilkinson, with several values to a dot where they would not fit."""

    name, noun = "dots", "dot plot"
    explanation = (
        "A dot plot shows how often values occur: the taller a stack of dots, the more values fall "
        "there."
    )

    def layout(self, values: Values, height: float | None = None) -> Layout:
        stacks = fitting_stacks(values, span := self.x_span(values))
        top = height or stacks.least_per_dot * stacks.room
        up = self.y_span(stacks.sizes.max(), top)
        per_dot = _per_dot(stacks, up[1])
        counts = stacks.dots(per_dot)
        levels = np.concatenate([np.arange(count) for count in counts])
        frame = Frame(span, up, len(str(int(up[1]))), axes=self.axes)
        diameter = min(per_dot / up[1] * PLOT_HEIGHT, (RIGHT - frame.left) / stacks.across)
        dots = Dots(
            stacks.centers.repeat(counts), (levels + 0.5) * per_dot, max(SMALLEST, round(diameter))
        )
        return Layout(replace(frame, key=f"● = {per_dot}" * (per_dot > 1)), dots, top)

    def seen(self, values: Values) -> Seen:
        stacks = fitting_stacks(values, span := self.x_span(values))
        per_dot = _per_dot(stacks, self.y_range[1]) if self.y_range else stacks.least_per_dot
        shown = stacks.dots(per_dot) * per_dot
        return Seen(*np.histogram(stacks.centers, SEEN_CELLS, span, weights=shown))


def _per_dot(stacks: Stacks, top: float) -> int:
    """Return the most values for a dot at which those of a stack touch, under this top."""
    return max(1, min(int(top / stacks.room + 1e-9), int(stacks.sizes.max())))


def fitting_stacks(values: Values, span: Span) -> Stacks:
    """Return the stacks with the fewest values for each dot, and then the largest dots."""
    ordered = np.sort(values)
    tried = (stacked(ordered, span, across) for across in DOTS_ACROSS)
    return min(tried, key=lambda stacks: stacks.least_per_dot)


def stacked(ordered: Values, span: Span, across: int) -> Stacks:
    """Return stacks that each take the values within one dot's width of their smallest."""
    places = (ordered - span[0]) / (span[1] - span[0]) * across
    starts = [0]
    while starts[-1] < len(places):
        starts.append(int(places.searchsorted(places[starts[-1]] + 1)))
    bounds = np.array(starts)
    return Stacks((ordered[bounds[:-1]] + ordered[bounds[1:] - 1]) / 2, np.diff(bounds), across)
