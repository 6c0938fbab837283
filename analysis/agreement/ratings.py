"""Ratings without their blanks, so that memory follows the answers and not raters × items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analysis.arrays import Bools, Floats, Ints, Numbers

NO_ANSWER = 0


@dataclass(frozen=True)
class Ratings:
    """One entry per answer, sorted by rater. Raters and items without any are left out."""

    rater: Ints
    item: Ints
    value: Ints
    """From 1 to `categories`."""
    categories: int
    item_ids: Ints
    """Each item's number as it was given."""
    sample: Ints
    """For each item, the number of the sample that it shows. Items of one sample count as one."""

    @classmethod
    def of(
        cls, rater: Ints, item: Ints, value: Ints, categories: int, samples: Ints | None = None
    ) -> "Ratings":
        """Return the ratings in three parallel arrays, less those that are NO_ANSWER.

        `samples` numbers the sample of each item; without it, every item has its own.
        Raters are ordered by their answers, so that the same data gives the same last digits.
        """
        rater, item, value = (each[value != NO_ANSWER] for each in (rater, item, value))
        raters, rater = _renumbered(rater)
        item_ids, item = _renumbered(item)
        cell = item * categories + value - 1
        marks = np.random.RandomState(0).randint(
            2**40, size=len(item_ids) * categories, dtype=np.int64
        )
        signatures = np.bincount(rater, marks[cell], len(raters))
        rater = np.argsort(np.argsort(signatures))[rater]
        order = np.argsort(rater * len(item_ids) + item, kind="stable")
        sample = _renumbered(item_ids if samples is None else samples[item_ids])[1]
        return cls(rater[order], item[order], value[order], categories, item_ids, sample)

    @classmethod
    def of_table(cls, table: Ints, categories: int, samples: Ints | None = None) -> "Ratings":
        """Return the ratings in a table of shape (raters, items), with NO_ANSWER for a blank."""
        rater, item = np.nonzero(table)
        return cls.of(rater, item, table[rater, item], categories, samples)

    def with_votes(self, least: int) -> "Ratings":
        """Return the ratings of the items that have at least so many."""
        if (kept := self.counts.sum(axis=1) >= least).all():
            return self
        answers = kept[self.item]
        rater, item, sample = (
            _renumbered(each)[1]
            for each in (self.rater[answers], self.item[answers], self.sample[kept])
        )
        value = self.value[answers]
        return Ratings(rater, item, value, self.categories, self.item_ids[kept], sample)

    @property
    def raters(self) -> int:
        return int(self.rater[-1]) + 1 if len(self.rater) else 0

    @property
    def items(self) -> int:
        return len(self.item_ids)

    @property
    def samples(self) -> int:
        return int(self.sample.max(initial=-1)) + 1

    @cached_property
    def counts(self) -> Ints:
        """The number of answers, in shape (items, categories)."""
        flat = np.bincount(self._cell, minlength=self.items * self.categories)
        return flat.reshape(self.items, self.categories)

    @cached_property
    def by_rater(self) -> sparse.csr_array:
        """A row for each rater, with a 1 in each cell of the flattened `counts` that they chose."""
        return self._chosen_by(self.rater)

    @cached_property
    def chosen_together(self) -> sparse.csr_array:
        """For each two such cells of one sample, how many raters chose both."""
        if self.samples == self.items:
            return sparse.diags_array(1.0 * self.counts.ravel(), format="csr")
        rater_and_sample = self.rater * self.samples + self.sample[self.item]
        chosen = self._chosen_by(np.unique(rater_and_sample, return_inverse=True)[1])
        return chosen.T @ chosen

    @property
    def _cell(self) -> Ints:
        return self.item * self.categories + self.value - 1

    def _chosen_by(self, row: Ints) -> sparse.csr_array:
        shape = row.max(initial=-1) + 1, self.counts.size
        return sparse.csr_array((np.ones(len(row)), (row, self._cell)), shape)


def _renumbered(ids: Ints) -> tuple[Ints, Ints]:
    """Return the distinct ids, and each id's place among them."""
    present = np.bincount(ids) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[ids]


def commonest(counts: Numbers) -> Ints:
    """Return the commonest rating along the last axis: the smaller in a tie, or NO_ANSWER."""
    return np.where(counts.any(axis=-1), counts.argmax(axis=-1) + 1, NO_ANSWER)


def is_tied(counts: Ints) -> Bools:
    most = counts.max(axis=-1, keepdims=True)
    return np.asarray(((counts == most) & (most > 0)).sum(axis=-1) > 1)


def one_hot(values: Ints, categories: int) -> Floats:
    """Return a 1 at each value's place along a new last axis, and only zeros for NO_ANSWER."""
    return np.eye(categories + 1)[:, 1:][values]
