"""Reading a table of ratings, wide or long, as numbers or labels."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from analysis.agreement.labels import MAX_CELLS, STRAY, Label, stray_texts
from analysis.own_data.ratings_columns import columns_without_ratings, has_title_of_names
from generator.errors import InputError, listed
from generator.files.body import Body
from generator.files.cells import MISSING_CODES, missing_among, name_key, usual_spellings
from generator.files.header import Header, find_header, is_sequence
from generator.files.long_tables import pivot
from generator.files.numbers import is_number
from generator.files.summaries import find_summaries
from generator.files.tables import Row, Table
from generator.files.titles import LONG_TITLES, long_columns

# These may stand for "no answer" as well as for a category, such as "other".
DOUBTFUL_CODES = {-9, -77, -88, -98, 77, 88, 98, 99, 999, 9999}

Cells = list[Label | None]


@dataclass(frozen=True)
class RatingsFile:
    rows: Sequence[Sequence[Label | None]]
    """A row for each rater or, if `is_long`, a row (rater, item, rating) for each rating."""
    notes: list[str]
    is_long: bool = False


def read_ratings(
    table: Table,
    has_header: bool | None = None,
    ignore: Sequence[str] | None = None,
    long: Sequence[str] | None = None,
    order: Sequence[str] | None = None,
) -> RatingsFile:
    """Returns the ratings. `ignore` names all other columns; what is None is worked out."""
    body = Body(table, header := _header(table, has_header, long))
    parts = long_columns(header.row)
    if long:
        return _read_long(body, list(map(header.find, long)), order)
    if all(len(parts.get(part, ())) == 1 for part in LONG_TITLES):
        return _read_long(body, [parts[part][0] for part in LONG_TITLES], order)

    columns, first = range(header.width), header.row.line or table.opening[0].line
    body.notes.append(
        f"Line {first} is {'the header' if header.row.line else 'data, not a header'}."
    )
    body.load(columns, MAX_CELLS // header.width)
    ignored = set(map(header.find, ignore or ()))
    titled = {at for at in columns if has_title_of_names(header, at)} if ignore is None else set()
    data = find_summaries(body, [at for at in columns if at not in ignored | titled] or columns)
    if ignore is None:
        ignored = columns_without_ratings(body, data, titled, order)
    if ignored:
        body.notes.append(f"Not read as ratings: {listed(map(header.title, sorted(ignored)))}.")
    if not data or not (kept := [at for at in columns if at not in ignored]):
        raise InputError("The table has no ratings.")
    remarks = {line for line, count in body.uneven.items() if count <= kept[0]}
    body.refuse_short_rows(max(at + 1 for at in columns if header.row.cell(at)), remarks)
    ratings = list(zip(*_labels(body, kept, data, order), strict=True))
    _refuse_second_header(body, ratings, data)
    return RatingsFile(ratings, body.notes_on(kept))


def _header(table: Table, exists: bool | None, long: Sequence[str] | None) -> Header:
    key = cache(name_key)
    # Unlike a title or a name, a label comes up in several rows.
    uses = Counter(each for row in table.opening for each in set(map(key, row.cells)) if each)

    def recognise(row: Row) -> float:
        return bool(long) and set(map(key, long or ())) <= set(map(key, row.cells))

    header = find_header(
        table.opening, lambda c: is_number(c) or uses[key(c)] > 1, recognise, exists
    )
    first = table.opening[0]
    numbers = first.cells[not is_number(first.cells[0]) :]
    if exists is None and not header.row.line and len(numbers) > 2 and is_sequence(numbers):
        raise InputError(
            f"Line {first.line} may number the columns or hold ratings. "
            "Say which with --header or --no-header."
        )
    return header


def _read_long(body: Body, columns: list[int], order: Sequence[str] | None) -> RatingsFile:
    who, what, rating = columns
    body.load(columns, MAX_CELLS // len(columns))
    data = find_summaries(body, [rating])
    labels = dict(zip(data, *_labels(body, [rating], data, order), strict=True))
    people = pivot(body, who, what, (row for row in data if labels[row] is not None))
    if not people:
        raise InputError("The table has no ratings.")
    items = {item: at for at, item in enumerate(dict.fromkeys(chain(*people)))}
    rows = [
        (at, items[each], labels[row]) for at, own in enumerate(people) for each, row in own.items()
    ]
    return RatingsFile(rows, body.notes_on([rating]), is_long=True)


def _labels(
    body: Body, columns: list[int], data: range, order: Sequence[str] | None
) -> list[Cells]:
    """Returns the label in each cell of these columns. All share one scale and decimal mark."""
    cells = [body.cells(at)[data.start : data.stop] for at in columns]
    uses = Counter(chain(*cells))
    numbers = zip(uses, body.parse(list(uses), columns[0]), strict=True)
    spelling = usual_spellings(uses)
    label: dict[str, Label | None] = {c: n if math.isfinite(n) else spelling[c] for c, n in numbers}
    ordered = set(map(name_key, order or ()))
    blanks = missing_among(uses) | _missing_codes(label.items(), ask=order is None)
    blanks = {cell for cell in blanks if name_key(cell) not in ordered}
    label |= dict.fromkeys(blanks)
    if marks := sorted(filter(None, blanks)):
        body.notes.append(f"Read as missing: {listed(map(repr, marks))}.")
    by_label = Counter[Label]()
    for cell, count in uses.items():
        if (each := label[cell]) is not None:
            by_label[each] += count
    strays = stray_texts(by_label) if order is None else set()
    for at, column in zip(columns, cells, strict=True) if strays else ():
        for row, cell in zip(data, column, strict=True):
            if label[cell] in strays:
                raise InputError(f"{body.place(row, at)}: {cell!r:.40} {STRAY}")
    return [list(map(label.__getitem__, column)) for column in cells]


def _missing_codes(labels: Iterable[tuple[str, Label | None]], ask: bool) -> set[str]:
    """Returns the cells, such as -99, that lie far off the scale and stand for no answer."""
    numbers = {cell: each for cell, each in labels if isinstance(each, float)}
    scale = set(numbers.values()) - DOUBTFUL_CODES - set(MISSING_CODES)
    low, high = min(scale, default=0), max(scale, default=0)
    far = {cell: n for cell, n in numbers.items() if n < 4 * min(low, -1) or n > 4 * max(high, 1)}
    if ask and (doubtful := [cell for cell, number in far.items() if number in DOUBTFUL_CODES]):
        raise InputError(
            f"{doubtful[0]} lies far from the other ratings. If it marks a blank, clear it; "
            "if it is a rating, give the order."
        )
    return {cell for cell, number in far.items() if number in MISSING_CODES}


def _refuse_second_header(
    body: Body, ratings: Sequence[Sequence[Label | None]], data: range
) -> None:
    if len(ratings) > 2 < len(ratings[0]):
        uses = Counter(chain(*ratings))
        for row, cells in zip(data, ratings, strict=True):
            if all(isinstance(each, str) and uses[each] == 1 for each in cells):
                raise InputError(f"Line {body.lines[row]} looks like a second header. Remove it.")
