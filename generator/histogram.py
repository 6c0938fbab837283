"""Binning, and the picture that respondents see."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from generator.drawing import BARS, svg
from generator.errors import InputError

MAX_MAGNITUDE = 1e100


@dataclass(frozen=True)
class Histogram:
    counts: NDArray[np.intp]
    edges: NDArray[np.float64]


def bin_values(values: NDArray[np.float64], bins: int) -> Histogram:
    """Equal bins from the smallest value to the largest."""
    if not (np.abs(values) <= MAX_MAGNITUDE).all():
        raise InputError(f"its values go beyond ±{MAX_MAGNITUDE:g}; use smaller parameters")
    try:
        return Histogram(*np.histogram(values, bins))
    except ValueError:
        raise InputError(f"its values lie too close together for {bins} bins") from None


def draw_bars(axes: Axes, histogram: Histogram, tallest: int, color: str = BARS) -> None:
    # One outline for all bars: separate ones show seams when scaled, which look like valleys.
    axes.stairs(histogram.counts, histogram.edges, fill=True, color=color, linewidth=0)
    axes.set_ylim(0, tallest * 1.05)
    axes.margins(x=0.03)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], integer=True))


def picture(histogram: Histogram, tallest: int) -> str:
    """SVG with room for a bar of height `tallest`, sized so that a phone shows its text at 13px."""

    def draw(figure: Figure) -> None:
        left = 0.05 + 0.026 * max(3, len(str(tallest)))
        # Large or far-off values get a common factor, which is printed under the axis.
        axes = figure.add_axes((left, 0.17, 0.96 - left, 0.8))
        draw_bars(axes, histogram, tallest)

    return svg(draw, 3.6, 2.4)
