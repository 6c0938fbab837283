"""Ratings without their blanks, so that memory follows the answers and not raters × items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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

    @classmethod
    def of(cls, rater: Ints, item: Ints, value: Ints, categories: int) -> "Ratings":
        """Return the ratings in three parallel arrays, less those that are NO_ANSWER.

        Raters are ordered by their answers, so that the same data gets the same resamples.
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
        return cls(rater[order], item[order], value[order], categories, item_ids)

    @classmethod
    def of_table(cls, table: Ints, categories: int) -> "Ratings":
        """Return the ratings in a table of shape (raters, items), with NO_ANSWER for a blank."""
        rater, item = np.nonzero(table)
        return cls.of(rater, item, table[rater, item], categories)

    @property
    def raters(self) -> int:
        return int(self.rater[-1]) + 1 if len(self.rater) else 0

    @property
    def items(self) -> int:
        return len(self.item_ids)

    @cached_property
    def counts(self) -> Ints:
        """The number of answers, in shape (items, categories)."""
        cells = self.item * self.categories + self.value - 1
        flat = np.bincount(cells, minlength=self.items * self.categories)
        return flat.reshape(self.items, self.categories)

    @cached_property
    def starts(self) -> Ints:
        """The index of each rater's first answer, followed by the number of answers."""
        return np.searchsorted(self.rater, np.arange(self.raters + 1))


def _renumbered(ids: Ints) -> tuple[Ints, Ints]:
    """Return the distinct ids, and each id's place among them."""
    present = np.bincount(ids) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[ids]


def majority(counts: Numbers) -> Ints:
    """Return the commonest rating along the last axis: the smaller in a tie, or NO_ANSWER."""
    return np.where(counts.any(axis=-1), counts.argmax(axis=-1) + 1, NO_ANSWER)


def is_tied(counts: Ints) -> Bools:
    most = counts.max(axis=-1, keepdims=True)
    return np.asarray(((counts == most) & (most > 0)).sum(axis=-1) > 1)


def one_hot(values: Ints, categories: int) -> Floats:
    """Return a 1 at each value's place along a new last axis, and only zeros for NO_ANSWER."""
    return np.eye(categories + 1)[:, 1:][values]
