"""Differences between two sets of items, such as two charts, that may share samples and raters.

Each set has its own jackknife. Leaving out a sample or a rater leaves it out of both, so what they
have in common cancels, and what they do not adds up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from analysis.agreement.batched import AmongRaters, ratio
from analysis.agreement.comparison import AgainstMajority, Comparison, Gap
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import LEAST_VOTES, NO_ANSWERS
from analysis.agreement.limits import TAIL, difference_limits
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Estimate
from analysis.arrays import Bools, Floats, Ints

NEEDS_PEOPLE = f"an interval needs {LEAST_VOTES} respondents at each level"
LEAST_ERROR = 1e-6


@dataclass(frozen=True)
class Figures:
    """Some figures of one set of items. The jackknife has them along its last axis."""

    estimates: list[Estimate]
    jackknife: Jackknife | None = None
    """It is None if no figure is defined."""
    limits: Callable[[Floats, Jackknife, float], Floats] = difference_limits
    """It gives the limits of differences in these figures."""


def _mean_limits(values: Floats, jackknife: Jackknife, tail: float) -> Floats:
    """Return Student's limits, which suffice for a mean unless nothing varies."""
    if jackknife.error.min() < LEAST_ERROR:
        return difference_limits(values, jackknife, tail).clip(-1, 1)
    margin = jackknife.margin(tail)
    return np.stack([values - margin, values + margin], -1).clip(-1, 1)


def peoples_kappa(found: Comparison) -> Figures:
    if found.people.kappa.value is None:
        return Figures([found.people.kappa])
    raters = AmongRaters(found.ratings.counts.astype(np.float64))
    other_raters = found.resampling.other_raters
    jackknife = Jackknife.of(found.ratings, raters.terms, raters.of_totals, other_raters)
    return Figures([found.people.kappa], jackknife.derived(lambda moves: moves[:, :1]))


def share_above_one(found: Comparison) -> Figures:
    """Return the share of an item's answers that are above 1, averaged over the items."""
    if not (ratings := found.ratings).items:
        return Figures([Estimate(None, reason=NO_ANSWERS)])

    def terms(counts: Floats, items: Ints) -> Floats:
        votes = counts.sum(axis=1)
        return np.column_stack([counts[:, 1:].sum(axis=1) / np.maximum(votes, 1), votes > 0])

    def mean(sums: Floats) -> Floats:
        return ratio(sums[:, :1], sums[:, 1:])

    share = float(np.mean(1 - ratings.counts[:, 0] / ratings.counts.sum(axis=1)))
    jackknife = Jackknife.of(ratings, terms, mean, found.resampling.other_raters)
    return Figures([Estimate(share)], jackknife, _mean_limits)


def methods_kappas(found: Comparison) -> Figures:
    """Return each method's κ with the majority."""
    kappas = [each.kappa for each in found.with_majority]
    if not found.picks.size:
        return Figures(kappas)
    jackknife = AgainstMajority(found.voted, found.picks, found.resampling).jackknife
    return Figures(kappas, jackknife.derived(lambda moves: moves[..., 0]))


def gaps(first: Figures, second: Figures, both: Ratings, tail: float) -> list[Gap]:
    """Return each of the first's figures less the second's.

    `both` holds the ratings behind the two, and `tail` is that of intervals that hold together.
    """
    pairs = list(zip(first.estimates, second.estimates, strict=True))
    values = np.array([(a.value, b.value) for a, b in pairs], np.float64).reshape(-1, 2) @ [1, -1]
    limits, samples, raters = np.zeros((len(pairs), 2, 2)), 0, 0
    if first.jackknife and second.jackknife:
        own = _ratings_of(first.jackknife), _ratings_of(second.jackknife)
        samples, raters = min(each.samples for each in own), min(each.raters for each in own)
        is_first = np.isin(both.item_ids, own[0].item_ids)
        paired = less(first.jackknife, second.jackknife, both, is_first)
        limits = np.stack([first.limits(values, paired, each) for each in (TAIL, tail)], 1)

    def estimate(value: float, limits: Floats, reason: str) -> Estimate:
        if raters < LEAST_VOTES and not np.isnan(value):
            return Estimate(float(value), reason=NEEDS_PEOPLE)
        return Estimate.of(value, limits, samples, reason)

    return [
        Gap(*(estimate(value, each, (a if a.value is None else b).reason) for each in two))
        for value, two, (a, b) in zip(values, limits, pairs, strict=True)
    ]


def less(first: Jackknife, second: Jackknife, both: Ratings, is_first: Bools) -> Jackknife:
    """Return the jackknife of the first's figures less the second's.

    `is_first` tells which of the items of `both` are the first's. The others are the second's.
    """
    shape = first.by_sample.shape[1:]
    by_sample, by_answer = np.zeros((both.samples, *shape)), np.zeros((both.counts.size, *shape))
    for sign, part, items in (1, first, is_first), (-1, second, ~is_first):
        sample_in_both = np.empty(part.ratings.samples, np.intp)
        sample_in_both[_ratings_of(part).sample] = both.sample[items]
        np.add.at(by_sample, sample_in_both, sign * part.by_sample)
        if part.by_answer is not None:
            by_answer[np.repeat(items, both.categories)] = sign * part.by_answer
    has_raters = first.by_answer is not None or second.by_answer is not None
    return Jackknife(both, by_sample, by_answer if has_raters else None)


def covariance(first: Jackknife, second: Jackknife, both: Ratings, is_first: Bools) -> Floats:
    """Return that of the two's figures, through the samples and raters that they share."""
    of_sum = less(first, second.derived(np.negative), both, is_first).error
    return np.asarray((of_sum**2 - less(first, second, both, is_first).error ** 2) / 4)


def _ratings_of(jackknife: Jackknife) -> Ratings:
    return cast(Ratings, jackknife.ratings)  # all of these come from `Jackknife.of`
