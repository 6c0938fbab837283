"""The bars of a histogram, in the picture that respondents see and in researchers' figures."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator

from generator.colours import BARS
from generator.frame import BOTTOM, Frame
from generator.histogram import Histogram
from generator.ticks import ROUND_STEPS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIDE_MARGIN, HEADROOM = 0.03, 1.05


def picture(histogram: Histogram, tallest: int) -> str:
    """Return the histogram as SVG, with room for a bar of height `tallest`."""
    low, high = histogram.edges[[0, -1]].tolist()
    margin = SIDE_MARGIN * (high - low)
    frame = Frame((low - margin, high + margin), (0, tallest * HEADROOM), len(str(tallest)))
    # One outline for all bars: separate ones show seams when scaled, which look like valleys.
    xs, rises = frame.x(histogram.edges), np.diff(frame.y([0, *histogram.counts, 0]))
    corners = np.flatnonzero(rises)
    runs = np.diff(xs[corners], prepend=0)
    outline = "".join(f"h{run}v{rise}" for run, rise in zip(runs, rises[corners], strict=True))
    return frame.around(f'<path fill="{BARS}" d="M0 {BOTTOM}{outline}"/>')


def draw_bars(axes: "Axes", histogram: Histogram, tallest: int) -> None:
    """Draw the bars on matplotlib's axes, as `picture` shows them."""
    axes.stairs(histogram.counts, histogram.edges, fill=True, color=BARS, linewidth=0)
    axes.set_ylim(0, tallest * HEADROOM)
    axes.margins(x=SIDE_MARGIN)
    steps = list(map(float, ROUND_STEPS))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=steps))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=steps, integer=True))
