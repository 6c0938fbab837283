"""Methods beside people, all on one jackknife, so that their differences are paired."""

from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from analysis.agreement import least_evidence as least
from analysis.agreement.batched import between_two
from analysis.agreement.coefficients import Agreement, agreement_of_counts, among_people
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.limits import (
    TAIL,
    coefficient_limits,
    difference_limits,
    tail_of_each,
    tail_of_each_pair,
)
from analysis.agreement.persons import Means, with_each_person, with_the_others
from analysis.agreement.ratings import Ratings, commonest, is_tied, one_hot
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats, Ints


class Gap(NamedTuple):
    """One κ less another."""

    alone: Estimate
    """With its own 95% interval."""
    among_all: Estimate
    """With the wider interval that holds together with those of all such gaps. Verdicts use it."""


class AgainstMajority:
    """Picks in shape (methods, items) against each item's commonest rating. There is an item."""

    def __init__(self, ratings: Ratings, picks: Ints, resampling: Resampling) -> None:
        self._ratings, self._resampling = ratings, resampling
        self._picked = one_hot(picks.T, ratings.categories)
        self._met = self._terms(ratings.counts.astype(np.float64), np.arange(ratings.items))
        self.confusions = self._met.sum(axis=0)
        self._values = between_two(self.confusions)

    def _terms(self, counts: Floats, items: Ints) -> Floats:
        answers = one_hot(commonest(counts), self._ratings.categories)
        return np.asarray(np.einsum("ia,imp->imap", answers, self._picked[items]))

    @cached_property
    def jackknife(self) -> Jackknife:
        return Jackknife.of(self._ratings, self._terms, between_two, self._resampling.other_raters)

    def limits(self, tail: float) -> Floats:
        margins = self.confusions.sum(axis=1) + self.confusions.sum(axis=2)
        return coefficient_limits(self._values, self.jackknife, margins, 2, tail)

    def agreements(self) -> list[Agreement]:
        met, ratings = self._met, self._ratings
        limits = self._resampling.limits(
            self.limits(TAIL),
            met,
            ratings.sample,
            lambda rows: between_two(np.tensordot(rows, met, 1)),
        )
        counts = (met.sum(axis=2) + met.sum(axis=3)).swapaxes(0, 1)
        return [
            agreement_of_counts(table, ratings.samples, *figures)
            for table, *figures in zip(counts, self._values, limits, strict=True)
        ]


