"""The one finder of a table's header, among titles above it and units below it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from generator.errors import InputError, listed
from generator.files.cells import is_missing, name_key, squashed
from generator.files.numbers import are_numbers, is_number, number_in
from generator.files.tables import Row
from generator.files.titles import NAMES

UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰€$£]|°\w?|[kcmµμn]?(m[²³23]?|g|s|l|L|mol|Hz|Pa|V|W)(/\w+)?"
    r"|min|h|years?|days?|seconds|units?|EUR|USD"
)
# Such as "about 5", "<0.1" or "#DIV/0!", which is neither a title nor a unit, as "in 1000" is.
SPOILT_VALUE = re.compile(
    r"(^|[<>~≈]|(?<!\b[ie]n)(?<!\b[x×])(?<!\bper)\s)(?!1/\D|10\^)\d|^#|^[+-]?(?i:inf(inity)?|∞)$"
)


@dataclass(frozen=True)
class Header:
    row: Row
    """A table without a header has its columns' numbers here, on line 0."""
    below: Sequence[Row] = ()
    """The rows under it that are no data either, such as units."""

    @property
    def rows(self) -> list[Row]:
        return [self.row, *self.below]

    @property
    def width(self) -> int:
        return max(len(row.cells) for row in self.rows)

    def title(self, column: int) -> str:
        return next(filter(None, (row.cell(column) for row in self.rows)), f"#{column + 1}")

    def find(self, reference: str) -> int:
        """Returns the column with this title, or else this number. "#3" is always the third."""
        columns, wanted = range(self.width), name_key(reference)
        found = [at for at in columns if wanted == f"#{at + 1}"]
        for row in self.rows:
            found = found or [at for at in columns if name_key(row.cell(at)) == wanted]
        if len(found) > 1:
            numbers = listed(f"#{at + 1}" for at in found)
            raise InputError(f"Several columns are called {reference!r}. Name one of {numbers}.")
        found += [at for at in columns if wanted == str(at + 1)]
        if not found:
            has = f"Line {self.row.line} has" if self.row.line else "The columns are"
            titles = listed(filter(None, self.row.cells))
            raise InputError(f"There is no column {reference!r}. {has}: {titles}.")
        return found[0]


def find_header(
    opening: list[Row],
    is_value: Callable[[str], bool] = is_number,
    recognise: Callable[[Row], float] = lambda row: 0,
    exists: bool | None = None,
) -> Header:
    """Returns the row whose titles the caller knows best, or else the one that stands over values.

    `recognise` gives 0 for a row without known titles, and 1 if it has all. `exists` says whether
    the table has a header, where the user or the kind of table settles that.
    """
    if not opening:
        raise InputError("No header row: the file is empty.")
    # A header's corner may be empty.
    filled = [1 + sum(map(bool, row.cells[1:])) for row in opening]
    full = next(at for at, count in enumerate(filled) if 2 * count > max(filled))
    found = full if _numbers_columns(opening[full:]) else _over_values(opening, is_value, full)
    best = 0 if found is None else recognise(opening[found])
    for at, row in enumerate(opening):
        if best < 1 and (score := recognise(row)) > best:
            found, best = at, score
    corners = [squashed(row.cells[0]) for row in opening]
    corner = "" if is_value(opening[full].cells[0]) else corners[full]
    # Beside a title such as "id", even numbers are titles.
    if found is None and (exists or (NAMES.fullmatch(corner) and corners.count(corner) == 1)):
        found = full
    if found is None or exists is False:
        width = max(len(row.cells) for row in opening)
        return Header(Row(0, [str(number + 1) for number in range(width)]))
    under = opening[found + 1 :]
    units = takewhile(lambda row: _holds_units(row, under[under.index(row) + 1 :], is_value), under)
    return Header(opening[found], list(units)[:2])


def is_sequence(cells: Sequence[str]) -> bool:
    """Tells whether the cells are whole numbers that count upwards."""
    return all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells) and all(
        int(later) == int(earlier) + 1 for earlier, later in pairwise(cells)
    )


