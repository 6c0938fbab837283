"""A column's histogram, smoothed at several widths: the outlines in which Valleys looks."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.methods.facing import Facing
from analysis.methods.states import States
from analysis.methods.unrounding import grain, unrounded

CELLS = 256
# The kernel's standard deviations, as shares of the range: from an eighth to little over a cell.
WIDTHS = tuple(2 ** -(3 + step / 2) for step in range(10))
# Closer than this is a tie, so that rounding error decides nothing.
TIE = 1e-6


class Dip(NamedTuple):
    """A peak, and the lowest point on its best way to a higher one: their cells and heights."""

    peak: int
    floor: int
    top: float
    bottom: float


@dataclass(frozen=True)
class Outline:
    width: float
    counts: Floats
    """The values in each cell."""
    heights: Floats
    """The same, smoothed."""
    exposures: Floats
    """How many cells each height is in effect the mean of. There are fewer near the ends."""

    def dips(self, depth: float) -> Iterator[Dip]:
        """Yield the dips that fall to this share of their peak, or below."""
        rises = np.concatenate([[True], self.heights[1:] > self.heights[:-1], [False]])
        turns = (rises[:-1] != rises[1:]).nonzero()[0]  # peak, dip, peak, …
        cells, level = turns.tolist(), self.heights[turns].tolist()
        for peak in range(0, len(level), 2):
            passes = []
            for step, end in (-2, -2), (2, len(level) + 1):
                lowest = peak
                for other in range(peak + step, end, step):
                    if level[dip := other - step // 2] < level[lowest]:
                        lowest = dip
                    if level[other] > level[peak]:
                        passes.append((level[lowest], lowest))
                        break
            if passes and (best := max(passes))[0] <= depth * level[peak]:
                yield Dip(cells[peak], cells[best[1]], level[peak], best[0])

    def stretch(self, cell: int, level: float) -> slice:
        """Return the cells around this one that lie on the same side of the level."""
        is_above = self.heights > level
        edges = [0, *((is_above[1:] != is_above[:-1]).nonzero()[0] + 1).tolist(), CELLS]
        after = bisect(edges, cell)
        return slice(edges[after - 1], edges[after])


class Plotted:
    """Sorted values as a picture shows them: unrounded, without strays, and placed from 0 to 1."""

    def __init__(self, ordered: Floats) -> None:
        self._facing = Facing.of(ordered)
        centred = self._facing.centred
        shown = _without_strays(unrounded(centred))
        self._start, self._extent = shown[0], shown[-1] - shown[0] or 1.0
        self.places: Floats = (shown - self._start) / self._extent
        kept = (centred >= shown[0]) & (centred <= shown[-1])
        self._grain = grain(centred[kept])

    def outlines(self) -> Iterator[Outline]:
        """Yield an outline for each width, down to that at which single values would show."""
        # Each value is shared between two cells, so that none jumps over a cell's edge.
        place = np.clip(self.places * CELLS - 1 / 2, 0, CELLS - 1)
        lower = np.minimum(place.astype(np.intp), CELLS - 2)
        part = place - lower
        values = np.bincount(lower, 1 - part, CELLS) + np.bincount(lower + 1, part, CELLS)
        counts = values / self._grain.copies
        tilt = np.arange(CELLS) * TIE * counts.mean()  # leaves no two heights equal
        for width in WIDTHS:
            if width * (1 + TIE) >= min(self._grain.step / self._extent, WIDTHS[0]):
                kernel, reach, exposures = _kernel(width)
                heights = np.convolve(kernel, counts, "valid") / reach + tilt
                yield Outline(width, counts, heights, exposures)

    def states(self, breaks: Sequence[float]) -> States:
        """Return the states between these places, in the values' own units."""
        return self._facing.states(self._start + np.array(breaks) * self._extent)

    def curve(self, outline: Outline) -> tuple[Floats, Floats]:
        """Return the cells' positions in the values' own units, ascending, and their heights."""
        facing = self._facing
        if self.places[-1] == 0:
            return facing.ordered[[len(facing.ordered) // 2]], outline.counts[:1]
        unit = facing.middle + self._start + (np.arange(CELLS) + 1 / 2) / CELLS * self._extent
        positions = np.ldexp(facing.sign * unit, facing.exponent)
        return positions[:: facing.sign], outline.heights[:: facing.sign]


def _without_strays(ordered: Floats) -> Floats:
    """Return the values that lie no further from the middle 98% than half of its range."""
    outer = min(ceil(len(ordered) / 100), (len(ordered) - 1) // 2)
    low, high = ordered[outer], ordered[-1 - outer]
    reach = (high - low) * (1 / 2 + TIE)
    return ordered[ordered.searchsorted(low - reach) : ordered.searchsorted(high + reach, "right")]


@cache
def _kernel(width: float) -> tuple[Floats, Floats, Floats]:
    """Return a normal kernel, its sum within the range for each cell, and each cell's exposure."""
    distances = np.minimum(np.abs(np.arange(1 - CELLS, CELLS)) / (width * CELLS), 10)
    kernel = np.exp(-(distances**2) / 2)
    reach, squares = (np.convolve(kernel**power, np.ones(CELLS), "valid") for power in (1, 2))
    return kernel, reach, reach**2 / squares
