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
class Batch:
    """Resamples along the first axis."""

    drawn: Ints
    """Raters, as many as there are."""
    raters: Floats
    items: Floats
    counts: Floats
    squares: Floats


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
        random = np.random.default_rng([self.seed, 0])
        for done in range(0, self.resamples, batch):
            yield _tallied(random.integers(items, size=(min(batch, self.resamples - done), items)))

    def batches(self, ratings: Ratings) -> Iterator[Batch]:
        """None at all without ratings."""
        if not ratings.items:
            return
        random, raters = np.random.default_rng([self.seed, 1]), ratings.raters
        shape = (raters, ratings.counts.size)
        ones = np.ones(len(ratings.cell), dtype=np.float32)  # exact, for counts below 2²⁴
        answers = sparse.csr_array((ones, ratings.cell, ratings.starts), shape)
        if shape[0] * shape[1] <= DENSE_CELLS:
            answers = answers.toarray()
        for items in self.item_weights(ratings.items, max(1, BATCH_CELLS // max(*shape, 4000))):
            size = (len(items), raters)
            if self.interval == "items":
                drawn = random.permuted(np.broadcast_to(np.arange(raters), size), axis=1)
                counts: Floats = np.broadcast_to(
                    ratings.counts.astype(np.float64), (len(items), *ratings.counts.shape)
                )
                yield Batch(drawn, np.ones(size), items, counts, counts)
                continue
            weights = _tallied(drawn := random.integers(raters, size=size))
            narrow = weights.astype(np.float32)
            sums: list[Floats] = [
                np.asarray(each @ answers, dtype=np.float64).reshape(-1, *ratings.counts.shape)
                for each in (narrow, narrow * narrow)
            ]
            yield Batch(drawn, weights, items, *sums)

    def centred(self, draws: Floats, values: ArrayLike) -> Floats:
        """For figures that rest on majorities or on single people, with the observed `values`.

        A resample holds only about 63% of the people, so its majorities are less steady and its
        figures lower. Left so, an interval could lie wholly below its own estimate.
        """
        if self.interval == "items" or not len(draws):
            return draws
        middle = np.nanmedian(np.where(np.isnan(draws).all(axis=0), 0, draws), axis=0)
        return np.asarray(draws + (np.asarray(values) - middle))

    def estimate(
        self, value: float | None, draws: Floats, items: int, reason: str = "", bound: int = 1
    ) -> Estimate:
        """`draws` has NaN for resamples in which the coefficient is undefined."""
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


def as_observed(ratings: Ratings) -> Batch:
    """The data itself, as a batch of one."""
    counts, everyone = ratings.counts[None].astype(np.float64), np.arange(ratings.raters)[None]
    return Batch(everyone, np.ones(everyone.shape), np.ones((1, ratings.items)), counts, counts)


def _tallied(drawn: Ints) -> Floats:
    """How often each row drew each index."""
    return np.array([np.bincount(row, minlength=len(row)) for row in drawn], dtype=np.float64)
