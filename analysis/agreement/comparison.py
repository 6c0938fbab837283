"""Methods beside people, all on the same resamples, so that their differences are paired."""

from functools import cached_property

import numpy as np

from analysis.agreement.batched import among_raters, between_two
from analysis.agreement.coefficients import (
    ALL_SAME,
    NO_ANSWERS,
    NO_PAIRS,
    Agreement,
    agreement_of_counts,
)
from analysis.agreement.persons import Persons
from analysis.agreement.ratings import Ratings, is_tied, majority, one_hot
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats, Ints

NOT_AVERAGED = Estimate(None)
# People without a κ of their own mostly agree with the rest, so a mean without them would mislead.
LEAST_AVERAGED = 0.75
TOO_FEW = "over a quarter of the respondents have too few or too alike items for a κ of their own"


class Comparison:
    """The agreement of people among themselves, and of each method with them.

    `picks` has shape (methods, items as numbered before `Ratings` left some out). The means over
    single people need `by_person`. Methods are never resampled, and the majority is found anew
    in every resample.
    """

    def __init__(
        self, ratings: Ratings, picks: Ints, resampling: Resampling, by_person: bool = False
    ) -> None:
        self.ratings, self.resampling, self._methods = ratings, resampling, len(picks)
        self.picks = np.minimum(picks[:, ratings.item_ids], ratings.categories)
        self.ties = int(is_tied(ratings.counts).sum())
        self._persons = Persons(ratings, self.picks) if by_person and ratings.items else None
        people, majorities = [np.empty((0, 3))], [np.empty((0, len(picks), 3))]
        persons = [np.empty((0, 2 * len(picks) + 1, 2))]
        for batch in resampling.batches(ratings):
            people.append(among_raters(batch.counts, batch.squares, batch.items))
            met = confusion(self.picks, majority(batch.counts), batch.items, ratings.categories)
            majorities.append(between_two(met))
            if self._persons:
                persons.append(self._persons.resampled(batch))
        self._majority_draws, self._person_draws = map(np.concatenate, (majorities, persons))
        self.people = agreement_of_counts(ratings.counts, np.concatenate(people), resampling)

    @cached_property
    def with_majority(self) -> list[Agreement]:
        """Each method's agreement with the majority."""
        categories, majorities = self.ratings.categories, majority(self.ratings.counts)
        tables = (_counts_of_two(picks, majorities, categories) for picks in self.picks)
        return [
            agreement_of_counts(counts, draws, self.resampling, centred=True)
            for counts, draws in zip(tables, self._majority_draws.swapaxes(0, 1), strict=True)
        ]

    @cached_property
    def confusions(self) -> Ints:
        """The counts of items, in shape (methods, the majority's answer, the method's answer)."""
        ratings = self.ratings
        answers, ones = majority(ratings.counts)[None], np.ones((1, ratings.items))
        return np.asarray(
            confusion(self.picks, answers, ones, ratings.categories)[0], dtype=np.intp
        )

    def with_person(self, method: int) -> tuple[Agreement, int]:
        """Return the method's mean agreement with single people, and how many it is over."""
        return self._averaged(method)

    def with_others(self, method: int) -> tuple[Agreement, int]:
        """Return the same mean, with each person replaced by the majority of the others."""
        return self._averaged(self._methods + method)

    @property
    def typical_person(self) -> tuple[Agreement, int]:
        """The mean agreement of a person with the others' majority, and how many it is over."""
        return self._averaged(2 * self._methods)

    def _averaged(self, measure: int) -> tuple[Agreement, int]:
        items = self.ratings.items if measure < self._methods else self.people.items
        defined = int((~np.isnan(self._persons.each[:, measure, 0])).sum()) if self._persons else 0
        if self._persons is None or defined < LEAST_AVERAGED * self.ratings.raters:
            is_unanimous = np.count_nonzero(self.ratings.counts.sum(axis=0)) == 1
            reason = (ALL_SAME if is_unanimous else TOO_FEW) if items else NO_PAIRS
            undefined = Estimate(None, reason=reason if self._persons else NO_ANSWERS)
            return Agreement(items, undefined, undefined, NOT_AVERAGED), 0
        means = self._persons.means[measure]
        draws = self.resampling.centred(self._person_draws[:, measure], means)
        kappa, alpha = (self.resampling.estimate(means[at], draws[:, at], items) for at in (0, 1))
        return Agreement(items, kappa, alpha, NOT_AVERAGED), defined

    def difference(self, first: int, second: int) -> Estimate:
        """Return the first method's κ with the majority, less the second's."""
        draws = self._majority_draws[:, first, 0] - self._majority_draws[:, second, 0]
        return self._difference(self.with_majority[first], self.with_majority[second], draws)

    def lead_over_person(self, method: int) -> Estimate:
        """Return a method's κ with the others' majority, less the typical person's."""
        draws = self._person_draws[:, self._methods + method, 0] - self._person_draws[:, -1, 0]
        return self._difference(self.with_others(method)[0], self.typical_person[0], draws)

    def _difference(self, first: Agreement, second: Agreement, draws: Floats) -> Estimate:
        if first.kappa.value is None or second.kappa.value is None:
            return Estimate(None, reason=(first if first.kappa.value is None else second).reason)
        value = first.kappa.value - second.kappa.value
        plain, moved = (
            self.resampling.estimate(value, each, first.items, bound=2)
            for each in (draws, self.resampling.centred(draws, value))
        )
        if plain.low is None or plain.high is None or moved.low is None or moved.high is None:
            return plain
        # The interval spans both, since moving alone would lift even one item's difference off 0.
        return Estimate(value, min(plain.low, moved.low), max(plain.high, moved.high))


def confusion(picks: Ints, answers: Ints, weights: Floats, categories: int) -> Floats:
    """Return the weight of the items on which each answer met each pick.

    `picks` has shape (methods, items), `answers` and `weights` (resamples, items), and the result
    (resamples, methods, answer, pick).
    """
    answered = (one_hot(answers, categories) * weights[..., None]).swapaxes(1, 2)
    picked = one_hot(picks.T, categories).reshape(picks.shape[1], len(picks) * categories)
    met = answered.reshape(len(answers) * categories, picks.shape[1]) @ picked
    return met.reshape(len(answers), categories, len(picks), categories).swapaxes(1, 2)


def between_methods(
    first: Ints, second: Ints, resampling: Resampling, weights: Floats
) -> Agreement:
    """Return the agreement of two methods' uncapped Ks. `weights` has shape (resamples, items)."""
    ks, places = np.unique([first, second], return_inverse=True)
    first, second = places.reshape(2, -1) + 1
    met = np.zeros((len(first), len(ks) ** 2))
    met[np.arange(len(first)), (first - 1) * len(ks) + second - 1] = 1
    draws = between_two((weights @ met).reshape(-1, len(ks), len(ks)))
    return agreement_of_counts(_counts_of_two(first, second, len(ks)), draws, resampling)


def _counts_of_two(first: Ints, second: Ints, categories: int) -> Ints:
    return (one_hot(first, categories) + one_hot(second, categories)).astype(np.intp)
