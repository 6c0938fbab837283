"""The numbers in all columns of a user's table, with an account of what was left out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed
from generator.files.body import Body
from generator.files.cells import is_missing, name_key
from generator.files.columns import measurements, numeric_columns
from generator.files.summaries import find_summaries

MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
# Fewer whole numbers than this may follow each other by chance.
FEWEST_NUMBERED = 10


@dataclass(frozen=True)
class Matrix:
    values: NDArray[np.float64]
    columns: list[int]
    """The body's column for each column of the values."""
    rows: NDArray[np.intp]
    """The body's row for each row of the values. Those with a blank are left out."""
    data_rows: int
    notes: list[str]


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table is too large. The limits are {MAX_ROWS:,} rows, {MAX_COLUMNS} columns "
            f"and {MAX_CELLS:,} cells."
        )


def load_whole(body: Body) -> None:
    """Reads every column in one pass. A table that is too large, or has no numbers, is refused."""
    check_shape(0, width := body.header.width)
    numeric_columns(body)
    body.load(range(width), min(MAX_ROWS, MAX_CELLS // width))


def read_matrix(body: Body, chosen: Sequence[int] = (), ignored: Sequence[int] = ()) -> Matrix:
    """Returns the chosen columns, or else all that hold measurements, less the ignored."""
    title, width = body.header.title, body.header.width
    load_whole(body)
    left_out: dict[str, list[str]] = {}
    wanted = sorted(set(chosen or range(width)) - set(ignored))
    for column in (at for at in wanted if at not in body.numeric):
        if chosen:
            raise InputError(f"Column {title(column)!r} does not hold numbers.")
        has_text = not all(map(is_missing, body.cells(column)))
        if has_text or body.header.row.cell(column):
            left_out.setdefault("of text" if has_text else "that are empty", []).append(
                title(column)
            )
    if not (columns := [at for at in wanted if at in body.numeric]):
        raise InputError(f"No column of numbers is left, of: {listed(map(title, range(width)))}.")
    data = find_summaries(body, columns)
    numbers = {at: measurements(body, at, data) for at in columns}
    counters = [at for at in columns if identifies(title(at), numbers[at])]
    if not chosen and 0 < len(counters) < len(columns):
        columns = [at for at in columns if at not in counters]
        left_out["that only number the rows"] = list(map(title, counters))
    notes = body.notes_on(columns)
    notes += [f"Left out columns {why}: {listed(each, width)}." for why, each in left_out.items()]
    values, rows, blanks = complete_rows(body, {at: numbers[at] for at in columns}, data)
    return Matrix(values, columns, rows, len(data), notes + blanks)


def complete_rows(
    body: Body, numbers: Mapping[int, NDArray[np.float64]], data: range
) -> tuple[NDArray[np.float64], NDArray[np.intp], list[str]]:
    """Returns the rows that have all these columns, their places, and a note on any others."""
    columns, values, notes = list(numbers), np.column_stack(list(numbers.values())), []
    blank = np.isnan(values)
    incomplete = blank.any(axis=1)
    if incomplete.any():
        counts = Counter(columns[at] for at in np.nonzero(blank)[1]).most_common()
        where = listed(f"{body.header.title(column)} ({count:,})" for column, count in counts)
        if incomplete.all():
            raise InputError(f"Every row has a blank. Leave out or fill some of: {where}.")
        lines = listed(body.lines[data[at]] for at in np.flatnonzero(incomplete))
        notes.append(
            f"Left out {incomplete.sum():,} of {len(values):,} rows for blanks in {where}. "
            f"Their lines: {lines}."
        )
    return values[~incomplete], np.flatnonzero(~incomplete) + data.start, notes


def identifies(title: str, values: NDArray[np.float64]) -> bool:
    """Tells whether the column is called an id, or its numbers follow each other in any order."""
    if name_key(title.replace("_", " ")).split()[-1:] == ["id"]:
        return True
    known = np.sort(values[np.isfinite(values)])
    follows = (known[1:] == known[:-1] + 1) & (known[1:] > known[:-1])  # 1e20 + 1 is 1e20
    return len(known) >= FEWEST_NUMBERED and bool(follows.all())
