"""The scatter plot."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from generator.charts.chart import OR_EMPTY, Chart, Range, Span, Values, holding, with_margins
from generator.charts.layout import Layout
from generator.charts.overplotting import OverlappingDots
from generator.errors import InputError
from generator.frame import RIGHT, TOP, Frame
from generator.histogram import MAX_MAGNITUDE, check_magnitude
from generator.ticks import Ticks, ticks_between

# Dots shrink from so many points on, and fade from so many, so that crowds keep their shape.
SHRINK_FROM, FADE_FROM = 100, 2000
LARGEST, SMALLEST, DARKEST, PALEST = 100, 40, 0.75, 0.2


@dataclass(frozen=True)
class SquareFrame(Frame):
    @property
    def bottom(self) -> int:
        return TOP + RIGHT - self.left

    def y_ticks(self) -> Ticks:
        return ticks_between(*self.y_range, 5)


class ScatterChart(Chart):
    """A dot for each point, in a square whose axes have one scale."""

    name, noun, columns = "scatter", "scatter plot", 2
    explanation = (
        "A scatter plot shows points with two values each, one across and one up: the closer two "
        "dots lie, the more alike they are."
    )

    y_range: Annotated[Range | None, OR_EMPTY] = Field(
        default=None,
        description="Fixes the y axis. The shorter axis is widened, so that both have one scale.",
    )

    def layout(self, values: Values, height: float | None = None) -> Layout:
        frame = SquareFrame(*self._spans(values), 0, "measure", self.axes)
        digits = max(map(len, frame.y_ticks().labels.values()))
        diameter = np.clip(LARGEST * (SHRINK_FROM / len(values)) ** 0.25, SMALLEST, LARGEST)
        opacity = np.clip(DARKEST * (FADE_FROM / len(values)) ** 0.35, PALEST, DARKEST)
        dots = OverlappingDots(values[:, 0], values[:, 1], round(diameter), round(opacity, 2))
        return Layout(replace(frame, y_digits=digits), dots)

    def _spans(self, points: Values) -> tuple[Span, Span]:
        """Return the ends of the two axes, which are equally far apart."""
        check_magnitude(points)
        (left, right), (bottom, top) = (
            holding(own, ends, key) if ends else with_margins(own.min(), own.max())
            for own, ends, key in zip(
                points.T, (self.x_range, self.y_range), ("x_range", "y_range"), strict=True
            )
        )
        farthest = float(np.abs(points).max())
        length = max(right - left, top - bottom) or max(1, 2e-9 * farthest)
        if length < max(1 / MAX_MAGNITUDE, 1e-13 * farthest):
            raise InputError("its points lie too close together to be drawn")
        return _widened(left, right, length), _widened(bottom, top, length)


def _widened(low: float, high: float, length: float) -> Span:
    margin = (length - (high - low)) / 2
    return float(low - margin), float(high + margin)
