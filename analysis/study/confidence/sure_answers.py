"""A study's counts beside how sure their respondents were."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from analysis.agreement.ratings import NO_ANSWER, Ratings
from analysis.agreement.resampling import Estimate
from analysis.agreement.sureness import correlation, disagreement_and_confidence, joint
from analysis.arrays import Ints
from analysis.study.dataset import Dataset, RatedItem
from analysis.study.results import Results
from survey.questions.confidence import LEAST_SURE, Confidence

SURE = "sure"
"""The subset's name in the agreement table."""


@dataclass(frozen=True)
class ItemConfidence:
    item: RatedItem
    votes: list[int]
    """For each level of confidence, of the answers that have a count too."""
    mean: float | None
    disagreement: float | None
    """The share of pairs of those answers that differ."""

    @property
    def answers(self) -> int:
        return sum(self.votes)

    @property
    def sure(self) -> int:
        return sum(self.votes[LEAST_SURE - 1 :])


@dataclass(frozen=True)
class Sureness:
    labels: list[str]
    ratings: Ratings
    """Each stands for a count and a confidence, as `joint` numbers them."""
    on_sure: Results
    """Only its ranking and comparison are confined to the sure answers."""

    @cached_property
    def correlation(self) -> Estimate:
        return correlation(self.ratings, len(self.labels), self.on_sure.resampling.other_raters)

    @cached_property
    def by_item(self) -> list[ItemConfidence]:
        items, levels = self.on_sure.items, len(self.labels)
        counts = np.zeros((len(items), self.ratings.categories), np.intp)
        counts[self.ratings.item_ids] = self.ratings.counts
        votes = counts.reshape(len(items), -1, levels).sum(axis=1).tolist()
        differing, means = (
            [None if np.isnan(number) else number for number in each.tolist()]
            for each in disagreement_and_confidence(counts, levels)
        )
        return list(map(ItemConfidence, items, votes, means, differing))


# Kept, since a report shows it in tables, a figure and a chapter.
_FOUND: WeakKeyDictionary[Results, Sureness] = WeakKeyDictionary()


def sureness_of(results: Results) -> Sureness:
    """Returns it for a study that asks for confidence."""
    if results not in _FOUND:
        dataset, labels = results.dataset, list(results.dataset.questions[Confidence.key])
        counts, confidence = dataset.answers.value, _beside_the_counts(dataset)

        def ratings(values: Ints, options: int) -> Ratings:
            answers = replace(dataset.answers, value=values)
            return replace(dataset, answers=answers, options=[""] * options).ratings(people)

        people, options = results.people(), len(dataset.options)
        on_sure = results.only(list(results.ks))
        on_sure.ratings = ratings(np.where(confidence >= LEAST_SURE, counts, NO_ANSWER), options)
        both = ratings(joint(counts, confidence, len(labels)), options * len(labels))
        _FOUND[results] = Sureness(labels, both, on_sure)
    return _FOUND[results]


def _beside_the_counts(dataset: Dataset) -> Ints:
    """Returns the confidence in each of the dataset's answers, or NO_ANSWER."""
    given, width = dataset.others[Confidence.key], len(dataset.items) + len(dataset.checks)
    keys = [
        (each.respondent * width + each.item) * 2 + each.repeat for each in (dataset.answers, given)
    ]
    _, in_counts, in_given = np.intersect1d(keys[0], keys[1], True, return_indices=True)
    confidence = np.full(len(keys[0]), NO_ANSWER, np.intp)
    confidence[in_counts] = given.value[in_given]
    return confidence
