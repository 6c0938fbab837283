"""A dataset's marks beside the methods' breaks, item by item and as a whole."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from analysis.agreement.ratings import NO_ANSWER
from analysis.arrays import Bools, Ints
from analysis.splits.divisions import Marks
from analysis.splits.item_scores import ItemScores
from analysis.splits.standing import MarkedItem, Standing
from analysis.study.dataset import Dataset
from analysis.study.item_kinds import COLUMN

SPLITS = "splits"


def asks_splits(dataset: Dataset) -> bool:
    return SPLITS in dataset.others and dataset.kind == COLUMN


def counted_marks(dataset: Dataset, people: Bools) -> Ints:
    """Returns the places, among the answers about splits, of these people's first answers."""
    answers = dataset.others[SPLITS]
    is_main = (answers.item < len(dataset.items)) & ~answers.repeat
    return np.flatnonzero(people[answers.respondent] & is_main & (answers.value != NO_ANSWER))


class MarkedStudy:
    """`breaks` has each method's for every item. Items go by their index in the dataset."""

    def __init__(
        self,
        dataset: Dataset,
        people: Bools,
        breaks: Mapping[str, Sequence[Marks]],
        other_raters: bool,
    ) -> None:
        self.breaks, self._dataset, self._other_raters = breaks, dataset, other_raters
        self._answers, kept = dataset.others[SPLITS], counted_marks(dataset, people)
        kept = kept[np.argsort(self._answers.item[kept], kind="stable")]
        starts = np.searchsorted(self._answers.item[kept], range(1, len(dataset.items)))
        self._by_item, self._scored = np.split(kept, starts), dict[int, MarkedItem]()

    def marks_on(self, item: int) -> list[Marks]:
        return [self._answers.marks[at] for at in self._by_item[item].tolist()]

    def scored(self, item: int) -> MarkedItem | None:
        """Returns nothing for an item without an answer."""
        if item not in self._scored and (marks := self.marks_on(item)):
            breaks = [each[item] for each in self.breaks.values()]
            self._scored[item] = MarkedItem(
                ItemScores.of(self._dataset.items[item].values, marks, breaks),
                self._answers.respondent[self._by_item[item]],
                int(self._dataset.samples[item]),
            )
        return self._scored.get(item)

    def standing_on(self, items: Iterable[int]) -> Standing:
        scored = list(filter(None, map(self.scored, items)))
        return Standing(scored, len(self.breaks), self._other_raters)

    @cached_property
    def standing(self) -> Standing:
        return self.standing_on(range(len(self._dataset.items)))
