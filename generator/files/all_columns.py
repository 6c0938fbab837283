"""Every column of measurements in a user's table, each with its own rows."""

import re
from dataclasses import dataclass
from itertools import filterfalse, islice

from generator.errors import InputError, listed
from generator.files.body import SAMPLE_CELLS, Body
from generator.files.cells import is_missing
from generator.files.columns import Column, column_in, numeric_columns
from generator.files.matrix import identifies, load_whole
from generator.files.summaries import find_summaries

MONTH = r"[^\W\d]{3,9}\.?"
# It only chooses the words for a column that is left out anyway.
DATE_OR_TIME = re.compile(
    rf"(?:\d{{1,4}}([-./])\d\d?\1\d{{1,4}}|\d\d?\.?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?, \d{{4}}"
    r"|\d{4}-\d\d|\d\d?:\d\d)(?:[ T:].*)?"
)
# Such as 20240131, which passes for a number.
COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
DATES = "It holds dates or times."


@dataclass(frozen=True)
class LeftOut:
    column: str
    number: int
    """Its place in the table, from 1."""
    reason: str

    def __str__(self) -> str:
        return f"{self.column}: {self.reason}"


@dataclass(frozen=True)
class AllColumns:
    columns: list[Column]
    left_out: list[LeftOut]
    notes: list[str]


def read_all_columns(body: Body) -> AllColumns:
    """Returns the columns that hold measurements, and why each other one is left out."""
    load_whole(body)
    numeric = numeric_columns(body)
    data = find_summaries(body, numeric)
    found, reasons = list[Column](), dict[int, str]()
    for at in range(body.header.width):
        if at not in numeric:
            reasons[at] = _why_unused(body, at, data)
        elif all(map(COMPACT_DATE.fullmatch, _first_cells(body, at, data) or [""])):
            reasons[at] = DATES
        else:
            try:
                found.append(column_in(body, at, data))
            except InputError as error:
                reasons[at] = str(error)
    counters = [column.at for column in found if identifies(column.title, column.values)]
    if len(counters) < len(found):
        found = [column for column in found if column.at not in counters]
        reasons |= dict.fromkeys(counters, "It is an ID, or only numbers the rows.")
    title = body.header.title
    left_out = [LeftOut(title(at), at + 1, why) for at, why in sorted(reasons.items()) if why]
    if not found:
        causes = listed(str(each).rstrip(".") for each in left_out)
        raise InputError(f"No column of numbers is left. {causes}.")
    return AllColumns(found, left_out, body.notes_on(column.at for column in found))


def _first_cells(body: Body, column: int, data: range) -> list[str]:
    cells = filter(None, islice(body.cells(column), data.start, data.stop))
    return list(islice(filterfalse(is_missing, cells), SAMPLE_CELLS))


def _why_unused(body: Body, column: int, data: range) -> str:
    """Returns the reason, or "" for a margin that has neither a title nor cells."""
    if not (cells := _first_cells(body, column, data)):
        return "It is empty." if body.header.row.cell(column) else ""
    if column in body.numeric:
        return "It has no title, so it is taken for an index."
    dates = sum(bool(DATE_OR_TIME.fullmatch(cell)) for cell in cells)
    return DATES if 2 * dates > len(cells) else "It holds text."
