"""Agreement with one person at a time, averaged over people.

A person's answer decides both ratings that meet on an item: the answer itself, the majority of
the others, or a method's pick. So each measure is a table over items and answers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.agreement.batched import nominal_of_two
from analysis.agreement.coefficients import Agreement
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import ALL_SAME, LEAST_VOTES, NEEDS_RESPONDENTS
from analysis.agreement.limits import coefficient_limits
from analysis.agreement.ratings import Ratings, commonest, one_hot
from analysis.agreement.resampling import Estimate
from analysis.arrays import Floats, Ints

# People without a κ of their own mostly agree with the rest, so a mean without them would mislead.
LEAST_AVERAGED = 0.75
TOO_FEW = "over a quarter of the respondents have too few or too alike items for a κ of their own"


@dataclass(frozen=True)
class Means:
    """Each measure's mean κ and α, and how many people it is over."""

    agreements: list[tuple[Agreement, int]]
    jackknife: Jackknife | None = None
    """Its figures have shape (measures, 2)."""

    @classmethod
    def undefined(cls, reason: str, measures: int) -> "Means":
        missing = Estimate(None, reason=reason)
        return cls([(Agreement(0, 0, missing, missing), 0)] * measures)


def with_each_person(ratings: Ratings, picks: Ints, other_raters: bool) -> Means:
    """Return each method's agreement with a person. `picks` has shape (methods, items)."""
    if ratings.raters < LEAST_VOTES:
        return Means.undefined(NEEDS_RESPONDENTS, len(picks))
    answers = np.arange(ratings.categories)[:, None] + 1
    met = _met(answers, picks.T[:, None], ratings.categories)
    return _means(
        ratings, lambda counts, items: met[items], len(ratings.value) / ratings.items, other_raters
    )


def with_the_others(ratings: Ratings, picks: Ints, other_raters: bool) -> Means:
    """Return each method's agreement with the majority of the others, and last the person's own."""
    categories = ratings.categories
    rivals = np.empty((ratings.items, categories, len(picks) + 1), np.intp)
    rivals[..., :-1], rivals[..., -1] = picks.T[:, None], np.arange(categories) + 1

    # Half a vote for each observed majority keeps a left-out answer from tipping it by a mere tie.
    observed = commonest(ratings.counts[:, None] - np.eye(categories))
    changes = one_hot(observed, categories) / 2 - np.eye(categories)

    def met(counts: Floats, items: Ints) -> Floats:
        others = counts[:, None] + changes[items]
        return _met(commonest(others)[..., None], rivals[items], categories)

    # A method can miss the others' majority for everyone at once, as one of two raters can.
    votes = [*[2] * len(picks), len(ratings.value) / ratings.items]
    return _means(ratings, met, votes, other_raters)


def _met(first: Ints, second: Ints, categories: int) -> Floats:
    """Return along a new last axis whether two ratings differ, and then their tally."""
    tally = one_hot(first, categories) + one_hot(second, categories)
    return np.concatenate([(first != second)[..., None], tally], -1)


def _scores(sums: Floats) -> Floats:
    return nominal_of_two(sums[..., 0], sums[..., 1:])


def _means(
    ratings: Ratings, met: Callable[[Floats, Ints], Floats], votes: ArrayLike, other_raters: bool
) -> Means:
    """Return the means of the measures that `met` gives, in shape (items, answers, measures, …)."""
    sizes, samples = ratings.counts.sum(axis=1), ratings.samples
    table = met(ratings.counts.astype(np.float64), np.arange(ratings.items))
    sums = ratings.by_rater @ table.reshape(ratings.counts.size, -1)
    sums = sums.reshape(ratings.raters, *table.shape[2:])
    scores = _scores(sums)
    defined = (~np.isnan(scores[..., 0])).sum(axis=0)
    means = np.nansum(scores, axis=0) / np.maximum(defined, 1)[:, None]

    def terms(counts: Floats, items: Ints) -> Floats:
        weights = counts * (sizes[items] / np.maximum(counts.sum(axis=1), 1))[:, None]
        return np.asarray(np.einsum("ia,ia...->i...", weights, met(counts, items)))

    # The mean of people's coefficients varies as that of their pooled answers does, and pooling
    # spares scoring every person anew for each part that is left out.
    jackknife = Jackknife.of(ratings, terms, _scores, other_raters)
    limits = coefficient_limits(means, jackknife, sums[..., 1:].sum(axis=0), votes)
    is_enough = defined >= LEAST_AVERAGED * ratings.raters
    means[~is_enough] = np.nan
    reason = ALL_SAME if np.count_nonzero(ratings.counts.sum(axis=0)) == 1 else TOO_FEW
    kappas, alphas = (
        [
            Estimate.of(*each, samples, reason)
            for each in zip(means[:, at], limits[:, at], strict=True)
        ]
        for at in (0, 1)
    )
    agreements = [
        Agreement(ratings.items, samples, *each) for each in zip(kappas, alphas, strict=True)
    ]
    return Means(list(zip(agreements, (defined * is_enough).tolist(), strict=True)), jackknife)
