"""The jackknife of a mean over items of means over answers, and the limits that follow from it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from analysis.agreement.jackknife import Jackknife, summed_by
from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.agreement.limits import TAIL, skewed, unseen_share, wilson, with_unseen
from analysis.arrays import Floats, Ints

# On a kind of sample that the study missed, two indices may differ by so much. A split too many or
# too few costs about that. With 1, many simulated intervals at 20 samples covered over 99%.
UNSEEN_GAP = 0.5
UNSEEN_RATERS = 3


class AnswerLayout:
    """Who gave each answer, and on which sample. Answers follow each other item by item."""

    def __init__(self, respondents: Sequence[Ints], samples: Sequence[int]) -> None:
        """Each item, of which there is at least one, has an entry in both."""
        self.sizes = np.array([len(each) for each in respondents])
        self.item = np.repeat(np.arange(len(samples)), self.sizes)
        self.sample = np.unique(samples, return_inverse=True)[1]
        self.rater = np.unique(np.concatenate(respondents), return_inverse=True)[1]
        self.samples, self.raters = int(self.sample.max()) + 1, int(self.rater.max()) + 1

    @cached_property
    def by_rater(self) -> sparse.csr_array:
        return _members(self.rater)

    @cached_property
    def chosen_together(self) -> LinearOperator:
        """Whether two answers are one person's on one sample. As a matrix it could be quadratic."""
        both = self.rater * self.samples + self.sample[self.item]
        members = _members(np.unique(both, return_inverse=True)[1])
        return aslinearoperator(members.T) @ aslinearoperator(members)

    def jackknife(self, scores: Floats, other_raters: bool) -> Jackknife:
        """Return that of the mean of each column of `ItemScores`, stacked over the items."""
        items, sizes = len(self.sizes), self.sizes[:, None]
        means = summed_by(self.item, scores) / sizes
        off = means - means.mean(axis=0)
        others = np.maximum(items - np.bincount(self.sample), 1)[:, None]
        by_sample = -summed_by(self.sample, off) / others
        by_sample -= by_sample.mean(axis=0)
        if not other_raters or self.raters < LEAST_VOTES:
            return Jackknife(self, by_sample, None)

        shares = _answers_in_a_score(scores.shape[1])
        moves = means[self.item] - scores
        moves *= (shares / np.maximum(sizes - shares, 1) / items)[self.item]
        # Of two answers, each carries the whole of the item's agreement among people.
        moves[:, -1] -= (off[:, -1] * (self.sizes == 2) / max(1, items - 1))[self.item]
        return Jackknife(self, by_sample, moves)


def _members(group: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group)))))


def _answers_in_a_score(columns: int) -> Floats:
    """Return 1 for each method, and last the 2 answers in each pair of people."""
    return np.append(np.ones(columns - 1), 2)


def careless_moves(values: Floats, jackknife: Jackknife) -> Floats:
    """Return about how far three more respondents, who agree half as well, move the mean indices.

    A small panel often lacks the rare careless person, and then no variance shows them.
    """
    if jackknife.by_answer is None:
        return np.zeros_like(values)
    share = UNSEEN_RATERS / (jackknife.ratings.raters + UNSEEN_RATERS)
    return -values / 2 * share * _answers_in_a_score(len(values))


def rand_limits(values: Floats, jackknife: Jackknife, tail: float = TAIL) -> Floats:
    """Return Wilson's limits for the mean indices, which are seldom below 0."""
    share, margin = np.clip(values, 0, 1), jackknife.margin(tail)
    spread = np.maximum(share * (1 - share), 0.5 / jackknife.ratings.samples)
    low, high = (each + values - share for each in wilson(share, margin**2 / spread))
    low = np.minimum(low, values + careless_moves(values, jackknife))
    return with_unseen(values, low, high, np.zeros_like(values), jackknife, tail)


def gap_limits(value: float, careless: float, paired: Jackknife, tail: float) -> Floats:
    """Return the limits of a difference, which those respondents move by `careless`."""
    low, high = skewed(np.array(value), paired, tail)
    reach = UNSEEN_GAP * unseen_share(paired, tail)
    ends = np.array([low, high, value - reach, value + reach, value + careless])
    return np.array([ends.min(), ends.max()])
