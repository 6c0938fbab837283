"""The numbers in one column of a user's table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress, filterfalse, islice, pairwise
from operator import itemgetter

from generator.errors import InputError, listed
from generator.files.tables import (
    BLANKS,
    OPENING_ROWS,
    Block,
    Row,
    Table,
    find_column,
    lines_spanned,
    name_key,
)


def _number_pattern(group: str, mark: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} \xa0\u202f']\d{{3}})+|\d+"
    return re.compile(rf"[+−-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


NUMBERS = {".": _number_pattern(",", "."), ",": _number_pattern(".", ",")}
SUMMARY = re.compile(r"(totals?|sum|mean|average|median|mode|majority)(\W+\w+)?\W*", re.IGNORECASE)
STATISTIC = re.compile(
    r"n|count|s[de]|std.*|var(iance)?|m(in|ax)(imum)?|range|\d\d%", re.IGNORECASE
)
LAST_ROWS = 8
DIGITS = frozenset("0123456789")


@dataclass(frozen=True)
class Column:
    title: str
    values: list[float]
    blanks: int
    filled: bytes
    """For each row of `body`, 1 if it has a value and 0 if not."""
    header: Row
    decimal_comma: bool


def read_column(table: Table, reference: str | None, limit: int) -> Column:
    """`reference` is a title or a number. Without it, the table must have one numeric column."""
    if not table.blocks:
        rows = list(table.rows)
        whole = Block([row.line for row in rows], [row.cells for row in rows])
        table = replace(table, rows=iter(rows), blocks=lambda: iter([whole]))
    header, opening = _top(table, reference)
    column = find_column(reference, [header]) if reference else _only_numeric(header, opening)
    title = header.cell(column)

    cells: list[str] = []
    filled, lines = bytearray(), []
    last: list[Row] = []
    for block in body(table, header):
        found = list(map(str.strip, map(itemgetter(column), block.records)))
        distinct: dict[str, str] = {}  # equal cells then share their memory
        found = list(map(distinct.setdefault, found, found))
        blank = {c for c in distinct if c[-1:] not in DIGITS and name_key(c) in BLANKS}
        kept = bytes(cell not in blank for cell in found) if blank else b"\1" * len(found)
        cells += compress(found, kept) if blank else found
        if len(cells) > limit:
            raise InputError(f"Column {title!r} has more than {limit:,} values, the limit.")
        filled += kept
        lines.append(block.lines)
        ending = zip(block.lines[-LAST_ROWS:], block.records[-LAST_ROWS:], strict=True)
        last = last[-LAST_ROWS:] + [Row(line, [*map(str.strip, record)]) for line, record in ending]
    refuse_summary(last, column)
    if not cells:
        raise InputError(f"Column {title!r} has no numbers.")
    values, mark = _numbers_and_mark(cells, compress(chain(*lines), filled), title, table.separator)
    return Column(title, values, len(filled) - len(values), bytes(filled), header, mark == ",")


def numeric_columns(table: Table) -> dict[int, str]:
    """The index and title of each column that has a number near the top."""
    return _numeric(*_top(table, None))


def body(table: Table, header: Row) -> Iterator[Block]:
    """The rows below the header, all of its width. Only a lone column keeps its empty rows."""
    width, expected = len(header.cells), header.line and header.line + lines_spanned(header.cells)
    for block in table.blocks() if table.blocks else ():
        lines, records = block.lines, block.records
        if width == 1 and table.separator == ",":  # those commas are inside the numbers
            records = [[",".join(record) if any(record) else ""] for record in records]
        regular = set(map(len, records)) == {width} and lines[0] > header.line
        if not (regular and all(map(str.strip, map(itemgetter(0), records)))):
            filled = {
                line: record if len(record) == width else _fitted(record, width, line)
                for line, record in zip(lines, records, strict=True)
                if line > header.line and "".join(record).strip()
            }
            lines, records = list(filled), list(filled.values())
        if not lines:
            continue
        span = range(min(expected or lines[0], lines[0]), lines[-1] + 1)
        if width == 1 and len(span) > len(lines):
            filled = dict(zip(lines, records, strict=True))
            lines, records = span, [filled.get(line) or [""] for line in span]
        expected = span.stop
        yield Block(lines, records)


def _fitted(record: list[str], width: int, line: int) -> list[str]:
    if "".join(record[width:]).strip():
        raise InputError(f"Line {line} has more cells than the table has columns.")
    return (record + [""] * width)[:width]


def _top(table: Table, reference: str | None) -> tuple[Row, list[Row]]:
    header, opening = split_header(list(islice(table.rows, OPENING_ROWS)), reference)
    # In "Weight, kg", a comma is more likely prose than a separator.
    untitled = not header.line or ", ".join(header.cells) in table.top
    if table.separator == "," and len(header.cells) == 2 and untitled:
        written = [",".join(row.cells).rstrip(",") for row in opening]
        split = [text for text in written if "," in text]
        fit = all(NUMBERS[","].fullmatch(text) or name_key(text) in BLANKS for text in written)
        if fit and split and split[0] in table.top:
            raise InputError(
                f"{split[0]!r} may be one number with a decimal comma, or two numbers. Start the "
                "file with a line of titles: one without a comma, such as x, or two, such as x,y."
            )
    return header, opening


def refuse_summary(rows: Sequence[Row], first_used: int) -> None:
    """If the rows end in one, also where a few statistics with other names follow it."""
    for row in reversed(rows[-LAST_ROWS:]):
        if summary := next(filter(SUMMARY.fullmatch, row.cells[:first_used]), None):
            raise InputError(
                f"Line {row.line} looks like a summary ({summary!r}). "
                "Remove the row, or clear that cell if the row is data."
            )
        if not any(map(STATISTIC.fullmatch, row.cells[:first_used])):
            return


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBERS.values())


def _is_text(cell: str) -> bool:
    return not is_number(cell) and name_key(cell) not in BLANKS


def _is_header(row: Row) -> bool:
    return all(map(_is_text, row.cells))


def split_header(opening: list[Row], reference: str | None) -> tuple[Row, list[Row]]:
    """The header and the rows below it. A table without one gets numbers, on line 0."""
    if not opening:
        raise InputError("The file is empty.")
    if _counts_columns(opening):
        return opening[0], opening[1:]
    width = max(len(row.cells) for row in opening)
    if reference and reference not in map(str, range(1, width + 1)):
        named = [row for row in opening if name_key(reference) in map(name_key, row.cells)]
        if named:
            header = max(named, key=lambda row: sum(map(bool, row.cells)))
            return header, opening[opening.index(header) + 1 :]
    numeric = [i for i, row in enumerate(opening) if any(map(is_number, row.cells))]
    if not numeric:
        raise InputError(f"The first {OPENING_ROWS} rows hold no numbers.")
    first = numeric[0]
    if len(numeric) > 1 and first + 1 < numeric[1] and any(map(_is_text, opening[first].cells)):
        first = numeric[1] if _is_header(opening[first + 1]) else first  # a title, with a year
    if first + 1 < len(opening) and _heads(opening[first], opening[first + 1]):
        first += 1
    # Rows of missing values may stand between the header and the first number.
    while first and any(cell and name_key(cell) in BLANKS for cell in opening[first - 1].cells):
        first -= 1
    filled = [sum(map(bool, row.cells)) for row in opening[:first]]
    if first > 1 and max(filled[-1], 2) <= filled[-2] <= len(opening[first - 1].cells):
        # That was no header, but a row of units, or the first row with a slip in it.
        has_slip = any(map(is_number, opening[first - 1].cells))
        return opening[first - 2], opening[first - has_slip :]
    if first:
        return opening[first - 1], opening[first:]
    return Row(0, [str(number + 1) for number in range(width)]), opening


def _counts_columns(opening: list[Row]) -> bool:
    """Whether the first row is a header of years, or pandas' default one: ,0,1,2."""
    first, *below = opening
    titles = first.cells[first.cells[0] == "" :]
    if not below or not all(re.fullmatch("[0-9]{1,4}", title) for title in titles):
        return False
    if any(int(later) != int(earlier) + 1 for earlier, later in pairwise(titles)):
        return False
    if len(titles) < len(first.cells):
        return titles[0] == "0" and all(row.cells[0] for row in below)
    over_decimals = all(re.search(r"\d[.,]\d", row.cells[0]) for row in below)
    if over_decimals and titles == ["0"]:
        raise InputError(
            f"The 0 on line {first.line} may be a value, or the title that pandas gives a column. "
            "Put a title such as x in its place, or above it."
        )
    return over_decimals and len(titles) > 1


