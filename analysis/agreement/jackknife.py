"""The uncertainty of any figure of ratings, over other samples and other raters.

Leaving out one sample at a time shows what comes from the samples and from the noise of single
answers. Raters add only what a rater's answers to different samples have in common: the variance
by rater, less that by rater and sample (Cameron, Gelbach and Miller 2011).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse, special

from analysis.agreement.batched import NEGLIGIBLE
from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.agreement.ratings import Ratings
from analysis.arrays import Floats, Ints

# With only the 2 degrees of freedom of three raters, chance differences between them made
# simulated intervals up to a quarter wider, and hardly more often right.
LEAST_RATER_FREEDOM = 6

Terms = Callable[[Floats, Ints], Floats]
"""It takes some items' counts and their indices, and returns terms that add up over items."""
Figures = Callable[[Floats], Floats]
"""It takes sums of those terms, stacked along the first axis, and returns their figures."""


class Crossing(Protocol):
    """Which raters met which samples, as `Ratings` tells it."""

    @property
    def samples(self) -> int: ...
    @property
    def raters(self) -> int: ...
    @property
    def by_rater(self) -> sparse.csr_array: ...
    @property
    def chosen_together(self) -> sparse.csr_array: ...


@dataclass(frozen=True)
class Jackknife:
    """How far figures move when a part of the ratings is left out. Parts are on the first axis."""

    ratings: Crossing
    by_sample: Floats
    by_answer: Floats | None
    """For one answer in each cell of the flattened counts. None takes the raters as given."""

    @classmethod
    def of(
        cls, ratings: Ratings, terms: Terms, figures: Figures, other_raters: bool = True
    ) -> "Jackknife":
        counts = ratings.counts.astype(np.float64)
        each = terms(counts, np.arange(ratings.items))
        totals = each.sum(axis=0, keepdims=True)
        whole = figures(totals)
        by_sample = np.nan_to_num(figures(totals - summed_by(ratings.sample, each)) - whole)
        by_sample -= by_sample.mean(axis=0)
        if not other_raters or ratings.raters < LEAST_VOTES:
            return cls(ratings, by_sample, None)

        moves = np.zeros((*counts.shape, *whole.shape[1:]))
        for category, answer in enumerate(np.eye(ratings.categories)):
            items = np.flatnonzero(counts[:, category])
            without = totals - each[items] + terms(counts[items] - answer, items)
            moves[items, category] = np.nan_to_num(figures(without) - whole)
        # What the loss of any answer does to an item, such as making a tie, is no rater's doing.
        # Of two answers, though, each carries the whole item.
        votes = counts.sum(axis=1, keepdims=True)
        moves -= np.einsum("ic,ic...->i...", counts / votes * (votes > 2), moves)[:, None]
        return cls(ratings, by_sample, moves.reshape(counts.size, *whole.shape[1:]))

    def derived(self, linear: Figures) -> "Jackknife":
        """Return the jackknife of a selection of the figures, or of their differences."""
        by_answer = None if self.by_answer is None else linear(self.by_answer)
        return Jackknife(self.ratings, linear(self.by_sample), by_answer)

    @property
    def error(self) -> Floats:
        return self._errors[0]

    def margin(self, tail: float) -> Floats:
        """Return the standard errors times t, for this probability of a miss on each side."""
        error, freedom = self._errors
        return np.asarray(special.stdtrit(freedom, 1 - tail) * error)

    def lopsided(self, tail: float) -> Floats:
        """Return how far the samples' skew moves both limits, by Edgeworth's first term."""
        moves, t = self.by_sample, special.stdtrit(self._errors[1], 1 - tail)
        skew = -(moves**3).sum(axis=0) / (_squares(moves) + NEGLIGIBLE)
        return np.asarray(skew * (2 * t**2 + 1) / 6)

    @cached_property
    def _errors(self) -> tuple[Floats, Floats]:
        """The standard errors, and their degrees of freedom."""
        samples, raters = self.ratings.samples, self.ratings.raters
        variance = _squares(self.by_sample) * (samples - 1) / samples + NEGLIGIBLE**2
        doubt = variance**2 / max(1, samples - 1)
        if self.by_answer is not None:
            moves = self.by_answer.reshape(len(self.by_answer), -1)
            by_rater, by_both = (
                each.reshape(variance.shape) * (raters - 1) / raters
                for each in (
                    _squares(self.ratings.by_rater @ moves),
                    (moves * (self.ratings.chosen_together @ moves)).sum(axis=0),
                )
            )
            shared = np.maximum(by_rater - by_both, 0)
            variance = variance + shared
            doubt = doubt + shared * by_rater / max(raters - 1, LEAST_RATER_FREEDOM)
        # These degrees of freedom are Satterthwaite's, with the raters' part as unsure as the
        # larger sum that it is taken from. They cannot be fewer than those of either part.
        fewest = max(1, min(samples, raters) - 1)
        return np.sqrt(variance), np.maximum(variance**2 / doubt, fewest)


def summed_by(group: Ints, rows: Floats) -> Floats:
    """Return the sum of the rows in each group. Groups are numbered from 0, without a gap."""
    order = np.argsort(group, kind="stable")
    return np.add.reduceat(rows[order], np.searchsorted(group[order], np.arange(group.max() + 1)))


def _squares(moves: Floats) -> Floats:
    return np.asarray(np.einsum("i...,i...->...", moves, moves))
