"""The true shares of answers that a pilot's items may have.

They are drawn from a Dirichlet posterior. The votes themselves would overstate agreement, since
each would also agree with its own copy; under the posterior, κ stays the pilot's.

The draws are then weighted, for two things that the posterior does not know. Items are more alike
than their few votes make them seem, so the intervals would be too wide. And a good method knows
something of an item that the votes do not, so it would lose some of its lead.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy import optimize, special

from analysis.agreement.batched import AmongRaters
from analysis.agreement.ratings import Ratings, commonest
from analysis.arrays import Floats, Ints

DRAWS_IN_ALL, LEAST_DRAWS = 40_000, 32
RESTRAINT = 1e-3  # keeps the weights even where a figure hardly depends on them


@dataclass(frozen=True)
class ItemShares:
    draws: Floats
    """In shape (items, draws, categories)."""
    weights: Floats
    """In shape (items, draws). Each row adds up to 1."""

    @classmethod
    def fitted(cls, pilot: Ratings, picks: Ints) -> "ItemShares":
        """Return shares whose new votes have the same `_figures`, on average, as the pilot's."""
        random, counts, kappa = np.random.default_rng(0), pilot.counts, bounded_kappa(pilot)
        # Shares from a Dirichlet distribution of weight w have a κ of 1 / (1 + w).
        posterior = counts + (1 - kappa) / kappa * counts.sum(axis=0) / counts.sum()
        shape = pilot.items, max(LEAST_DRAWS, DRAWS_IN_ALL // pilot.items), pilot.categories
        draws = random.gamma(posterior[:, None], size=shape)
        draws /= draws.sum(axis=2, keepdims=True)

        answers = np.minimum(picks, pilot.categories)[..., None]
        again = _figures(random.multinomial(counts.sum(axis=1, keepdims=True), draws), answers)
        wanted = _figures(counts[:, None], answers).mean(axis=(1, 2))
        agreement = (draws**2).sum(axis=2)
        features = np.stack(
            [5 * agreement, np.log(1.01 - agreement), *(answers == commonest(draws))]
        )

        def weights(tilts: Floats) -> Floats:
            return np.asarray(special.softmax(np.tensordot(tilts, features, 1), axis=1))

        def misses(tilts: Floats) -> Floats:
            expected = np.tensordot(again, weights(tilts)) / pilot.items
            return np.concatenate([expected - wanted, RESTRAINT * tilts])

        found = optimize.least_squares(misses, np.zeros(len(features)), ftol=1e-3, gtol=None)
        return cls(draws, weights(found.x))

    def drawn(self, random: Generator, items: Ints) -> Floats:
        """Return a row of shares for each of these items."""
        chosen = self._steps.searchsorted(items + random.random(len(items)))
        return self.draws.reshape(self.weights.size, -1)[np.minimum(chosen, self.weights.size - 1)]

    @cached_property
    def _steps(self) -> Floats:
        return self.weights.cumsum()


def _figures(counts: Ints, answers: Ints) -> Floats:
    """Return the share of agreeing pairs, its spread, and which methods meet the majority."""
    votes = counts.sum(axis=2)
    agreeing = (counts * (counts - 1)).sum(axis=2) / np.maximum(votes * (votes - 1), 1)
    spread = (agreeing - agreeing.mean()) ** 2 * (votes > 1)
    # Where not all can be met, the factors put κ first.
    return np.stack([10 * agreeing, 3 * spread, *(answers == commonest(counts))])


def bounded_kappa(ratings: Ratings) -> float:
    """Return the raters' κ, but always above 0."""
    kappa = AmongRaters(ratings.counts.astype(np.float64)).values[0]
    return float(np.clip(np.nan_to_num(kappa), 1e-3, 1))
