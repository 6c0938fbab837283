"""The numbers in one column of a user's table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed
from generator.files.body import Body
from generator.files.cells import MISSING_CODES, is_missing, name_key
from generator.files.header import find_header
from generator.files.numbers import is_number, number_in
from generator.files.summaries import find_summaries
from generator.files.tables import Row, Table

MAX_ROWS = 10_000_000


@dataclass(frozen=True)
class Column:
    body: Body
    at: int
    """Its place among the body's columns, from 0."""
    title: str
    values: NDArray[np.float64]
    rows: NDArray[np.intp]
    """The body's row for each value."""
    blanks: int
    notes: list[str]


def numeric_body(table: Table, reference: str | None = None) -> Body:
    """Returns the body of a table of numbers. A column's title, if given, shows the header."""
    wanted = name_key(reference or "")
    is_title = bool(wanted) and not (wanted.isdecimal() and len(wanted) < 4)

    def names_it(row: Row) -> float:
        return is_title and wanted in map(name_key, row.cells)

    body = Body(table, find_header(table.opening, recognise=names_it))
    header, top = body.header.row, table.utf8[:1_000_000].decode(errors="ignore")
    # In "Weight, kg", a comma is more likely prose than a separator.
    untitled = not header.line or ", ".join(header.cells) in top
    if table.separator == "," and len(header.cells) == 2 and untitled:
        written = [",".join(r.cells).rstrip(",") for r in table.opening if r.line > header.line]
        split = [text for text in written if "," in text]
        fit = all(number_in(text, ",") is not None or is_missing(text) for text in written)
        if fit and split and split[0] in top:
            raise InputError(
                f"{split[0]!r} may be one number with a decimal comma, or two numbers. Start the "
                "file with a line of titles: one without a comma, such as x, or two, such as x,y."
            )
    return body


def numeric_columns(body: Body) -> list[int]:
    """Returns the columns that hold numbers. One without a title is taken for an index."""
    titled = [at for at in body.numeric if body.header.row.cell(at)]
    if not (found := titled or list(body.numeric)):
        raise InputError("The table's columns hold no numbers.")
    return found


def read_column(table: Table, reference: str | None, limit: int) -> Column:
    """Returns the column with this title or number, or else the only one that holds numbers."""
    body = numeric_body(table, reference)
    column, *others = [body.header.find(reference)] if reference else numeric_columns(body)
    if others:
        titles = listed(map(body.header.title, [column, *others]), most=100)
        raise InputError(f"Name the column to use. Those with numbers are: {titles}.")
    body.load([column], MAX_ROWS)
    return column_in(body, column, find_summaries(body, [column]), limit)


def column_in(body: Body, column: int, data: range, limit: int = MAX_ROWS) -> Column:
    """Returns the numbers that a loaded column has in the rows of data."""
    title, values = body.header.title(column), measurements(body, column, data)
    filled = np.flatnonzero(~np.isnan(values))
    if len(filled) > limit:
        raise InputError(f"Column {title!r} has more than {limit:,} values, the limit.")
    if not len(filled):
        raise InputError(f"Column {title!r} has no numbers.")
    blanks, notes = len(values) - len(filled), body.notes_on([column])
    return Column(body, column, title, values[filled], filled + data.start, blanks, notes)


def measurements(body: Body, column: int, rows: range) -> NDArray[np.float64]:
    """Returns the numbers in these rows, with NaN for a missing one. Other text is refused."""
    values = body.numbers(column)[rows.start : rows.stop].copy()
    if len(faulty := np.flatnonzero(np.isinf(values))):
        cell = body.cells(column)[row := rows[faulty[0]]]
        if is_number(cell) and np.isinf(number_in(cell) or 0):
            raise InputError(
                f"{body.place(row, column)}: the number is too large, beyond ±1.7e308."
            )
        raise InputError(
            f"{body.place(row, column)}: {cell[:40]!r} is not a number like the others. "
            "Correct it, or leave it blank."
        )
    lowest = np.min(values, where=(values < 0) & ~np.isin(values, MISSING_CODES), initial=0)
    for code in MISSING_CODES:
        if lowest > code / 10 and (is_code := values == code).any():
            values[is_code] = np.nan
            title = body.header.title(column)
            body.notes.append(f"Column {title!r}: {code} is read as a code for a missing value.")
    return values
