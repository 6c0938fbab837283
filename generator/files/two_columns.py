"""Points in the plane, from two columns of a user's table or from typed lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed
from generator.files.body import Body
from generator.files.cells import is_missing
from generator.files.columns import MAX_ROWS, measurements, numeric_body, numeric_columns
from generator.files.matrix import complete_rows, identifies
from generator.files.numbers import decimal_mark, is_number, parse_numbers, shown_mark
from generator.files.summaries import find_summaries
from generator.files.tables import Table

# The first that a line has parts it, so that the later ones can occur within a number.
TYPED_SEPARATORS = (r"[\t;]", r",\s+", r"\s+", ",")


@dataclass(frozen=True)
class TwoColumns:
    values: NDArray[np.float64]
    """A row for each point: x, then y."""
    titles: list[str]
    notes: list[str]


def read_two_columns(table: Table, references: Sequence[str], limit: int) -> TwoColumns:
    """Returns the columns with these titles or numbers, or else the only two of measurements."""
    body = numeric_body(table, next(iter(references), None))
    columns = list(map(body.header.find, references)) or _measured(body)
    titles = list(map(body.header.title, columns))
    if len(set(columns)) < 2:
        raise InputError(f"Column {titles[0]!r} is named twice. Name two different columns.")
    body.load(columns, MAX_ROWS)
    data = find_summaries(body, columns)
    numbers = {at: measurements(body, at, data) for at in columns}
    for at, title in zip(columns, titles, strict=True):
        if np.isnan(numbers[at]).all():
            raise InputError(f"Column {title!r} has no numbers.")
    values, _, left_out = complete_rows(body, numbers, data)
    if len(values) > limit:
        raise InputError(f"The table has more than {limit:,} points, the limit.")
    return TwoColumns(values, titles, [*left_out, *body.notes_on(columns)])


def _measured(body: Body) -> list[int]:
    columns = numbered = numeric_columns(body)
    if len(columns) == 3:  # one may only number the rows
        body.load(columns, MAX_ROWS)
        columns = [at for at in columns if not identifies(body.header.title(at), body.numbers(at))]
    if len(columns) != 2:
        titles = listed(map(body.header.title, numbered), most=100)
        if len(numbered) == 1:
            raise InputError(f"Points need two columns of numbers, and the only one is {titles}.")
        raise InputError(f"Name the two columns to use. Those with numbers are: {titles}.")
    return columns


def typed_points(text: str) -> TwoColumns:
    """Returns a point for each line, as typed or as pasted from a spreadsheet."""
    lines = {at: _cells(line) for at, line in enumerate(text.splitlines(), 1) if line.strip()}
    for at, cells in lines.items():
        if len(cells) > 2 or (len(cells) == 1 and len(lines) == 1):
            raise InputError(f"Line {at}: put two numbers on each line, x and y, as in 1.5, 4.")
    titles, first = ["x", "y"], min(lines, default=0)
    if len(lines) > 1 and not any(is_number(c) or is_missing(c) for c in lines[first]):
        titles = lines.pop(first)
    both = [[[*cells, ""][side] for cells in lines.values()] for side in (0, 1)]
    marks = set(map(shown_mark, both)) - {""}
    numbers = [parse_numbers(c, decimal_mark(c, of_table=lambda: marks)[0]) for c in both if c]
    values, places = np.reshape(numbers, (2, -1)).T, np.array(list(lines))
    if len(faulty := np.argwhere(np.isinf(values))):
        row, side = faulty[0]
        cell = both[side][row][:40]
        raise InputError(f"Line {places[row]}: {cell!r} is not a number like the others.")
    if not (incomplete := np.isnan(values).any(axis=1)).any():
        return TwoColumns(values, titles, [])
    if incomplete.all():
        raise InputError("No line has two numbers. Put x and y on each, as in 1.5, 4.")
    note = f"Left out {incomplete.sum():,} of {len(values):,} lines for blanks"
    return TwoColumns(values[~incomplete], titles, [f"{note}: {listed(places[incomplete])}."])


def _cells(line: str) -> list[str]:
    line = line.strip(" ")
    if bracketed := re.fullmatch(r"[\[(]([^\[\]()]*)[\])],?", line):
        line = bracketed[1].strip(" ")
    separator = next((each for each in TYPED_SEPARATORS if re.search(each, line)), "\t")
    return [cell.strip() for cell in re.split(separator, line)]
