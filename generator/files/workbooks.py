"""Reading one sheet of an Excel workbook as rows of text."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from posixpath import join
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from generator.errors import InputError, listed
from generator.files.cells import name_key
from generator.files.disk import UserFile
from generator.files.numbers import are_numbers, is_number

XLS = b"\xd0\xcf\x11\xe0"
LAST_DAY = 2_900_000  # Python's dates end soon after
MAX_SHEET_CELLS = 10_000_000
# Calamine takes 32 bytes for every cell up to the farthest, filled or not.
MAX_MOSTLY_EMPTY_CELLS = 2_000_000
FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>(?!</)"""
)


Records = Callable[[], Iterator[list[str]]]


def read_sheet(file: UserFile, wanted: str | None) -> tuple[Records, str]:
    """Returns the sheet of this name or else the first that is filled, and a note of which."""
    names, load = (_old_workbook if file.content.startswith(XLS) else _workbook)(file)
    chosen = (name for name in names if not wanted or name_key(name) == name_key(wanted))
    sheets = ((name, found) for name in chosen if any(map(any, (found := load(name))())))
    if (first := next(sheets, None)) is None:
        called = f" called {wanted!r}" if wanted else ""
        raise InputError(f"{file.name} has no filled sheet{called}. Its sheets: {listed(names)}.")
    name, records = first
    if not _holds_table(records) and any(_holds_table(other) for _, other in sheets):
        raise InputError(
            f"The first sheet of {file.name}, {name!r}, looks like a cover. "
            f"Name the sheet to read (--sheet), one of: {listed(names, 50)}."
        )
    return records, f"Read the sheet {name!r}, of: {listed(names, 50)}." if len(names) > 1 else ""


def _workbook(file: UserFile) -> tuple[list[str], Callable[[str], Records]]:
    """Returns the names of the visible sheets, and a function that loads one."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))

    def load(name: str) -> Records:
        _refuse_far_cells(ZipFile(io.BytesIO(file.content)), name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.total_height * sheet.total_width > MAX_SHEET_CELLS:
            raise InputError(f"Sheet {name!r} spans over {MAX_SHEET_CELLS:,} cells, the limit.")
        # Errors are kept, because a broken formula must not pass for a blank.
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return lambda: (list(map(_as_text, values)) for values in rows)

    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible], load


def _old_workbook(file: UserFile) -> tuple[list[str], Callable[[str], Records]]:
    """Does the same for XLS. With xlrd, unlike calamine, a far cell takes no memory."""
    try:
        book = xlrd.open_workbook(
            file_contents=file.content, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # a damaged file can raise any kind
        raise RuntimeError(error) from None

    def text(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= float(cell.value) < LAST_DAY:
            return str(xlrd.xldate_as_datetime(float(cell.value), book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(int(cell.value), "#ERROR"))
        return _as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    def load(name: str) -> Records:
        sheet = book.sheet_by_name(name)
        return lambda: (
            [*map(text, row), *[""] * (sheet.ncols - len(row))] if row else []
            for row in sheet.get_rows()
        )

    return [sheet.name for sheet in book.sheets() if not sheet.visibility], load


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    return (
        repr(value).removesuffix(".0") if isinstance(value, float) else str(value).replace("\0", "")
    )


def _holds_table(records: Records) -> bool:
    """Tells whether the sheet starts with a column of numbers, or with a grid of text."""
    rows = list(islice(filter(any, records()), 50))
    columns = zip_longest(*rows, fillvalue="")
    return sum(sum(map(bool, row)) > 2 for row in rows) > 2 or any(
        sum(map(is_number, cells)) > 1 and are_numbers(cells[-3:]) for cells in columns
    )


def _refuse_far_cells(book: ZipFile, sheet: str) -> None:
    """Looks through an XLSX sheet's addresses, before any memory is spent on its empty cells."""
    count, lowest, widest = 0, (b"A", b"1"), (b"A", b"1")
    for piece in _sheet_xml(book, sheet):
        cells = FILLED_CELL.findall(piece)
        count += len(cells)
        lowest = max([lowest, *cells], key=lambda cell: int(cell[1]))
        widest = max([widest, *cells], key=lambda cell: (len(cell[0]), cell[0]))
    width = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(widest[0])))
    if width * int(lowest[1]) > min(MAX_SHEET_CELLS, max(MAX_MOSTLY_EMPTY_CELLS, 50 * count)):
        far = " and ".join(sorted({b"".join(cell).decode() for cell in (lowest, widest)}))
        raise InputError(
            f"Sheet {sheet!r} reaches as far as {far}, which is over the limit. "
            "Clear the cells that lie outside the table, or save the table as CSV."
        )


def _sheet_xml(book: ZipFile, sheet: str) -> Iterator[bytes]:
    """Yields the sheet's XML in pieces that overlap, so that no cell is cut in two."""
    if "xl/workbook.xml" not in book.namelist():
        return
    entries = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    own = [each.attrib for each in entries if each.get("name") == sheet]
    ids = {value for attributes in own for key, value in attributes.items() if key.endswith("}id")}
    for relation in ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels")):
        if relation.get("Id") in ids:
            with book.open(join("xl", relation.get("Target", "")).lstrip("/")) as part:
                last = b""
                while piece := part.read(2**20):
                    yield last[-200:] + piece
                    last = piece
