"""The density plot."""

import math

import numpy as np
from pydantic import Field

from generator.charts.chart import HEADROOM, ChartWithHeights, Span, Values
from generator.charts.layout import Area, Layout
from generator.depiction import Seen
from generator.errors import InputError
from generator.frame import Frame
from generator.histogram import MAX_MAGNITUDE

SEGMENTS = 1000
# The values are shared out between points this many times as close as the curve's.
FINER = 4
# A narrower kernel, as a share of the axis, could fall between two points of the curve.
NARROWEST = 1 / 500
KERNEL_REACH = 6


class DensityChart(ChartWithHeights):
    """A filled Gaussian kernel density curve, with Silverman’s bandwidth unless one is set."""

    name, noun = "density", "density plot"
    explanation = (
        "A density plot shows how often values occur: the higher the curve, the more values fall "
        "there."
    )

    bandwidth: float | None = Field(
        default=None,
        gt=0,
        le=MAX_MAGNITUDE,
        description="The kernel’s standard deviation, in the values’ units. "
        "If empty, Silverman’s rule of thumb.",
    )

    def layout(self, values: Values, height: float | None = None) -> Layout:
        places, curve = self.curve(values)
        tallest = height or float(curve.max())
        up = self.y_span(curve.max(), tallest * HEADROOM)
        frame = Frame.measuring(self.x_span(values), up, self.axes)
        return Layout(frame, Area(places, curve), tallest)

    def seen(self, values: Values) -> Seen:
        places, curve = self.curve(values)
        areas = (curve[:-1] + curve[1:]) / 2 * (places[-1] - places[0]) / SEGMENTS
        return Seen(len(values) * areas.reshape(-1, 5).sum(axis=1), places[::5], ragged=False)

    def curve(self, values: Values) -> tuple[Values, Values]:
        """Return evenly spaced places along the x axis, and the density at each."""
        low, high = span = self.x_span(values)
        cells = SEGMENTS * FINER
        shares = (values - low) / (high - low)
        below = np.minimum((shares * cells).astype(np.intp), cells - 1)
        beyond = shares * cells - below
        weights = np.bincount(below, 1 - beyond, cells + 1)
        weights += np.bincount(below + 1, beyond, cells + 1)
        width = self._width(shares, span)
        reach = math.ceil(min(KERNEL_REACH * width, 1) * cells)
        kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (width * cells)) ** 2)
        size = 1 << (cells + 2 * reach).bit_length()  # so long that the ends do not wrap round
        smoothed = np.fft.irfft(np.fft.rfft(weights, size) * np.fft.rfft(kernel, size))
        sums = smoothed[reach : reach + cells + 1 : FINER].clip(0)
        scale = len(values) * width * (high - low) * math.sqrt(math.tau)
        return np.linspace(low, high, SEGMENTS + 1), sums / scale

    def _width(self, shares: Values, span: Span) -> float:
        """Return the bandwidth as a share of the axis."""
        length = span[1] - span[0]
        if self.bandwidth is None:
            return max(rule_of_thumb(shares), NARROWEST)
        if self.bandwidth < NARROWEST * length * (1 - 1e-9):
            raise InputError(
                f"a bandwidth of {self.bandwidth:g} is too narrow to draw on its axis, which is "
                f"{length:.6g} long; use at least 1/{1 / NARROWEST:.0f} of that"
            )
        return self.bandwidth / length


def rule_of_thumb(values: Values) -> float:
    """Return Silverman's bandwidth, 0.9 min(SD, IQR / 1.34) n^(-1/5), or 0 without any spread."""
    if values.min() == values.max():
        return 0
    deviation, (first, third) = values.std(ddof=1), np.percentile(values, [25, 75])
    return float(0.9 * (min(deviation, (third - first) / 1.34) or deviation) * len(values) ** -0.2)
