"""Finding the rows of totals and averages at the top or the bottom of a table."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np

from generator.errors import InputError, listed
from generator.files.body import EDGE_ROWS, Body, Values
from generator.files.cells import is_missing
from generator.files.coincidence import (
    MISFIT,
    STATISTICS,
    Statistic,
    chance_of_mean,
    chance_of_sum,
    chance_within,
    equals,
    is_sum,
    modes,
    rounding,
)
from generator.files.numbers import is_number
from generator.files.titles import MEDIAN, MODE, STATISTIC, SUMMARY, TOTAL, TOTALS_IN_TEXT

# A row is left out, or only mentioned, if a true record would fit as well less often than this.
SURE, SUSPECT = 1e-4, 1e-2
FEWEST_ROWS = 5
# In a longer table, the columns in use are evidence enough, and the others slow to read.
SHORT_TABLE = 5000


def find_summaries(body: Body, used: Sequence[int]) -> range:
    """Returns the rows that are data, and notes the others. The used columns are loaded."""
    rows = range(len(body.lines))
    for is_top in (False, True):
        depth = _summary_depth(body, used, rows if is_top else rows[::-1])
        rows = rows[depth:] if is_top else rows[: len(rows) - depth]
    if lines := [*body.lines[: rows.start], *body.lines[rows.stop :]]:
        body.notes.append(f"Left out as a summary of the other rows: line {listed(lines, 16)}.")
    if 0 < len(rows) <= SHORT_TABLE:
        names = body.cells(0)
        if lines := [body.lines[row] for row in rows if TOTAL.fullmatch(names[row])]:
            body.notes.append(f"Kept as data, though called a total: line {listed(lines)}.")
    return rows


def _summary_depth(body: Body, used: Sequence[int], inward: range) -> int:
    """Returns how many rows at the start of `inward` sum up the rest."""
    fewest, doubts = 0, list[_Candidate]()
    for depth in range(min(EDGE_ROWS, len(inward) - 1), 0, -1):
        inner = inward[depth:][:: inward.step]
        *outer, row = block = [_Candidate(body, used, at, inner) for at in inward[:depth]]
        if len(inner) > 2:
            doubts += [each for each in block if each.fits_its_label]
        if not all(each.may_join_summary for each in outer):
            continue
        doubts.append(row)
        named = [each for each in block if each.name and each.chance_of_statistic <= 1]
        # A lone Max or N may be a rater's name, and 25% a dose.
        is_word = row in named and not is_number(row.name)
        are_named = is_word and (len(named) > 1 or not row.is_like_others)
        if (are_named and len(inner) >= FEWEST_ROWS) or any(each.is_summary for each in block):
            if row.is_summary or row in named or row.chance_of_statistic < SUSPECT / 10:
                fewest = depth
                break
            if row.name or row.chance_of_statistic <= 1:
                fewest = depth  # unless the rows beyond it also fit with this one as a record
    for row in doubts:
        if row.at in inward[fewest:]:
            row.refuse_or_mention(is_outermost=row.at == inward[0])
    return fewest


class _Candidate:
    """A row near the edge of the table, compared with the rows further in."""

    def __init__(self, body: Body, used: Sequence[int], at: int, inner: range) -> None:
        self.body, self.used, self.at, self.inner = body, used, at, inner
        self.row = body.edges[at]
        self.is_top, self.front = at < inner.start, next(filter(None, self.row.cells), "")
        texts = [cell for cell in self.row.cells if not (is_number(cell) or is_missing(cell))]
        self.labels = texts[:2] + texts[-1:] + self.row.cells[:1]
        self._known = [*body.table.opening, *body.edges.values()]

    @cached_property
    def label(self) -> str:
        """The cell that calls it a summary. An "Average" that other rows have is a category."""
        # The last of several subtotals shares its label too.
        if TOTAL.fullmatch(self.front) and not self.is_top and any(map(is_number, self.row.cells)):
            return self.front
        labels = filter(SUMMARY.fullmatch, self.labels)
        return next((cell for cell in labels if cell not in self._other_cells), "")

    @cached_property
    def name(self) -> str:
        """The cell that calls it a count, a spread or the like. A repeated "N" is a category."""
        return next(filter(self._is_unique, filter(STATISTIC.fullmatch, self.labels)), "")

    def _is_unique(self, cell: str) -> bool:
        return not any(cell in row.cells for row in self._known if row.line != self.row.line)

    @cached_property
    def _other_cells(self) -> set[str]:
        first, last = self.body.lines[self.inner[0]], self.body.lines[self.inner[-1]]
        return {""}.union(*(row.cells for row in self._known if first <= row.line <= last))

    @property
    def is_like_others(self) -> bool:
        """Whether other rows have all its numbers too, as they have every rater's answers."""
        return set(filter(is_number, map(self.row.cell, self.used))) <= self._other_cells

    @property
    def is_summary(self) -> bool:
        return self.fits_its_label or self.chance < SURE

    @property
    def may_join_summary(self) -> bool:
        if self.label or self.name or not any(map(is_number, self.row.cells)):
            return True
        return self.chance < SUSPECT or self.chance_of_statistic <= 1

    def refuse_or_mention(self, is_outermost: bool) -> None:
        """Deals with a row that is not left out, though it may look like a summary."""
        line, is_last = self.row.line, self.label == self.front and not self.is_top
        if self.label and (TOTAL.fullmatch(self.label) or is_last or self.fits_its_label):
            raise InputError(
                f"Line {line} looks like a summary ({self.label!r}), but it or a row beside it "
                "does not follow from the others. Remove them, or change that cell if it is data."
            )
        if is_outermost and self.chance < SUSPECT:
            self.body.notes.append(
                f"Line {line} equals the sum or the mean of the other rows. That may be chance, "
                "so it is kept. Remove it if it is a summary."
            )

    @cached_property
    def fits_its_label(self) -> bool:
        if not (pairs := list(self._comparisons()) if self.label else []):
            return False
        if TOTALS_IN_TEXT.search(self.label) and any(is_sum(*pair) for pair in pairs):
            # It may have shares or ratios in some columns.
            return 2 * sum(is_sum(*pair) or equals(np.mean, *pair) for pair in pairs) > len(pairs)
        average: Statistic = modes if MODE.search(self.label) else np.mean
        average = np.median if MEDIAN.search(self.label) else average
        return all(equals(average, *pair) for pair in pairs[: len(self.used)])

    @cached_property
    def chance_of_statistic(self) -> float:
        """Roughly how often a true record would fit one of STATISTICS. Above 1, none fits."""
        if (self.is_like_others or not is_number(self.front)) and not self._is_unique(self.front):
            return math.inf  # it starts as other rows do
        statistics = [len] if self.name in {"n", "N"} else STATISTICS
        for each in statistics if self.name or 2 < len(self.inner) <= SHORT_TABLE else ():
            fits = (equals(each, *pair) for pair in islice(self._comparisons(), len(self.used)))
            if next(fits, False) and all(fits):
                pairs = islice(self._comparisons(), len(self.used))
                return math.prod(chance_within(rounding(v), v, others) for v, others in pairs)
        return math.inf

    @cached_property
    def chance(self) -> float:
        """Roughly how often a true record would be as near to the columns' sums or means."""
        if self.is_like_others:
            return 1
        as_sum, as_mean, telling = 1.0, 1.0, 0
        for value, others in self._comparisons():
            of_sum, of_mean = chance_of_sum(value, others), chance_of_mean(value, others)
            # A row of totals may have a mean where a sum makes no sense.
            as_sum *= min(of_sum, of_mean if of_mean < 0.1 else MISFIT)
            as_mean *= of_mean
            telling += min(of_sum, of_mean) < 0.1
            if min(as_sum, as_mean) >= MISFIT ** min(3, len(self.used)):
                return 1
        is_few = len(self.inner) < FEWEST_ROWS and telling < 3
        return max(min(as_sum, as_mean), SURE if is_few else 0)

    def _comparisons(self) -> Iterator[tuple[float, Values]]:
        """Yields the row's number in each column, with the inner rows' numbers in that column."""
        columns = [at for at in self.used if is_number(self.row.cell(at))]
        if len(self.body.lines) <= SHORT_TABLE:
            columns += [at for at, c in enumerate(self.row.cells) if is_number(c)]
            self.body.load(columns)
        for column in dict.fromkeys(columns):
            with suppress(InputError):  # an unclear column is refused only if it is used
                numbers = self.body.numbers(column)
                value, others = float(numbers[self.at]), numbers[self.inner.start : self.inner.stop]
                # The squares of larger numbers might overflow.
                if abs(value) < 1e150 and len(others := others[np.abs(others) < 1e150]):
                    yield value, others
