"""Seeded percentile bootstraps, as weights on raters and items."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from analysis.agreement.ratings import Ratings
from analysis.arrays import Floats, Ints
from generator.errors import InputError

INTERVALS = {"both": "items and respondents", "items": "items only"}
MAX_RESAMPLES = 100_000
TAIL = 0.025
LEAST_DEFINED = 0.1  # of the resamples
BATCH_CELLS = 1_000_000
# Up to this size, a dense table of the answers multiplies faster than a sparse one.
DENSE_CELLS = 10_000_000


@dataclass(frozen=True)
class Estimate:
    """A coefficient with its 95% interval. `reason` says why either is None."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Resamples:
    """Several resamples, along the first axis of each array."""

    drawn: Ints
    """The raters who were drawn, as many as there are raters."""
    raters: Floats
    """How often each rater was drawn."""
    items: Floats
    """How often each item was drawn."""
    counts: Floats
    """For each item and category, the sum of the weights of the raters who chose it."""
    squares: Floats
    """The same sum, of the squared weights."""

    @classmethod
    def unweighted(cls, ratings: Ratings, drawn: Ints, items: Floats) -> "Resamples":
        """Return resamples in which every rater counts once."""
        counts = np.broadcast_to(1.0 * ratings.counts, (len(items), *ratings.counts.shape))
        return cls(drawn, np.ones(drawn.shape), items, counts, counts)


@dataclass(frozen=True)
class Resampling:
    interval: str = "both"
    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.interval not in INTERVALS:
            raise InputError(f"The interval is 'both' or 'items', not {self.interval!r}.")
        if not 100 <= self.resamples <= MAX_RESAMPLES or self.seed < 0:
            raise InputError(f"Use 100 to {MAX_RESAMPLES:,} resamples, and a seed of 0 or more.")

    def item_weights(self, items: int, batch: int) -> Iterator[Floats]:
        """Yield how often each item is drawn, for `batch` resamples at a time."""
        random = np.random.default_rng([self.seed, 0])
        for done in range(0, self.resamples, batch):
            yield _tallied(random.integers(items, size=(min(batch, self.resamples - done), items)))

    def batches(self, ratings: Ratings) -> Iterator[Resamples]:
        """Yield all resamples, a batch at a time. Without ratings there are none."""
        if not ratings.items:
            return
        random, raters = np.random.default_rng([self.seed, 1]), ratings.raters
        shape = (raters, ratings.counts.size)
        # Items lie side by side in memory, since NumPy is slow along the short axis of categories.
        cells = (ratings.value - 1) * ratings.items + ratings.item
        ones = np.ones(len(cells), dtype=np.float32)  # exact, for counts below 2²⁴
        answers = sparse.csr_array((ones, cells, ratings.starts), shape)
        if shape[0] * shape[1] <= DENSE_CELLS:
            answers = answers.toarray()
        for items in self.item_weights(ratings.items, max(1, BATCH_CELLS // max(*shape, 4000))):
            size = (len(items), raters)
            if self.interval == "items":
                drawn = random.permuted(np.broadcast_to(np.arange(raters), size), axis=1)
                yield Resamples.unweighted(ratings, drawn, items)
                continue
            weights = _tallied(drawn := random.integers(raters, size=size))
            narrow = weights.astype(np.float32)
            sums = np.ascontiguousarray(np.vstack([narrow, narrow**2]) @ answers, dtype=np.float64)
            counts, squares = sums.reshape(2, -1, ratings.categories, ratings.items).swapaxes(2, 3)
            yield Resamples(drawn, weights, items, counts, squares)

    def centred(self, draws: Floats, values: ArrayLike) -> Floats:
        """Return the draws, moved so that their medians are the observed `values`.

        A resample holds only about 63% of the people, so its majorities are less steady, and the
        figures that rest on them are lower. An interval could then lie wholly below its estimate.
        """
        if self.interval == "items" or not len(draws):
            return draws
        middle = np.nanmedian(np.where(np.isnan(draws).all(axis=0), 0, draws), axis=0)
        return np.asarray(draws + (np.asarray(values) - middle))

    def estimate(
        self, value: float | None, draws: Floats, items: int, reason: str = "", bound: int = 1
    ) -> Estimate:
        """Return the value with its interval. Draws that are NaN are undefined, and left out."""
        if value is None or np.isnan(value):
            return Estimate(None, reason=reason)
        defined = draws[~np.isnan(draws)]
        if items < 2:
            return Estimate(float(value), reason="one item gives no interval")
        if len(defined) < LEAST_DEFINED * self.resamples:
            return Estimate(float(value), reason="too few resamples are defined for an interval")
        tail = TAIL
        if self.interval == "both":  # Hesterberg (2015): plain percentiles of few are too narrow
            tail = special.ndtr(np.sqrt(items / (items - 1)) * special.stdtrit(items - 1, TAIL))
        limits = np.quantile(defined, [tail, 1 - tail]).clip(min(-bound, value), bound)
        low, high = np.round(limits, 12) + 0.0
        return Estimate(float(value), float(low), float(high))


def _tallied(drawn: Ints) -> Floats:
    """Return how often each row drew each index."""
    return np.array([np.bincount(row, minlength=len(row)) for row in drawn], dtype=np.float64)
