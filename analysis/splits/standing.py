"""Methods' breaks beside people's marks over a study's items, all on one jackknife."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.agreement import least_evidence as least
from analysis.agreement.batched import NEGLIGIBLE
from analysis.agreement.comparison import Gap
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.limits import TAIL, tail_of_each, tail_of_each_pair
from analysis.agreement.resampling import Estimate
from analysis.arrays import Floats, Ints
from analysis.splits.item_scores import ItemScores
from analysis.splits.uncertainty import AnswerLayout, careless_moves, gap_limits, rand_limits

AMONG_PEOPLE = -1
"""The place of the typical person, after the methods."""
NEEDS_ANSWERS = f"a verdict needs {least.LEAST_SAMPLES} samples with {least.LEAST_VOTES} answers"
NO_MARKS = "no one marked a split"


@dataclass(frozen=True)
class MarkedItem:
    scores: ItemScores
    respondents: Ints
    """Who gave each of its answers."""
    sample: int

    @property
    def closeness(self) -> list["Closeness"]:
        """Each method's and the typical person's on this item alone, which gives no interval."""
        return [
            Closeness(Estimate(None))
            if np.isnan(means[0])
            else Closeness.of(Estimate(float(means[0])), means)
            for means in self.scores.means.T
        ]


@dataclass(frozen=True)
class Closeness:
    """How close a method, or one person, is to a person. Every item weighs the same."""

    rand: Estimate
    distance: float | None = None
    """Between a break and the mark that it pairs off with, as a share of the values' range."""
    missed: float | None = None
    extra: float | None = None
    """The marks, and the breaks, without a partner, in one answer."""

    @classmethod
    def of(cls, rand: Estimate, means: Floats) -> "Closeness":
        """Return it from one column of `ItemScores.means`, or from their mean over items."""
        _, paired, apart, missed, extra = means.tolist()
        return cls(rand, apart / paired if paired > NEGLIGIBLE else None, missed, extra)


class Standing:
    """The figures over the items with two answers or more. Methods go by their places."""

    def __init__(self, items: Sequence[MarkedItem], methods: int, other_raters: bool) -> None:
        self.items = [each for each in items if len(each.respondents) > 1]
        self.samples = len({each.sample for each in self.items})
        self._lacking = Estimate(None, reason=least.NO_PAIRS if items else least.NO_ANSWERS)
        self._methods, self._other_raters = methods, other_raters
        self._gaps: dict[tuple[int, int], Gap] = {}

    @property
    def raters(self) -> int:
        return self._layout.raters if self.items else 0

    @cached_property
    def missing(self) -> str:
        """What a verdict on the methods lacks, or nothing if the evidence is enough for one."""
        voted = {each.sample for each in self.items if len(each.respondents) >= least.LEAST_VOTES}
        if len(voted) < least.LEAST_SAMPLES:
            return NEEDS_ANSWERS if self.items else self._lacking.reason
        is_marked = any(each.scores.undivided < len(each.respondents) for each in self.items)
        return "" if is_marked else NO_MARKS

    @cached_property
    def closeness(self) -> list[Closeness]:
        """Each method's, and last the typical person's."""
        if not self.items:
            return [Closeness(self._lacking)] * (self._methods + 1)
        limits = rand_limits(self._rand, self._jackknife)
        return [
            Closeness.of(Estimate.of(means[0], own, self.samples), means)
            for means, own in zip(self._means.mean(axis=0).T, limits, strict=True)
        ]

    def difference(self, first: int, second: int) -> Gap:
        """Return the first's index, less that of the second, which may be AMONG_PEOPLE."""
        if not self.items:
            return Gap(self._lacking, self._lacking)
        if (first, second) not in self._gaps:
            value = self._rand[first] - self._rand[second]
            paired = self._jackknife.derived(lambda moves: moves[:, first] - moves[:, second])
            moves = careless_moves(self._rand, self._jackknife)
            careless = moves[first] - moves[second]
            if second == AMONG_PEOPLE:
                tail = tail_of_each(self.distinct)
            else:
                tail = tail_of_each_pair(self.distinct, max(self.samples, least.LEAST_SAMPLES))
            both = (gap_limits(value, careless, paired, each) for each in (TAIL, tail))
            gap = Gap(*(Estimate.of(value, each, self.samples) for each in both))
            self._gaps[first, second] = gap
        return self._gaps[first, second]

    def is_above_zero(self, method: int) -> bool:
        """Return whether its index is shown to be, allowing for all methods tried."""
        tail = tail_of_each(self.distinct)
        return not self.missing and rand_limits(self._rand, self._jackknife, tail)[method, 0] > 0

    def score_alike(self, first: int, second: int) -> bool:
        """Return whether two methods have the same index on every item."""
        return bool(self.items) and self._kinds[first] == self._kinds[second]

    @cached_property
    def distinct(self) -> int:
        """The number of methods, with those that score alike as one."""
        return len(set(self._kinds)) if self.items else self._methods

    @cached_property
    def _kinds(self) -> list[bytes]:
        return [each.tobytes() for each in self._means[:, 0, :-1].T]

    @cached_property
    def _means(self) -> Floats:
        return np.array([each.scores.means for each in self.items])

    @cached_property
    def _rand(self) -> Floats:
        return np.asarray(self._means.mean(axis=0)[0])

    @cached_property
    def _layout(self) -> AnswerLayout:
        items = self.items
        return AnswerLayout([each.respondents for each in items], [each.sample for each in items])

    @cached_property
    def _jackknife(self) -> Jackknife:
        scores = np.concatenate([each.scores.rand for each in self.items])
        return self._layout.jackknife(scores, self._other_raters)
