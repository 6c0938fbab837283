"""The Gaussian kernel density of sorted values: its modes, and two choices of its bandwidth."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermeval

from analysis.arrays import Bools, Floats, Ints

# The grid has this many cells to a bandwidth, and a kernel reaches this many cells each way.
CELLS, REACH = 10, 60
# A smaller change from cell to cell, as a share of the height, is the grid's own error.
LEVEL = 1e-4
# Bandwidths are found to this share of themselves.
PRECISION = 1e-3


@dataclass(frozen=True)
class KernelDensity:
    """A density on a grid that skips empty stretches, so that no stray makes it coarser."""

    ordered: Floats
    bandwidth: float

    @cached_property
    def _places(self) -> Floats:
        gaps = np.diff(self.ordered, prepend=self.ordered[0]) * (CELLS / self.bandwidth)
        return np.asarray(np.minimum(gaps, 2 * REACH + 4).cumsum() + REACH + 1)

    @cached_property
    def counts(self) -> Floats:
        """Return the values by cell, each shared between its two nearest."""
        cells = self._places.astype(np.intp)
        above, size = self._places - cells, cells[-1] + REACH + 3
        return np.asarray(np.bincount(cells, 1 - above, size) + np.bincount(cells + 1, above, size))

    @cached_property
    def heights(self) -> Floats:
        # Sharing has smoothed the values already, with a variance of a sixth of a cell.
        return smoothed(self.counts, math.sqrt(CELLS**2 - 1 / 6))

    @cached_property
    def positions(self) -> Floats:
        cells, places = np.arange(len(self.counts)), self._places
        nearest = np.searchsorted((places[1:] + places[:-1]) / 2, cells)
        return self.ordered[nearest] + (cells - places[nearest]) * (self.bandwidth / CELLS)

    @property
    def modes(self) -> int:
        return int(count_modes(self.heights[None])[0])

    @property
    def antimodes(self) -> Floats:
        cells, rises = _slopes(self.heights)
        turns = np.flatnonzero(~rises[:-1] & rises[1:])
        return (self.positions[cells[turns] + 1] + self.positions[cells[turns + 1]]) / 2

    def roughness(self, order: int) -> float:
        """Return the estimate of ∫f⁽ʳ⁾², for r = `order`, from all pairs of values."""
        width, n = math.sqrt(CELLS**2 - 1 / 3), len(self.ordered)
        z = np.arange(-REACH, REACH + 1) / width
        kernel = hermeval(z, [0] * 2 * order + [(-1) ** order]) * np.exp(-z * z / 2)
        pairs = self.counts @ np.convolve(self.counts, kernel, "same") / (n * (n - 1))
        scale = (self.bandwidth * width / CELLS) ** (2 * order + 1)
        return float(pairs / math.sqrt(2 * math.pi) / scale)


def smoothed(counts: Floats | Ints, width: float) -> Floats:
    """Return rows of counts, each with REACH empty cells at both ends, smoothed by a Gaussian."""
    kernel = np.exp(-((np.arange(-REACH, REACH + 1) / width) ** 2) / 2)
    # It ends at 0, since a step there could pass for a mode.
    return np.convolve(counts.ravel(), kernel - kernel[0], "same").reshape(counts.shape)


def count_modes(heights: Floats) -> Ints:
    """Return the number of modes in each row. Rows begin and end at 0."""
    cells, rises = _slopes(heights.ravel())
    peaks = cells[:-1][rises[:-1] & ~rises[1:]]
    return np.bincount(peaks // heights.shape[1], minlength=len(heights))


def _slopes(heights: Floats) -> tuple[Ints, Bools]:
    """Return the cells after which the height changes, and whether it rises there."""
    changes = heights[1:] - heights[:-1]
    cells = np.flatnonzero(np.abs(changes) > LEVEL * heights[1:])
    return cells, changes[cells] > 0


def sheather_jones(ordered: Floats) -> float:
    """Return the solve-the-equation bandwidth of Sheather and Jones (1991), as R's `bw.SJ` has it.

    The values must not be all equal.
    """
    from scipy.optimize import brentq  # slow to import

    n, deviation = len(ordered), float(ordered.std(ddof=1))
    lower, upper = np.quantile(ordered, [0.25, 0.75])
    scale = min(deviation, (upper - lower) / 1.349) or deviation
    second = KernelDensity(ordered, 1.24 * scale * n ** (-1 / 7)).roughness(2)
    third = KernelDensity(ordered, 1.23 * scale * n ** (-1 / 9)).roughness(3)
    pilot = 1.357 * (second / third) ** (1 / 7)

    @cache
    def shortfall(bandwidth: float) -> float:
        roughness = KernelDensity(ordered, pilot * bandwidth ** (5 / 7)).roughness(2)
        return float((2 * math.sqrt(math.pi) * n * roughness) ** (-1 / 5) - bandwidth)

    high = 1.144 * scale * n ** (-1 / 5)
    low = high / 10
    while shortfall(high) > 0:
        low, high = high, 2 * high
    while shortfall(low) < 0:
        low, high = low / 2, low
    return float(brentq(shortfall, low, high, xtol=PRECISION * low))


def critical_bandwidth(ordered: Floats, k: int) -> float:
    """Return the least bandwidth that leaves at most k modes (Silverman 1981).

    There must be more than k distinct values.
    """
    gaps = np.diff(ordered)
    # Below the first, the k widest gaps are valleys. Above the second, the density has one mode.
    low, high = np.partition(gaps, -k)[-k] / (2 * REACH / CELLS), ordered[-1] - ordered[0]
    while high > low * (1 + PRECISION):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if KernelDensity(ordered, middle).modes > k else (low, middle)
    return float(high)