class Comparison:
    """The agreement of people among themselves, and of each method with them.

    `picks` has shape (methods, items as numbered before `Ratings` left some out). Each part is
    computed when it is first used. If the picks are only some of the methods, `among` is the
    `distinct` of all, which verdicts then allow for.
    """

    def __init__(
        self, ratings: Ratings, picks: Ints, resampling: Resampling, among: int = 0
    ) -> None:
        self.ratings, self.resampling, self._among = ratings, resampling, among
        self._picks = np.minimum(picks, ratings.categories)
        self.voted = ratings.with_votes(least.LEAST_VOTES)
        """The ratings of the items that have a majority."""
        self.picks = self._picks[:, self.voted.item_ids]
        self.ties = int(is_tied(self.voted.counts).sum())

    @property
    def missing(self) -> str:
        """What a verdict on the methods lacks, or nothing if the evidence is enough for one."""
        if not self.ratings.items:
            return f"{least.NO_ANSWERS}, and {least.NEEDS_VOTES}"
        if not self.voted.items or self.voted.samples < least.LEAST_SAMPLES <= self.ratings.samples:
            return least.NEEDS_VOTES
        if self.voted.samples < least.LEAST_SAMPLES:
            return least.NEEDS_SAMPLES
        return "" if np.ptp(commonest(self.voted.counts)) else least.SAME_MAJORITY

    @cached_property
    def people(self) -> Agreement:
        return among_people(self.ratings, self.resampling)

    @cached_property
    def _majority(self) -> AgainstMajority:
        return AgainstMajority(self.voted, self.picks, self.resampling)

    @cached_property
    def with_majority(self) -> list[Agreement]:
        """Each method's agreement with the majority."""
        if not self.picks.size:
            return [Agreement.undefined(self._lacking(least.NEEDS_VOTES))] * len(self.picks)
        return self._majority.agreements()

    @property
    def confusions(self) -> Ints:
        """The counts of items, in shape (methods, the majority's answer, the method's answer)."""
        return np.asarray(self._majority.confusions, np.intp)

    def beats_chance(self, method: int) -> bool:
        """Return whether its κ with the majority is above 0, allowing for all methods tried."""
        return not self.missing and bool(self._lowest_kappas[method] > 0)

    def is_ahead(self, first: int, second: int) -> bool:
        """Return whether the first is shown to be closer to the majority than the second."""
        # A method that may be no better than chance is not shown to be closer to people.
        return (self.difference(first, second).among_all.low or 0) > 0 and self.beats_chance(first)

    @cached_property
    def _lowest_kappas(self) -> Floats:
        return self._majority.limits(tail_of_each(self.distinct))[:, 0, 0]

    @cached_property
    def distinct(self) -> int:
        """The number of methods, with those that give the same answers as one."""
        return self._among or len(set(map(bytes, self.picks)))

    def difference(self, first: int, second: int) -> Gap:
        """Return the first method's κ with the majority, less the second's."""
        return self._differences[first, second]

    @cached_property
    def _differences(self) -> dict[tuple[int, int], Gap]:
        pairs = list(permutations(range(len(self.picks)), 2))
        jackknife = self._majority.jackknife if self.voted.items else None
        tail = tail_of_each_pair(self.distinct, max(self.voted.samples, least.LEAST_SAMPLES))
        return dict(zip(pairs, _gaps(self.with_majority, jackknife, pairs, tail), strict=True))

    def with_person(self, method: int) -> tuple[Agreement, int]:
        """Return the method's mean agreement with single people, and how many it is over."""
        return self._with_persons.agreements[method]

    def with_others(self, method: int) -> tuple[Agreement, int]:
        """Return the same mean, with each person replaced by the majority of the others."""
        return self._with_others.agreements[method]

    @property
    def typical_person(self) -> tuple[Agreement, int]:
        """The mean agreement of a person with the others' majority, and how many it is over."""
        return self._with_others.agreements[-1]

    def lead_over_person(self, method: int) -> Gap:
        """Return a method's κ with the others' majority, less the typical person's."""
        return self._leads[method]

    @cached_property
    def _with_persons(self) -> Means:
        picks = self._picks[:, self.ratings.item_ids]
        return with_each_person(self.ratings, picks, self.resampling.other_raters)

    @cached_property
    def _with_others(self) -> Means:
        if not (ratings := self.ratings.with_votes(least.LEAST_VOTES + 1)).items:
            return Means.undefined(self._lacking(least.NEEDS_OTHERS), len(self.picks) + 1)
        picks = self._picks[:, ratings.item_ids]
        return with_the_others(ratings, picks, self.resampling.other_raters)

    @cached_property
    def _leads(self) -> list[Gap]:
        means, pairs = self._with_others, [(method, -1) for method in range(len(self.picks))]
        agreements = [agreement for agreement, _ in means.agreements]
        return _gaps(agreements, means.jackknife, pairs, tail_of_each(self.distinct))

    def _lacking(self, reason: str) -> str:
        return reason if self.ratings.items else least.NO_ANSWERS


def _gaps(
    found: list[Agreement], jackknife: Jackknife | None, pairs: list[tuple[int, int]], tail: float
) -> list[Gap]:
    """Return each pair's difference in κ. `tail` is that of the intervals that hold together."""
    first, second = np.transpose(pairs)
    kappas = np.array([each.kappa.value for each in found], np.float64)
    values, limits = kappas[first] - kappas[second], np.zeros((len(pairs), 2, 2))
    if jackknife:
        paired = jackknife.derived(lambda moves: moves[:, first, 0] - moves[:, second, 0])
        limits = np.stack([difference_limits(values, paired, each) for each in (TAIL, tail)], 1)
    undefined = np.where(np.isnan(kappas[first]), first, second)
    return [
        Gap(*(Estimate.of(value, each, found[at].samples, found[at].kappa.reason) for each in both))
        for value, both, at in zip(values, limits, undefined, strict=True)
    ]


def between_methods(first: Ints, second: Ints, samples: Ints, resampling: Resampling) -> Agreement:
    """Return the agreement of two methods' uncapped Ks. `samples` numbers each item's sample."""
    ks, places = np.unique([first, second], return_inverse=True)
    picks = places.reshape(2, 1, -1) + 1
    ratings = Ratings.of_table(picks[0], len(ks), samples)
    return AgainstMajority(ratings, picks[1], resampling).agreements()[0]
