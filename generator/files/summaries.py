"""Finding the rows of totals and averages at the top or the bottom of a table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from generator.errors import InputError, listed
from generator.files.body import EDGE_ROWS, Body, Values
from generator.files.cells import is_missing
from generator.files.numbers import is_number
from generator.files.titles import STATISTIC, SUMMARY, TOTAL, TOTALS_IN_TEXT

# A row is left out, or only mentioned, if a true record would fit as well less often than this.
SURE, SUSPECT = 1e-4, 1e-2
FEWEST_ROWS = 5
# A column that does not fit, such as an id, makes chance this much more likely.
MISFIT = 30
# In a longer table, the columns in use are evidence enough, and the others slow to read.
SHORT_TABLE = 5000

Statistic = Callable[[Values], Any]


def find_summaries(body: Body, used: Sequence[int]) -> range:
    """Returns the rows that are data, and notes the others. The used columns are loaded."""
    rows = range(len(body.lines))
    for is_top in (False, True):
        inward = rows if is_top else rows[::-1]
        for depth in reversed(range(min(EDGE_ROWS, len(rows) - 1))):
            inner = rows[depth + 1 :] if is_top else rows[: -depth - 1]
            row, *outer = (_Candidate(body, used, at, inner) for at in inward[depth::-1])
            if all(each.may_join_summary for each in outer) and (
                (row.is_statistic and any(each.fits_its_label for each in outer))
                or row.is_summary(depth)
            ):
                rows = inner
                break
    if lines := [*body.lines[: rows.start], *body.lines[rows.stop :]]:
        body.notes.append(f"Left out as a summary of the other rows: line {listed(lines, 16)}.")
    if 0 < len(rows) <= SHORT_TABLE:
        names = body.cells(0)
        if lines := [body.lines[row] for row in rows if TOTAL.fullmatch(names[row])]:
            body.notes.append(f"Kept as data, though called a total: line {listed(lines)}.")
    return rows


class _Candidate:
    """A row near the edge of the table, compared with the rows further in."""

    def __init__(self, body: Body, used: Sequence[int], at: int, inner: range) -> None:
        self.body, self.used, self.at, self.inner = body, used, at, inner
        self.row = body.edges[at]
        self.is_top, self.front = at < inner.start, next(filter(None, self.row.cells), "")
        texts = [cell for cell in self.row.cells if not (is_number(cell) or is_missing(cell))]
        self.labels = texts[:2] + texts[-1:] + self.row.cells[:1]

    @cached_property
    def label(self) -> str:
        """The cell that calls it a summary. An "Average" that other rows have is a category."""
        for cell in filter(SUMMARY.fullmatch, self.labels):
            # The last of several subtotals shares its label too.
            is_subtotal = TOTAL.fullmatch(cell) and cell == self.front and not self.is_top
            if is_subtotal or cell not in self._other_cells:
                return cell
        return ""

    @cached_property
    def _other_cells(self) -> set[str]:
        known = [*self.body.table.opening, *self.body.edges.values()]
        first, last = self.body.lines[self.inner[0]], self.body.lines[self.inner[-1]]
        return {""}.union(*(row.cells for row in known if first <= row.line <= last))

    @property
    def is_statistic(self) -> bool:
        """Whether it is a count, a spread or an extreme. Max may also be somebody's name."""
        is_named = any(map(STATISTIC.fullmatch, self.labels))
        return is_named and any(self.fits(len, np.min, np.max, np.std, _sample_deviation))

    @property
    def may_join_summary(self) -> bool:
        is_remark = not any(map(is_number, self.row.cells))
        is_named = self.label or any(map(STATISTIC.fullmatch, self.labels))
        return bool(is_remark or is_named or self.chance < SUSPECT)

    def is_summary(self, depth: int) -> bool:
        if self.fits_its_label or self.chance < SURE:
            return True
        line, is_in_front = self.row.line, self.label == self.front
        if self.label and (TOTAL.fullmatch(self.label) or (is_in_front and not self.is_top)):
            raise InputError(
                f"Line {line} looks like a summary ({self.label!r}), but its numbers do not follow "
                "from the other rows. Remove the row, or change that cell if the row is data."
            )
        if self.chance < SUSPECT and not depth:
            self.body.notes.append(
                f"Line {line} equals the sum or the mean of the other rows. That may be chance, "
                "so it is kept. Remove it if it is a summary."
            )
        return False

    def fits(self, *statistics: Statistic) -> list[bool]:
        """Tells for each column whether the row has one of these statistics of the inner rows."""
        return [
            any(abs(value - each(others)) <= _rounding(value) for each in statistics)
            or (np.sum in statistics and _is_sum(value, others))
            for value, others in self._comparisons()
        ]

    @property
    def fits_its_label(self) -> bool:
        if TOTALS_IN_TEXT.search(self.label):  # it may have shares or ratios in some columns
            fits = self.fits(np.sum, np.mean)
            return 2 * sum(fits) > len(fits)
        average: Statistic = np.median if "dian" in self.label.casefold() else np.mean
        fits = self.fits(average) if self.label else []
        return bool(fits) and all(fits[: len(self.used)])

    @cached_property
    def chance(self) -> float:
        """Roughly how often a true record would be as near to the columns' sums or means."""
        cells = set(filter(is_number, map(self.row.cell, self.used)))
        if cells <= self._other_cells:
            return 1  # as with every rater's answers
        as_sum, as_mean, telling = 1.0, 1.0, 0
        for value, others in self._comparisons():
            of_sum, of_mean = _chance_of_sum(value, others), _chance_of_mean(value, others)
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


def _sample_deviation(values: Values) -> float:
    return float(values.std(ddof=len(values) > 1))


def _rounding(value: float) -> float:
    """Returns how far the value may be from what it was before it was written."""
    decimals = 0 if value.is_integer() else -int(Decimal(repr(value)).as_tuple().exponent)
    return 0.5 * 10.0**-decimals + 1e-12 * abs(value)


def _is_sum(value: float, others: Values) -> bool:
    # The rows are often shown rounded, and their total is that of the unrounded numbers.
    return abs(value - float(others.sum())) <= _rounding(value) + 0.01 * abs(value)


def _chance_of_sum(value: float, others: Values) -> float:
    if not _is_sum(value, others):
        return MISFIT
    miss = max(_rounding(value), abs(value - float(others.sum())))
    largest = float(np.abs(others).max())
    if abs(value) > 2 * largest > 0:
        return min(1, 4 * miss / abs(value)) * (largest / value) ** 4
    if others.min() >= 0:
        # In a doubling series, too, each value is the sum of those before it.
        return 0.1 if value > largest else 1
    return _chance_within(miss, value, others)


def _chance_of_mean(value: float, others: Values) -> float:
    if abs(value - others.mean()) > (rounding := _rounding(value)):
        return MISFIT
    is_finer = not value.is_integer() and not (others % 1).any()
    return _chance_within(rounding, value, others) * (0.01 if is_finer else 1)


def _chance_within(miss: float, value: float, others: Values) -> float:
    spread = float(np.ptp(others))
    return 1 if value in others or not spread else min(1, 16 * miss / spread)