def _heads(row: Row, below: Row) -> bool:
    """Whether a row with a number in it, such as a year, is a header: it has text over a number."""
    return any(
        is_number(under) and _is_text(cell)
        for cell, under in zip(row.cells, below.cells, strict=False)
    )


def _numeric(header: Row, opening: list[Row]) -> dict[int, str]:
    return {
        column: title
        for column, title in enumerate(header.cells)
        if title and any(is_number(row.cell(column)) for row in opening)
    }


def _only_numeric(header: Row, opening: list[Row]) -> int:
    if len(numeric := _numeric(header, opening)) != 1:
        titles = listed(numeric.values(), most=100)
        raise InputError(f"Name the column to use. Those with numbers are: {titles or 'none'}.")
    return next(iter(numeric))


def as_numbers(cells: dict[int, str], title: str, separator: str) -> list[float]:
    """One decimal mark must fit the whole column."""
    return _numbers_and_mark(list(cells.values()), cells, title, separator)[0]


def _numbers_and_mark(
    cells: list[str], lines: Iterable[int], title: str, separator: str
) -> tuple[list[float], str]:
    # Where only these characters occur, `float` accepts what the patterns do, and far faster.
    marks = set("".join(cells).encode().translate(None, b"0123456789eE+-"))
    with suppress(ValueError):
        if marks <= set(b"."):
            return _floats(cells), "."
        if marks == set(b",") and (separator == ";" or not all(map(NUMBERS["."].fullmatch, cells))):
            return _floats([cell.replace(",", ".") for cell in cells]), ","
    misfits = {mark: list(filterfalse(each.fullmatch, cells)) for mark, each in NUMBERS.items()}
    mark = min(misfits, key=lambda mark: len(misfits[mark]))
    if misfits[mark]:
        cell = misfits[mark][0]
        line = next(islice(lines, cells.index(cell), None))
        raise InputError(
            f"Line {line}, column {title!r}: {cell[:40]!r} is not a number like the others. "
            "Correct it, or leave it blank."
        )
    if not any(misfits.values()) and (unclear := [cell for cell in cells if "," in cell]):
        raise InputError(
            f"Column {title!r}: the comma in {unclear[0]!r} may mark decimals or thousands. "
            "Save the numbers with decimal points and without thousands separators."
        )
    plain = str.maketrans(dict.fromkeys(".,' \xa0\u202f", "") | {mark: ".", "−": "-"})
    return [float(cell.translate(plain)) for cell in cells], mark


def _floats(cells: list[str]) -> list[float]:
    """Where few cells differ, as in counts and ratings, each is converted once."""
    repetitive = len(set(cells[:1000])) < 500
    return list(map(cache(float) if repetitive else float, cells))
