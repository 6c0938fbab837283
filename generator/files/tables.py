"""A user's table as rows of text, from separated text, an archive or a workbook."""

import csv
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, count, islice, pairwise
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from generator.errors import InputError
from generator.files.disk import UserFile, check_size
from generator.files.workbooks import XLS, read_sheet

MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 300
# In a tie the earlier one wins, since commas also occur inside numbers.
SEPARATORS = "\t;,|"
# A table starts within this many rows of the top.
OPENING_ROWS = 50
BLOCK_ROWS = 500
LINE_END = re.compile(r"\r\n?|\n")
ZIP = b"PK\x03\x04"
# UTF-32's mark starts like UTF-16's, so it comes first.
MARKED_ENCODINGS = ["utf-32le", "utf-32be", "utf-8", "utf-16le", "utf-16be"]


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Block:
    """Neighbouring rows, untrimmed and perhaps empty. Long tables are much faster read so."""

    lines: Sequence[int]
    records: list[list[str]]


@dataclass(frozen=True)
class Table:
    """All rows of a file. It is read anew on each pass, since its cells would take more memory."""

    blocks: Callable[[], Iterator[Block]]
    note: str = ""
    """Says which sheet or encoding was read, where the user may want another."""
    separator: str = ""
    """It is empty for a workbook, which has none of the following either."""
    utf8: bytes = b""
    encoding: str = "utf-8"
    has_bom: bool = False

    @cached_property
    def opening(self) -> list[Row]:
        """The first rows that hold anything, with trimmed cells."""
        return list(islice(_rows(self.blocks()), OPENING_ROWS))


def read_table(file: UserFile, encoding: str | None = None, sheet: str | None = None) -> Table:
    if not file.content.startswith((ZIP, XLS)):
        return _text_table(file, encoding)
    try:
        if file.content.startswith(ZIP) and (only := _only_table_in_archive(file)):
            return _text_table(only, encoding)
        records, note = read_sheet(file, sheet)
    except (
        BadZipFile,
        CalamineError,
        ParseError,
        KeyError,
        RuntimeError,
        EOFError,
        zlib.error,
    ) as e:
        raise InputError(
            f"{file.name} is not a readable workbook, nor an archive of one table ({e}). "
            "Save the table alone, as CSV or XLSX."
        ) from None
    return Table(lambda: _sheet_blocks(records()), note)


def text_lines(utf8: bytes) -> Iterator[str]:
    # StringIO would take four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")


def csv_reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def lines_spanned(cells: list[str]) -> int:
    return 1 + len(LINE_END.findall(" ".join(cells)))


def _text_table(file: UserFile, named: str | None) -> Table:
    text, encoding = file.decoded(named)
    utf8 = text.encode(errors="replace")
    separator = max(
        SEPARATORS, key=partial(_fit, utf8[:1_000_000].decode(errors="ignore").encode())
    )
    is_guessed = not (named or encoding.startswith("utf"))
    note = (
        f"Read as {encoding}. If letters look wrong, name the encoding (--encoding)."
        if is_guessed
        else ""
    )
    # A name such as "utf-16" leaves the order of the bytes open, and the mark settles it.
    marked = [name for name in MARKED_ENCODINGS if file.content.startswith("\ufeff".encode(name))]
    encoding = marked[0] if marked else encoding
    blocks = partial(_text_blocks, utf8, separator)
    return Table(blocks, note, separator, utf8, encoding, has_bom=bool(marked))


def _rows(blocks: Iterator[Block]) -> Iterator[Row]:
    for block in blocks:
        for line, record in zip(block.lines, block.records, strict=True):
            if any(cells := list(map(str.strip, record))):
                yield Row(line, cells)


def _text_blocks(utf8: bytes, separator: str, size: int = BLOCK_ROWS) -> Iterator[Block]:
    reader = csv_reader(text_lines(utf8), separator)
    while True:
        start, problem = reader.line_num + 1, None
        records: list[list[str]] = []
        try:
            records.extend(islice(reader, size))
        except csv.Error as error:
            problem = error
        starts: Sequence[int] = range(start, reader.line_num + 2)
        if problem or len(starts) != len(records) + 1:
            starts = list(accumulate(map(lines_spanned, records), initial=start))
        if records:
            yield Block(starts[:-1], records)
        if problem:
            raise InputError(f"Line {starts[-1]}: {problem}. Check that its quotes come in pairs.")
        if not records:
            return


def _fit(top: bytes, separator: str) -> tuple[int, int, bool]:
    """Counts the neighbouring rows that both have the separator, and have it equally often."""
    counts: list[int] = []
    with suppress(InputError):
        for row in islice(_rows(_text_blocks(top, separator, OPENING_ROWS)), OPENING_ROWS):
            counts.append(len(row.cells) - 1)
    pairs = [above == below for above, below in pairwise(counts) if above and below]
    return len(pairs), sum(pairs), any(counts)


def _only_table_in_archive(file: UserFile) -> UserFile | None:
    """Unpacks a table as Google Forms and Qualtrics deliver it. A workbook is an archive too."""
    archive = ZipFile(io.BytesIO(file.content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(f"{file.name} unpacks to over {MAX_UNPACKED_MEGABYTES} MB, the limit.")
    match archive.infolist():
        case [only] if only.filename.lower().endswith((".csv", ".tsv")):
            check_size(only.filename, only.file_size, MAX_MEGABYTES)
            return UserFile(only.filename, archive.read(only))
    return None


def _sheet_blocks(records: Iterator[list[str]]) -> Iterator[Block]:
    for line in count(1, BLOCK_ROWS):
        if not (some := list(islice(records, BLOCK_ROWS))):
            return
        yield Block(range(line, line + len(some)), some)
