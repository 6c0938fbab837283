"""How much a file has in common with an earlier import, by the answers alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import groupby
from operator import or_

from survey.imports.chance import Rows, answers_in, chance

RARE = 0.01
# Several parts of the items are tried, and each is a further chance of a false alarm.
RARE_IN_A_PART = RARE / 40


@dataclass(frozen=True)
class Overlap:
    same: int
    """People with the same answers to all items that both cover."""
    alike: int = 0
    """People with the same answers to a part of them, where chance does not explain that."""
    beyond_chance: bool = False


def packed(answers: Mapping[int, int]) -> int:
    """Returns the row as a number, with a byte at each item's position."""
    cells = bytearray(max(answers, default=0) + 1)
    for position, value in answers.items():
        cells[position] = value
    return int.from_bytes(cells, "little")


class AnswerRows:
    """The packed rows of a file or an import, in their order."""

    def __init__(self, rows: list[int], unfinished: Iterable[int] = ()) -> None:
        self.rows, self.unfinished = rows, sorted(unfinished, key=answers_in)
        self.items = _answered(reduce(or_, rows, 0))
        # Equal rows, of which there are several, all stand together. Their order then says nothing.
        self.is_sorted = sum(1 for _ in groupby(rows)) == len(set(rows)) < len(rows) - 2
        self.to = lru_cache(maxsize=8)(self._to)

    def _to(self, items: frozenset[int]) -> Rows:
        """Cuts the rows down to these items, and leaves out those that answer none of them."""
        if items == self.items:
            return Rows(self.rows, self.is_sorted)
        mask = packed(dict.fromkeys(items, 0xFF))
        return Rows([part for row in self.rows if (part := row & mask)], self.is_sorted)


def overlap(earlier: AnswerRows, file: AnswerRows) -> Overlap:
    def shared(items: frozenset[int]) -> int:
        return earlier.to(items).shared_with(file.to(items)).total()

    def is_rare(items: frozenset[int], limit: float) -> bool:
        return chance(earlier.to(items), file.to(items)) < limit

    items = earlier.items & file.items
    same = shared(items)
    is_copy = earlier.items == file.items and same == len(earlier.rows) == len(file.rows)
    # An edited row is still the same in one half, and one that has grown in what it had before.
    ordered, middle = sorted(items), len(items) // 2
    parts = [frozenset(ordered[:middle]), frozenset(ordered[middle:])]
    for rows in filter(None, (earlier.unfinished, file.unfinished)):
        parts.append(items & _answered(rows[len(rows) // 4]))
    if is_copy or is_rare(items, RARE):
        return Overlap(same, beyond_chance=True)
    alike = max((shared(part) for part in parts if is_rare(part, RARE_IN_A_PART)), default=0)
    return Overlap(same, alike, beyond_chance=bool(alike))


def _answered(row: int) -> frozenset[int]:
    cells = row.to_bytes((row.bit_length() + 7) // 8, "little")
    return frozenset(position for position, value in enumerate(cells) if value)
