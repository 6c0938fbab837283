"""What every chart has: settings, a layout of the values, and what a reader sees in it.

A chart's docstring says what it shows, in the builder and in the methods paragraph.
"""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from generator.charts.layout import Layout
from generator.depiction import Seen
from generator.errors import InputError
from generator.frame import ShownAxes
from generator.histogram import MAX_MAGNITUDE, check_magnitude

SIDE_MARGIN, HEADROOM = 0.03, 1.05
SEEN_CELLS = 100
# A picture whose tallest part has less than this share of a fixed y axis looks empty.
LEAST_HEIGHT = 0.01

Values = NDArray[np.float64]
Span = tuple[float, float]


def _usable(ends: list[float]) -> list[float]:
    if max(map(abs, ends)) > MAX_MAGNITUDE:
        raise ValueError(f"keep it within ±{MAX_MAGNITUDE:g}")
    if ends[1] - ends[0] < 1 / MAX_MAGNITUDE:
        raise ValueError("give the low end, and then a higher one")
    return ends


def _from_zero(ends: list[float]) -> list[float]:
    if ends[0] != 0:
        raise ValueError("start it at 0, or heights would not be in proportion")
    return ends


Range = Annotated[list[float], Field(min_length=2, max_length=2), AfterValidator(_usable)]
# TOML has no null, so a grid that compares a fixed axis with a free one writes the latter as [].
OR_EMPTY = BeforeValidator(lambda ends: None if ends == [] else ends)


class OutOfRangeError(InputError):
    """A fixed range does not hold all that is drawn, which reaches from `low` to `high`."""

    def __init__(self, key: str, low: float, high: float) -> None:
        super().__init__(f"would cut off what is drawn, which reaches from {low:g} to {high:g}")
        self.key, self.low, self.high = key, low, high


class Chart(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    name: ClassVar[str]
    """What a study file calls it."""
    noun: ClassVar[str]
    """What a sentence calls it."""
    explanation: ClassVar[str]
    """Its sentence in respondents' English instructions."""
    columns: ClassVar[int] = 1

    x_range: Annotated[Range | None, OR_EMPTY] = Field(
        default=None, description="Fixes the x axis, such as -5, 10. It must hold every value."
    )
    axes: ShownAxes = Field(default="both", description="The axes that are shown.")

    @abstractmethod
    def layout(self, values: Values, height: float | None = None) -> Layout:
        """Return what is drawn, with room for this `Layout.height` if one is given."""

    def seen(self, values: Values) -> Seen:
        """Return what simulated respondents and the method `as_drawn` read."""
        return Seen(*np.histogram(values, SEEN_CELLS, self.x_span(values)))

    def look(self) -> dict[str, Any]:
        """Return the settings to store. A chart's own are kept, as their defaults may change."""
        left_out = {"bins", *["axes"] * (self.axes == "both")}
        return self.model_dump(exclude=left_out, exclude_none=True)

    def x_span(self, values: Values) -> Span:
        """Return the ends of the x axis, which are the same in every chart of one column."""
        check_magnitude(values)
        if self.x_range:
            return holding(values, self.x_range, "x_range")
        low, high = float(values.min()), float(values.max())
        if low == high:
            half = max(0.5, 1e-9 * abs(low))
            low, high = low - half, high + half
        if high - low < max(1 / MAX_MAGNITUDE, 1e-13 * abs(low)):
            raise InputError("its values lie too close together to be drawn")
        return with_margins(low, high)


class ChartWithHeights(Chart):
    y_range: Annotated[Annotated[Range, AfterValidator(_from_zero)] | None, OR_EMPTY] = Field(
        default=None,
        description="Fixes the y axis, such as 0, 200. It must hold all that is drawn.",
    )

    def y_span(self, tallest: float, usual_top: float) -> Span:
        if not self.y_range:
            return 0, usual_top
        if tallest > self.y_range[1]:
            raise OutOfRangeError("y_range", 0, tallest)
        if tallest < LEAST_HEIGHT * self.y_range[1]:
            raise InputError(
                f"its {self.noun} reaches only {tallest:.3g}, and would not show under "
                f"{self.y_range[1]:g}; lower y_range, or give this chart an entry of its own"
            )
        return 0, self.y_range[1]


def with_margins(low: float, high: float) -> Span:
    margin = SIDE_MARGIN * (high - low)
    return low - margin, high + margin


def holding(values: Values, ends: list[float], key: str) -> Span:
    """Return a fixed range, unless it would hide values that the methods are given."""
    low, high = ends
    if values.min() < low or values.max() > high:
        raise OutOfRangeError(key, values.min(), values.max())
    if high - low < 1e-13 * abs(low):
        raise InputError(f"the ends of {key} lie too close together to be drawn; widen it")
    return low, high