def _over_values(opening: list[Row], is_value: Callable[[str], bool], full: int) -> int | None:
    """Returns the row with most texts over columns of values, of those above the first data."""
    values = Counter(at for row in opening for at, cell in enumerate(row.cells) if is_value(cell))
    texts = Counter(at for row in opening for at in _texts(row, is_value))
    found, best = None, (0, False, 0)
    for index, row in enumerate(opening):
        own = _texts(row, is_value)
        values.subtract(at for at, cell in enumerate(row.cells) if is_value(cell))
        texts.subtract(list(own))
        titles = [cell for at, cell in own.items() if values[at] and values[at] + 2 > texts[at]]
        # A whole number that no row below repeats may be a title, such as a year.
        below = {cell for other in opening[index + 1 :] for cell in other.cells}
        data = [c for c in row.cells if is_value(c) and (c in below or not c.isdecimal())]
        is_next = found is not None and opening[found].line + 1 == row.line
        if len(titles) < max(1, len(data)) or (is_next and all(map(SPOILT_VALUE.search, titles))):
            if index >= full and any(map(is_value, row.cells)) and not _is_preamble(opening, index):
                return found
            continue
        used = {cell for at, cell in enumerate(row.cells) if cell and values[at] + texts[at]}
        rank = len(set(titles)), not all(map(UNIT.fullmatch, titles)), len(used)
        # Of two alike, the upper is the header if they touch. A lone cell is a title, though.
        if rank > best or (rank == best and not (is_next and len(used) > 1)):
            found, best = index, rank
    return full if found is None else found  # no values have turned up yet


def _texts(row: Row, is_value: Callable[[str], bool]) -> dict[int, str]:
    return {at: c for at, c in enumerate(row.cells) if c and not (is_value(c) or is_missing(c))}


def _is_preamble(opening: list[Row], index: int) -> bool:
    """Tells whether a row such as "Year,2024" is shorter than a row of text that soon follows."""
    name, *rest = filter(None, opening[index].cells)
    if len(rest) > 1 or is_number(name):
        return False
    return (
        name.endswith(":")
        or name.startswith("#")
        or any(
            sum(map(bool, row.cells)) > 2
            and not any(is_number(c) or is_missing(c) for c in row.cells if c)
            for row in opening[index + 1 : index + 10]
        )
    )


def _numbers_columns(rows: list[Row]) -> bool:
    """Tells whether the first row numbers the columns, in even steps or as pandas does: ,0,1,2."""
    first, *below = rows
    start = next((at for at, cell in enumerate(first.cells) if is_number(cell)), len(first.cells))
    titles = list(filter(None, first.cells[start:]))
    if not (below and titles and all(re.fullmatch("[0-9]{1,9}", title) for title in titles)):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(titles)}
    if not (steps <= {1} or (len(titles) > 2 and len(steps) == 1 and min(steps) > 0)):
        return False
    if start and not first.cells[0] and titles[0] == "0" and all(row.cells[0] for row in below):
        return True
    over_decimals = all(re.search(r"\d[.,]\d", row.cell(start)) for row in below)
    if over_decimals and first.cells == ["0"]:
        raise InputError(
            f"The 0 on line {first.line} may be a value, or the title that pandas gives a column. "
            "Put a title such as x in its place, or above it."
        )
    numbers = [number_in(cell) for row in below for cell in row.cells[start:] if cell]
    unseen = {float(title) for title in titles} - set(numbers)
    are_years = len(unseen) == len(titles) and 1900 <= int(titles[0]) <= 2100
    over_a_scale = (
        len(titles) > 2 and steps == {1} and bool(unseen) and 2 * len(set(numbers)) <= len(numbers)
    )
    return len(titles) > 1 and (over_decimals or are_years or over_a_scale)


def _holds_units(row: Row, below: list[Row], is_value: Callable[[str], bool]) -> bool:
    """Tells whether the row has words, and nothing else, over the columns of numbers."""
    if any(is_value(cell) or is_number(cell) for cell in row.cells):
        return False
    if len(row.cells) > 1 and set(row.cells) == {"", "-"} and not row.cells[0]:
        return True  # no column has a unit
    words = _texts(row, is_value)
    over = [cell for at, cell in words.items() if are_numbers(each.cell(at) for each in below)]
    return bool(over) and not any(map(SPOILT_VALUE.search, over))
