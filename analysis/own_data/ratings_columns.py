"""Telling a wide table's columns of names and remarks from its columns of ratings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import prod

from generator.errors import InputError
from generator.files.body import Body
from generator.files.cells import missing_among, squashed, usual_spellings
from generator.files.header import Header, is_sequence
from generator.files.numbers import is_number, number_in
from generator.files.titles import NAMES, REMARKS, ROWS_NAMES, SUMMARY


def has_title_of_names(header: Header, column: int) -> bool:
    title = squashed(header.row.cell(column))
    return bool(NAMES.fullmatch(title) or REMARKS.fullmatch(title)) or not (title or column)


def columns_without_ratings(
    body: Body, data: range, titled: set[int], order: Sequence[str] | None
) -> set[int]:
    """Returns the columns with such a title, or whose entries occur in no other column."""
    header, found = body.header, set(titled)
    columns = [body.cells(at)[data.start : data.stop] for at in range(header.width)]
    key = usual_spellings(Counter(chain(*map(set, columns))))
    key |= {cell: repr(number_in(cell)) for cell in key if is_number(cell)}
    blanks = missing_among(key)
    distinct = [{key[cell] for cell in set(cells) - blanks} for cells in columns]
    spread = Counter(chain(*distinct))
    rated = [entries for at, entries in enumerate(distinct) if entries and at not in titled]
    numeric = sum(any(each[0].isdigit() for each in entries) for entries in rated)
    sharing = sum(any(spread[each] > 1 for each in entries) for entries in rated)
    kinds = Counter(map(_kind, header.row.cells))
    # In a long table of any language, nearly every pair of rater and item comes up exactly once.
    pairs, possible = set(zip(*columns[:2], strict=True)), prod(map(len, distinct[:2]))
    is_long = header.width > 2 and 8 < len(data) == len(pairs) >= 0.75 * possible
    is_long = is_long and all(1 < len(each) < len(data) / 2 for each in distinct[:2])
    for at, (entries, cells) in enumerate(zip(distinct, columns, strict=True)):
        title, filled = header.row.cell(at), sum(map(bool, cells))
        if (is_long or ROWS_NAMES.fullmatch(squashed(title))) and 2 * len(entries) <= filled > 0:
            raise InputError(
                f"Column {title!r} names the same in several rows. If the table has a row for "
                "each rating, name its columns with --long RATER ITEM RATING."
            )
        if at in titled or not (entries or title):
            found.add(at)
            continue
        own = {each for each in entries if spread[each] == 1}
        is_text = not any(map(is_number, entries))
        is_apart = header.width > 1 and len(own) > 2 - is_text and 2 * len(own) > len(entries)
        # Raters may all agree on a rare label, but then its title is like those of other items.
        is_foreign = is_text and own == entries and bool(own) and kinds[_kind(title)] == 1
        is_foreign = is_foreign and order is None
        is_names = is_apart and (at == 0 or (is_foreign and len(own) == len(cells) > 2))
        has_digits = any(each[0].isdigit() for each in own)
        if is_names or (is_foreign and 2 * numeric > len(rated) and not has_digits):
            found.add(at)
        elif (
            is_apart
            or SUMMARY.fullmatch(title)
            or (at == 0 and len(cells) > 2 and is_sequence(cells))
            or (is_foreign and sharing == len(rated) - 1 > 1)
        ):
            raise InputError(
                f"Column {title!r} does not look like ratings. Name every column that holds none "
                "with --ignore, or give --ignore alone if all hold ratings."
            )
    return found


def _kind(title: str) -> str:
    """Returns the title without its number or letter, so that Q1 and Q2 are of one kind."""
    return re.sub(r"\d+|(?<![^\W\d_])[^\W\d_]$", "#", title)
