"""The one reader of users' tables: separated text, or a sheet of an XLSX workbook."""

import csv
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, islice, pairwise
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from generator.errors import InputError, listed
from generator.files.disk import UserFile, check_size

MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 300
MAX_SHEET_CELLS = 10_000_000
# In a tie the earlier one wins, since commas also occur inside numbers.
SEPARATORS = "\t;,|"
# A table starts within this many rows of the top.
OPENING_ROWS = 50
BLOCK_ROWS = 500
LINE_END = re.compile(r"\r\n?|\n")
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "<na>"}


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
    rows: Iterator[Row]
    """Those that hold anything, with trimmed cells. A title above the header is a row too."""
    separator: str = ""
    note: str = ""
    """Which sheet was read, where there are several."""
    blocks: Callable[[], Iterator[Block]] | None = None
    """Reads the table from its top on every call, whatever has been taken from `rows`."""
    top: str = ""
    """The start of a text file, as it was written."""

    def again(self) -> "Table":
        """With its rows from the top."""
        return replace(self, rows=_rows(self.blocks())) if self.blocks else self


def name_key(text: str) -> str:
    """What two spellings of a name must share to be the same: not case, spacing or a leading '."""
    return " ".join(text.casefold().split()).lstrip("'")


def find_column(reference: str, headers: list[Row]) -> int:
    """The index of the column with this title, or else this number. "#3" is always the third."""
    width, wanted = max(len(row.cells) for row in headers), name_key(reference)
    found = [i for i in range(width) if wanted == f"#{i + 1}"] or [
        i for i in range(width) if any(name_key(row.cell(i)) == wanted for row in headers)
    ]
    if len(found) > 1:
        numbers = listed(f"#{index + 1}" for index in found)
        raise InputError(f"Several columns are called {reference!r}. Name one of {numbers}.")
    found += [index for index in range(width) if wanted == str(index + 1)]
    if not found:
        titles = listed(filter(None, headers[0].cells))
        raise InputError(f"There is no column {reference!r}. Line {headers[0].line} has: {titles}.")
    return found[0]


def read_table(file: UserFile, encoding: str | None = None, sheet: str | None = None) -> Table:
    if not file.content.startswith(b"PK\x03\x04"):
        return _text_table(file, encoding)
    try:
        return _zipped_table(file, encoding, sheet)
    except (BadZipFile, CalamineError, RuntimeError, EOFError, zlib.error) as error:
        raise InputError(
            f"{file.name} is not a readable workbook, nor an archive of one table ({error}). "
            "Save the table alone, as CSV or XLSX."
        ) from None


def _text_table(file: UserFile, encoding: str | None) -> Table:
    text = file.text(encoding)
    top = text[:1_000_000]
    separator = max(SEPARATORS, key=partial(_fit, top.encode(errors="replace")))
    blocks = partial(_text_blocks, text.encode(errors="replace"), separator)
    return Table(_rows(blocks()), separator, blocks=blocks, top=top)


def _rows(blocks: Iterator[Block]) -> Iterator[Row]:
    for block in blocks:
        for line, record in zip(block.lines, block.records, strict=True):
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(line, cells)


def _text_blocks(utf8: bytes, separator: str) -> Iterator[Block]:
    # StringIO would take four bytes for each character.
    text = io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start, problem = reader.line_num + 1, None
        records: list[list[str]] = []
        try:
            records.extend(islice(reader, BLOCK_ROWS))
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


def lines_spanned(cells: list[str]) -> int:
    return 1 + len(LINE_END.findall(" ".join(cells)))


def _fit(top: bytes, separator: str) -> tuple[int, int, bool]:
    """How many neighbouring rows both have the separator, and how many equally often."""
    counts: list[int] = []
    with suppress(InputError):
        for row in islice(_rows(_text_blocks(top, separator)), OPENING_ROWS):
            counts.append(len(row.cells) - 1)
    pairs = [above == below for above, below in pairwise(counts) if above and below]
    return len(pairs), sum(pairs), any(counts)


def _zipped_table(file: UserFile, encoding: str | None, sheet: str | None) -> Table:
    """A workbook, or one table in an archive, as Google Forms and Qualtrics deliver it."""
    archive = ZipFile(io.BytesIO(file.content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(f"{file.name} unpacks to over {MAX_UNPACKED_MEGABYTES} MB, the limit.")
    match archive.infolist():
        case [only] if only.filename.lower().endswith((".csv", ".tsv")):
            check_size(only.filename, only.file_size, MAX_MEGABYTES)
            return _text_table(UserFile(only.filename, archive.read(only)), encoding)
    return _workbook_table(file, sheet)


def _workbook_table(file: UserFile, wanted: str | None) -> Table:
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    chosen = [name for name in names if not wanted or name_key(name) == name_key(wanted)]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in chosen)
    sheet = next((each for each in sheets if each.height), None)
    if sheet is None:
        called = f" called {wanted!r}" if wanted else ""
        raise InputError(f"{file.name} has no filled sheet{called}. Its sheets: {listed(names)}.")
    if sheet.total_height * sheet.total_width > MAX_SHEET_CELLS:
        raise InputError(f"Sheet {sheet.name!r} spans over {MAX_SHEET_CELLS:,} cells, the limit.")
    note = f"Read the sheet {sheet.name!r}, of: {listed(names)}." if len(names) > 1 else ""
    blocks = partial(_sheet_blocks, sheet)
    return Table(_rows(blocks()), note=note, blocks=blocks)


def _sheet_blocks(sheet: CalamineSheet) -> Iterator[Block]:
    # Errors are kept, because a broken formula must not pass for a blank.
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for at in range(0, len(rows), BLOCK_ROWS):
        records = [list(map(_as_text, values)) for values in rows[at : at + BLOCK_ROWS]]
        yield Block(range(at + 1, at + 1 + len(records)), records)


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
