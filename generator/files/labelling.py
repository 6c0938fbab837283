"""The one writer of a user's own table, with a column of labels added."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, repeat
from operator import add

import numpy as np
from numpy.typing import NDArray

from generator.files.body import Body
from generator.files.cells import is_missing, name_key
from generator.files.numbers import is_number
from generator.files.tables import LINE_END, Block, lines_spanned, text_lines
from generator.files.writing import safe_value

# In cells joined by NUL, the start of one that a spreadsheet might run. Plain numbers pass.
RISKY = re.compile(r"\0(?:[=@\s]|[+-](?!(?:\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?)?\0))")


def labelled_table(
    body: Body, title: str, rows: NDArray[np.intp], labels: NDArray[np.intp], tabs: bool = False
) -> Iterator[bytes]:
    """Yields the table from its header down, with these rows' labels. The labels count from 1."""
    numbers = np.zeros(len(body.lines), dtype=np.intp)
    numbers[rows] = labels
    names = ["", *map(str, range(1, labels.max() + 1))]
    header, writer = body.header, _RowWriter(body, tabs)
    taken = set(map(name_key, header.row.cells))
    titles = chain([title], (f"{title}_{number}" for number in count(2)))
    title = next(each for each in titles if each not in taken)

    encode = codecs.getincrementalencoder(body.table.encoding)().encode
    yield encode("\ufeff" if body.table.has_bom else "")
    for row in header.rows if header.row.line else ():
        label = title if row is header.row else ""
        yield encode(writer.text(Block([row.line], [row.cells]), [label]))
    done = 0
    for block in body.blocks():
        own = numbers[done : (done := done + len(block.records))].tolist()
        yield encode(writer.text(block, list(map(names.__getitem__, own))))


class _RowWriter:
    """Copies each row as it was written, and writes it anew only where that cannot be done."""

    def __init__(self, body: Body, tabs: bool) -> None:
        table, self.body = body.table, body
        self.source, self.next_line = text_lines(table.utf8), 1
        self.separator = table.separator or ","
        if table.separator and body.header.width == 1:
            self.separator = ";" if b"," in table.utf8 else ","
        self.can_copy = bool(table.separator) and not (tabs and self.separator != "\t")
        self.separator = "\t" if tabs else self.separator
        ending = LINE_END.search(next(text_lines(table.utf8), ""))
        self.ending = ending[0] if ending else "\n"

    def text(self, block: Block, labels: Sequence[str]) -> str:
        first, stop = self.next_line, block.lines[-1] + lines_spanned(block.records[-1])
        written, self.next_line = list(islice(self.source, stop - first)), stop
        endings = {label: f"{self.separator}{label}{self.ending}" for label in set(labels)}
        is_plain = self.can_copy and not RISKY.search("\0".join(chain([""], *block.records, [""])))
        uneven = self.body.uneven
        if is_plain and len(written) == len(labels) and not any(map(uneven.get, block.lines)):
            copies = map(str.rstrip, written, repeat("\r\n"))
            return "".join(map(add, copies, map(endings.__getitem__, labels)))
        text = []
        for line, record, label in zip(block.lines, block.records, labels, strict=True):
            safe = record if is_plain else list(map(_safe_cell, record))
            if self.can_copy and safe == record and uneven.get(line, 0) <= len(record):
                own = written[line - first : line - first + lines_spanned(record)]
                padding = self.separator * (len(record) - uneven.get(line, len(record)))
                text.append("".join(own).rstrip("\r\n") + padding + endings[label])
            else:
                # With this ending, the csv module quotes either kind of line break.
                csv.writer(row := io.StringIO(), delimiter=self.separator).writerow([*safe, label])
                text.append(row.getvalue().removesuffix("\r\n") + self.ending)
        return "".join(text)


def _safe_cell(cell: str) -> str:
    """Returns the cell so that no spreadsheet runs it. A negative number or a dash is harmless."""
    text = cell.strip()
    is_harmless = safe_value(text) == text or is_number(text) or is_missing(text) or text == "+"
    return cell if is_harmless else safe_value(text)
