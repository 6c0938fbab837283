"""The one reader of users' tables."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from generator.errors import InputError
from generator.files import read_text

MAX_MEGABYTES = 100
SEPARATORS = "\t;,|"
# A table starts within this many rows of the top.
OPENING_ROWS = 50


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


def read_rows(path: Path, encoding: str | None = None) -> Iterator[Row]:
    """The rows that hold anything, with trimmed cells. A title above the header is a row too."""
    text = read_text(path, MAX_MEGABYTES, encoding)
    return _rows(text, max(SEPARATORS, key=lambda separator: _fit(text, separator)))


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {start}: {error}. Check that its quotes come in pairs.") from None


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How often the separator occurs in neighbouring rows alike, which titles and prose do not."""
    counts: list[int] = []
    with suppress(InputError):
        for row in islice(_rows(text[:1_000_000], separator), OPENING_ROWS):
            counts.append(len(row.cells) - 1)
    return sum(map(min, counts, counts[1:])), sum(counts)
