"""Reading any table of ratings: telling its header and its columns of names from the ratings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from analysis.agreement.labels import MAX_CELLS, STRAY, Label, label_of, stray_texts
from generator.errors import InputError, listed
from generator.files.columns import SUMMARY, refuse_summary
from generator.files.tables import OPENING_ROWS, Row, Table, find_column, name_key
from generator.files.titles import LONG_TITLES, first_full, long_columns, squashed

ROWS_NAMES = re.compile(f"{LONG_TITLES['respondent']}|{LONG_TITLES['item']}")
NAMES = re.compile(f"{ROWS_NAMES.pattern}|id|nr|name|case|index|unnamed0|timestamp")
label = lru_cache(maxsize=4096)(label_of)

Cells = list[Label | None]


@dataclass(frozen=True)
class RatingsFile:
    rows: list[Cells]
    notes: list[str]
    is_long: bool = False


def read_ratings(
    table: Table,
    has_header: bool | None = None,
    ignore: Sequence[str] | None = None,
    long: Sequence[str] | None = None,
    order: Sequence[str] | None = None,
) -> RatingsFile:
    """`ignore` names all the columns that hold no ratings. What is None is worked out."""
    rows = _all_rows(table)
    start = _start(rows)
    notes = [f"Lines left out above the table: {start}."] if start else []
    first, *body = rows[start:]
    parts = long_columns(first)
    if long:
        return RatingsFile(_pivoted(body, *(find_column(c, [first]) for c in long)), notes, True)
    if has_header is not False and all(len(parts.get(part, ())) == 1 for part in LONG_TITLES):
        return RatingsFile(_pivoted(body, *(parts[part][0] for part in LONG_TITLES)), notes, True)

    if has_header is None:
        has_header = _is_header(first, body)
    notes.append(f"Line {first.line} is {'the header' if has_header else 'data, not a header'}.")
    numbers = [f"#{index + 1}" for index in range(len(first.cells))]
    header, body = (first, body) if has_header else (Row(first.line, numbers), [first, *body])
    columns = _columns(header, body)
    others = (
        _of_names(header, columns) if ignore is None else {find_column(c, [header]) for c in ignore}
    )
    if others:
        titles = listed(header.cell(index) or numbers[index] for index in sorted(others))
        notes.append(f"Not read as ratings: {titles}.")
    kept = {index: column for index, column in enumerate(columns) if index not in others}
    if not body or not kept:
        raise InputError("The table has no ratings.")
    refuse_summary(body, min(kept))
    ratings = list(map(list, zip(*kept.values(), strict=True)))
    if order is None:
        _refuse_strays([header.cell(index) for index in kept], body, ratings)
    return RatingsFile(ratings, notes)


def _all_rows(table: Table) -> list[Row]:
    rows, cells = [], 0
    for row in table.rows:
        rows.append(row)
        if (cells := cells + len(row.cells)) > MAX_CELLS:
            raise InputError(f"The table has over {MAX_CELLS:,} cells, the limit.")
    if not rows:
        raise InputError("The file is empty.")
    return rows


def _start(rows: list[Row]) -> int:
    """Below any title. A rater with few ratings is no title."""
    opening = rows[:OPENING_ROWS]
    full = first_full(opening)
    known = {label(cell) for row in opening[full:] for cell in row.cells} - {None}
    return next(i for i, row in enumerate(opening) if i == full or known & {*map(label, row.cells)})


def _is_sequence(labels: Cells) -> bool:
    return len(labels) > 2 and all(isinstance(a, float) and a + 1 == b for a, b in pairwise(labels))


def _is_header(first: Row, body: list[Row]) -> bool:
    known = {label(cell) for row in body for cell in row.cells[len(row.cells) > 1 :]} | {None}
    corner, *titles = map(label, first.cells)
    if NAMES.fullmatch(squashed(first.cells[0])) and corner not in known:
        return True
    if 2 * sum(isinstance(each, str) and each not in known for each in titles) >= max(
        1, len(titles)
    ):
        return True
    titles = [corner, *titles] if isinstance(corner, float) else titles
    if _is_sequence(titles) and known.issuperset(titles):
        raise InputError(
            f"Line {first.line} may number the columns or hold ratings. "
            "Say which with --header or --no-header."
        )
    return _is_sequence(titles)


def _columns(header: Row, body: list[Row]) -> list[Cells]:
    width = len(header.cells)
    least = max(index + 1 for index, title in enumerate(header.cells) if title)
    for row in body:
        if len(row.cells) < least or any(row.cells[width:]):
            raise InputError(
                f"Line {row.line} has {len(row.cells)} cells, and line {header.line} has {width}."
            )
    return [[label(row.cell(index)) for row in body] for index in range(width)]


def _of_names(header: Row, columns: list[Cells]) -> set[int]:
    """Those with such a title, and a first one whose entries occur in no other."""
    spread, found = Counter(each for column in columns for each in set(column)), set()
    for index, (title, column) in enumerate(zip(header.cells, columns, strict=True)):
        entries = [each for each in column if each is not None]
        own = {each for each in entries if spread[each] == 1}
        is_text = all(isinstance(each, str) for each in entries)
        is_apart = (
            len(columns) > 1
            and len(own) > (1 if is_text else 2)
            and 2 * len(own) > len(set(entries))
        )
        if ROWS_NAMES.fullmatch(squashed(title)) and 2 * len(set(entries)) <= len(entries) > 0:
            raise InputError(
                f"Column {title!r} names the same in several rows. If the table has a row for "
                "each rating, name its columns with --long RATER ITEM RATING."
            )
        if NAMES.fullmatch(squashed(title)) or (index == 0 and (is_apart or not title)):
            found.add(index)
        elif is_apart or SUMMARY.fullmatch(title) or (index == 0 and _is_sequence(column)):
            raise InputError(
                f"Column {title!r} does not look like ratings. Name every column that holds none "
                "with --ignore, or give --ignore alone if all hold ratings."
            )
    return found


def _refuse_strays(titles: list[str], body: list[Row], ratings: list[Cells]) -> None:
    uses = Counter(each for row in ratings for each in row if each is not None)
    strays = stray_texts(uses)
    for row, cells in zip(body, ratings, strict=True):
        if len(cells) > 2 < len(body) and all(
            isinstance(each, str) and uses[each] == 1 for each in cells
        ):
            raise InputError(f"Line {row.line} looks like a second header. Remove it.")
        for title, each in zip(titles, cells, strict=True) if strays else ():
            if each in strays:
                raise InputError(f"Line {row.line}, column {title!r}: {each!r:.40} {STRAY}")


def _pivoted(body: list[Row], rater: int, item: int, answer: int) -> list[Cells]:
    given: dict[str, dict[str, Label | None]] = {}
    items: dict[str, None] = {}
    for row in body:
        who, what = name_key(row.cell(rater)), name_key(row.cell(item))
        if not (who and what):
            raise InputError(f"Line {row.line} lacks its rater or its item.")
        if what in (own := given.setdefault(who, {})):
            raise InputError(f"Line {row.line}: this rater has rated {row.cell(item)!r} before.")
        own[what], items[what] = label(row.cell(answer)), None
    if not 0 < len(items) * len(given) <= MAX_CELLS:
        raise InputError(f"Raters × items must be from 1 to {MAX_CELLS:,}.")
    return [list(map(own.get, items)) for own in given.values()]
