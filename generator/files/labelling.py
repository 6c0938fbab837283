"""The one writer of a user's own table, with columns of labels added."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.files.body import Body
from generator.files.cells import is_missing, name_key
from generator.files.numbers import is_number
from generator.files.tables import BLOCK_ROWS, LINE_END, csv_reader, text_lines
from generator.files.writing import safe_value

PLAIN_NUMBER = r"(?:\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?)?"


class Labels(NamedTuple):
    """A column to add. The labels count from 1, and other rows of the body get a blank."""

    title: str
    rows: NDArray[np.intp]
    labels: NDArray[np.intp]


def labelled_table(body: Body, added: Sequence[Labels], tabs: bool = False) -> Iterator[bytes]:
    """Yields the table from its header down, with these columns at its right."""
    table, header = body.table, [row for row in body.header.rows if row.line]
    separator = table.separator or ","
    if table.separator and body.header.width == 1:
        separator = ";" if b"," in table.utf8 else ","
    line_end = LINE_END.search(next(text_lines(table.utf8), ""))
    is_copy = table.separator and (separator == "\t" or not tabs)
    separator = "\t" if tabs else separator
    if is_copy:
        parts = _copied_rows(body, [*(row.line for row in header), *body.lines], separator)
    else:
        records = chain([[row.cells for row in header]], (each.records for each in body.blocks()))
        parts = ([_written(record, separator) for record in some] for some in records)

    encode = codecs.getincrementalencoder(table.encoding)().encode
    yield encode("\ufeff" if table.has_bom else "")
    endings = [*_added_cells(body, added, separator), repeat(line_end[0] if line_end else "\n")]
    for part in parts:
        yield encode("".join(map("".join, zip(part, *endings, strict=False))))


def _added_cells(body: Body, added: Sequence[Labels], separator: str) -> Iterator[Iterator[str]]:
    """Yields each new column's cells from the header down, with the separator before each."""
    header_rows = sum(bool(row.line) for row in body.header.rows)
    taken = set(map(name_key, body.header.row.cells))
    for title, rows, labels in added:
        titles = chain([title], (f"{title}_{number}" for number in count(2)))
        taken.add(name_key(free := next(each for each in titles if name_key(each) not in taken)))
        names = ["", *map(str, range(1, labels.max() + 1)), _written([free], separator)]
        chosen = np.zeros(header_rows + len(body.lines), dtype=np.intp)
        chosen[0] = len(names) - 1 if header_rows else 0
        chosen[rows + header_rows] = labels
        yield map([separator + name for name in names].__getitem__, chosen.tolist())


def _copied_rows(body: Body, lines: list[int], separator: str) -> Iterator[Iterable[str]]:
    """Yields the rows on these lines as the user wrote them, in blocks and without line ends."""
    width, own_separator = body.header.width, body.table.separator
    source = islice(text_lines(body.table.utf8), lines[0] - 1, None)
    # This finds every cell that a spreadsheet might run, and few others.
    end = rf"[{separator}\r\n]"
    risky = re.compile(
        rf'[=@+-](?<!\w.)(?!(?<=[+-])(?:(?<!".){PLAIN_NUMBER}{end}|{PLAIN_NUMBER}"{end}))'
    )
    for at in range(0, len(lines), BLOCK_ROWS):
        some, following = lines[at : at + BLOCK_ROWS], lines[at + BLOCK_ROWS : at + BLOCK_ROWS + 1]
        written = list(islice(source, following[0] - some[0] if following else None))
        is_even = len(written) == len(some) and body.uneven.keys().isdisjoint(some)
        if is_even and not risky.search("".join(written)):
            yield map(str.rstrip, written, repeat("\r\n"))
            continue
        reader, texts, start = csv_reader(written, own_separator), {}, 0
        for record in reader:
            text = "".join(written[start : reader.line_num])
            cells = [own_separator.join(record)] if width == 1 else record[:width]
            cells += [""] * (missing := width - len(cells))
            has_formula = risky.search(text) and list(map(_safe_cell, cells)) != cells
            if has_formula or len(record) > width > 1:
                text, missing = _written(cells, separator), 0
            texts[some[0] + start] = text.rstrip("\r\n") + separator * missing
            start = reader.line_num
        yield map(texts.__getitem__, some)


def _written(cells: list[str], separator: str) -> str:
    # With its usual line end, the csv module quotes either kind of line break.
    csv.writer(text := io.StringIO(), delimiter=separator).writerow([*map(_safe_cell, cells), ""])
    return text.getvalue().removesuffix(f"{separator}\r\n")


def _safe_cell(cell: str) -> str:
    """Returns the cell so that no spreadsheet runs it. A negative number or a dash is harmless."""
    text = cell.strip()
    is_harmless = safe_value(text) == text or is_number(text) or is_missing(text) or text == "+"
    return cell if is_harmless else safe_value(text)
