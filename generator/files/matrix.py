"""The numbers in all columns of a user's table, with an account of what was left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed
from generator.files.columns import as_numbers, is_number, refuse_summary, split_header
from generator.files.tables import BLANKS, OPENING_ROWS, Row, Table, find_column, name_key

MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
# Fewer whole numbers than this may follow each other by chance.
FEWEST_NUMBERED = 10


@dataclass(frozen=True)
class Sheet:
    """A table's text, below its header."""

    header: Row
    rows: list[Row]
    separator: str

    @property
    def titles(self) -> list[str]:
        return [title or f"#{at + 1}" for at, title in enumerate(self.header.cells)]

    def find(self, reference: str) -> int:
        return find_column(reference, [self.header])

    def filled(self, column: int) -> dict[int, str]:
        """By position among the rows."""
        cells = (row.cell(column) for row in self.rows)
        return {at: cell for at, cell in enumerate(cells) if name_key(cell) not in BLANKS}


@dataclass(frozen=True)
class Matrix:
    values: NDArray[np.float64]
    columns: list[int]
    """The sheet's column for each of the values'."""
    rows: list[int]
    """Likewise its rows: those with no blank in these columns."""
    notes: list[str]


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table is too large. The limits are {MAX_ROWS:,} rows, {MAX_COLUMNS} columns "
            f"and {MAX_CELLS:,} cells."
        )


def read_sheet(table: Table) -> Sheet:
    opening = list(islice(table.rows, OPENING_ROWS))
    header, body = split_header(opening, None)
    width, rows = len(header.cells), []
    for row in chain(body, table.rows):
        if table.separator == "," and header.line and width == 1:
            # One column under its title: those commas are inside the numbers.
            row = Row(row.line, [",".join(row.cells)])
        if any(row.cells[width:]):
            raise InputError(f"Line {row.line} has more cells than the table has columns.")
        rows.append(row)
        check_shape(len(rows), width)
    return Sheet(header, rows, table.separator)


def read_matrix(sheet: Sheet, chosen: Sequence[int] = (), ignored: Sequence[int] = ()) -> Matrix:
    """The chosen columns, or else all that hold measurements, less the ignored."""
    numbers: dict[int, NDArray[np.float64]] = {}
    left_out: dict[str, list[str]] = {}
    titles = sheet.titles
    for column in sorted(set(chosen or range(len(titles))) - set(ignored)):
        cells = sheet.filled(column)
        if cells and 2 * sum(map(is_number, cells.values())) >= len(cells):
            by_line = {sheet.rows[at].line: cell for at, cell in cells.items()}
            numbers[column] = np.full(len(sheet.rows), np.nan)
            numbers[column][list(cells)] = as_numbers(by_line, titles[column], sheet.separator)
        elif chosen:
            raise InputError(f"Column {titles[column]!r} does not hold numbers.")
        elif cells or sheet.header.cell(column):
            left_out.setdefault("of text" if cells else "that are empty", []).append(titles[column])
    counters = [at for at, values in numbers.items() if _identifies(titles[at], values)]
    if not chosen and len(counters) < len(numbers):
        for column in counters:
            del numbers[column]
            left_out.setdefault("that only number the rows", []).append(titles[column])
    if not numbers:
        raise InputError(f"No column of numbers is left to use, of: {listed(titles)}.")
    refuse_summary(sheet.rows, len(titles))
    notes = [f"Left out columns {why}: {_all(names)}." for why, names in left_out.items()]

    values, columns = np.column_stack(list(numbers.values())), list(numbers)
    if len(huge := np.argwhere(np.isinf(values))):
        line, title = sheet.rows[huge[0, 0]].line, titles[columns[huge[0, 1]]]
        raise InputError(f"Line {line}, column {title!r}: the number is too large.")
    blank = np.isnan(values)
    incomplete = blank.any(axis=1)
    if incomplete.any():
        counts = Counter(columns[at] for at in np.nonzero(blank)[1]).most_common()
        where = listed(f"{titles[column]} ({count:,})" for column, count in counts)
        if incomplete.all():
            raise InputError(f"Every row has a blank. Leave out or fill some of: {where}.")
        lines = listed(sheet.rows[at].line for at in np.flatnonzero(incomplete))
        notes.append(
            f"Left out {incomplete.sum():,} of {len(values):,} rows for blanks in {where}. "
            f"Their lines: {lines}."
        )
    return Matrix(values[~incomplete], columns, np.flatnonzero(~incomplete).tolist(), notes)


def _identifies(title: str, values: NDArray[np.float64]) -> bool:
    """Whole numbers that follow each other in any order, or a column that is called an id."""
    if name_key(title.replace("_", " ")).split()[-1:] == ["id"]:
        return True
    known = np.sort(values[np.isfinite(values)])
    return len(known) >= FEWEST_NUMBERED and bool((known[1:] == known[:-1] + 1).all())


def _all(names: list[str]) -> str:
    return listed(names, MAX_COLUMNS)
