"""A column whose values have weights: a plain sample like it, its quantiles and its means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats
from analysis.methods.states import as_reals, binary_exponent, midway
from generator.errors import InputError

# Weights make no longer sample than this, unless there are more rows.
MOST_REPEATED = 1_000_000
# So many distinct values do not all occur a multiple of some number of times by chance.
FEWEST_COPIED = 20
# Shares closer than this are tied, so that rounding error moves no break.
TIE = 1e-9


def checked_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """Return a weight for each row, with the largest at 1 unless they are counts."""
    weights = as_reals(1 if sample_weight is None else sample_weight)
    if weights.shape not in {(), (rows,)}:
        raise InputError(f"sample_weight has the shape {weights.shape}, and X has {rows:,} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must hold finite numbers, and no negative ones.")
    if not weights.any():
        raise InputError("sample_weight must hold at least one weight that is not zero.")
    # Beyond 2⁵³ every float is a whole number.
    are_counts = weights.max() < 2**53 and not (weights % 1).any()
    return np.broadcast_to(weights if are_counts else weights / weights.max(), rows)


@dataclass(frozen=True)
class WeightedColumn:
    values: Floats
    """The distinct values, ascending."""
    weights: Floats
    size: int
    """How many values without weights they are worth."""

    @classmethod
    def of(cls, values: Floats, weights: Floats) -> Self:
        """Return the values that have a weight and are not missing. There must be one."""
        counts = (weights > 0) & ~np.isnan(values)
        weights = weights[counts]
        distinct, places = np.unique(values[counts], return_inverse=True)
        totals = np.asarray(np.bincount(places, weights), dtype=np.float64)
        if (weights % 1).any():
            # Kish's effective size, which the weights' unit does not change.
            size = 1 / np.square(weights / weights.sum()).sum()
        elif len(distinct) >= FEWEST_COPIED and totals.max() < 2**53:
            # Copies of a whole sample are no further evidence.
            size = totals.sum() / np.gcd.reduce(totals.astype(np.int64))
        else:
            size = totals.sum()
        return cls(distinct, totals, round(min(size, max(len(weights), MOST_REPEATED))))

    def sample(self) -> Floats:
        """Return `size` values, each repeated in proportion to its weight."""
        ends = np.rint(np.cumsum(self.weights) / self.weights.sum() * self.size).astype(np.intp)
        return self.values.repeat(np.diff(ends, prepend=0))

    def divided(self, breaks: Sequence[float], bins: int) -> list[float]:
        """Return the breaks, with quantiles added in each state that holds over 1/bins."""
        starts, found = np.searchsorted(self.values, breaks), list(breaks)
        parts = zip(np.split(self.values, starts), np.split(self.weights, starts), strict=True)
        for values, weights in parts:
            own_bins = math.ceil(bins * weights.sum() / self.weights.sum() - TIE)
            found += _quantile_breaks(values, weights, own_bins)
        return sorted(found)

    def variance_kept(self, breaks: Sequence[float]) -> float:
        """Return the share of the variance that is left when each value is its bin's mean."""
        if len(self.values) == 1:
            return 1.0
        own = self.means(breaks)[np.digitize(self.values, breaks)]
        # On this scale no square overflows.
        values, own = np.ldexp([self.values, own], -binary_exponent(self.values))
        mean = np.average(values, weights=self.weights)
        total, lost = (self.weights @ np.square(values - each) for each in (mean, own))
        return float(1 - lost / total)

    def means(self, breaks: Sequence[float]) -> Floats:
        """Return the mean of each bin. None of them may be empty."""
        bins = np.digitize(self.values, breaks)
        # Dividing first keeps the sum finite.
        shares = self.weights / np.bincount(bins, self.weights)[bins]
        return np.asarray(np.bincount(bins, shares * self.values), dtype=np.float64)


def _quantile_breaks(values: Floats, weights: Floats, bins: int) -> list[float]:
    """Return the middle of the gap nearest to each quantile. Ties leave fewer bins."""
    if len(values) == 1:
        return []
    shares, levels = np.cumsum(weights)[:-1] / weights.sum(), np.arange(1, bins) / bins
    gaps = np.unique(np.searchsorted((shares[:-1] + shares[1:]) / 2, levels - TIE))
    return midway(values[gaps], values[gaps + 1])
