"""The rows below a table's header, column by column."""

import sys
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed
from generator.files.cells import is_missing
from generator.files.header import Header
from generator.files.numbers import are_numbers, decimal_mark, number_in, parse_numbers, shown_mark
from generator.files.tables import Block, Row, Table, lines_spanned

# So many rows at the top and at the bottom are kept whole, since they may be summaries.
EDGE_ROWS = 8
SAMPLE_CELLS = 200

Values = NDArray[np.float64]


class Body:
    """Rows count from 0. Only the columns that are asked for are held in memory."""

    def __init__(self, table: Table, header: Header) -> None:
        self.table, self.header = table, header
        self.lines = array("l")
        self.edges: dict[int, Row] = {}
        self.uneven: dict[int, int] = {}
        """The number of cells, by line, where it is not the header's."""
        self.notes: list[str] = []
        self._cells: dict[int, list[str]] = {}
        self._numbers: dict[int, Values] = {}
        self._marks: dict[int, str] = {}
        top = min(row.line for row in header.rows)
        if above := [row.line for row in table.opening if row.line < top]:
            self.notes.append(f"Left out above the header: line {listed(above)}.")
        if header.below:
            lines = listed(row.line for row in header.below)
            self.notes.append(f"Left out as units or further titles: line {lines}.")

    def blocks(self) -> Iterator[Block]:
        """Yields the rows, all of the header's width. Only a lone column keeps its empty rows."""
        width, last = self.header.width, max(self.header.rows, key=lambda row: row.line)
        expected = last.line and last.line + lines_spanned(last.cells)
        for block in self.table.blocks():
            lines, records = block.lines, block.records
            if width == 1 and self.table.separator == ",":  # those commas are inside the numbers
                records = [[",".join(record) if any(record) else ""] for record in records]
            regular = set(map(len, records)) == {width} and lines[0] > last.line
            if not (regular and all(map(str.strip, map(itemgetter(0), records)))):
                filled = {
                    line: record if len(record) == width else self._fitted(record, width, line)
                    for line, record in zip(lines, records, strict=True)
                    # Pasted text may end with the backticks of a code block.
                    if line > last.line and "".join(record).strip().strip("`")
                }
                lines, records = list(filled), list(filled.values())
            if not lines:
                continue
            span = range(min(expected or lines[0], lines[0]), lines[-1] + 1)
            if width == 1 and len(span) > len(lines):
                filled = dict(zip(lines, records, strict=True))
                lines, records = span, [filled.get(line) or [""] for line in span]
            expected = lines[-1] + lines_spanned(records[-1])
            yield Block(lines, records)

    def load(self, columns: Iterable[int], most_rows: int = sys.maxsize) -> None:
        """Reads these columns in one pass."""
        found: dict[int, list[str]] = {at: [] for at in columns if at not in self._cells}
        if not found:
            return
        self.lines, first, last = array("l"), list[list[str]](), list[list[str]]()
        for block in self.blocks():
            distinct: dict[str, str] = {}  # equal cells then share their memory
            for at, cells in found.items():
                some = list(map(str.strip, map(itemgetter(at), block.records)))
                cells += map(distinct.setdefault, some, some)
            self.lines.fromlist(list(block.lines))
            if len(self.lines) > most_rows:
                raise InputError(f"The table has more than {most_rows:,} rows, the limit.")
            first += block.records[: EDGE_ROWS - len(first)]
            last = (last + block.records[-EDGE_ROWS:])[-EDGE_ROWS:]
        for at, record in [*enumerate(first), *enumerate(last, len(self.lines) - len(last))]:
            self.edges[at] = Row(self.lines[at], list(map(str.strip, record)))
        self._cells |= found

    def cells(self, column: int) -> list[str]:
        if column not in self._cells:
            self.load([column])
        return self._cells[column]

    def numbers(self, column: int) -> Values:
        """Returns a number for each row: NaN where it is missing, infinity where it is none."""
        if column not in self._numbers:
            self._numbers[column] = np.array(self.parse(self.cells(column), column))
        return self._numbers[column]

    def parse(self, cells: Sequence[str], column: int) -> list[float]:
        """Parses cells with the decimal mark that they, or else the whole table, show."""
        separator = self.table.separator if self.header.width > 1 else ""
        title = f"Column {self.header.title(column)!r}"
        try:
            mark, note = decimal_mark(cells, separator, lambda: self._shown_marks(cells))
        except InputError as error:
            raise InputError(f"{title}: {error}") from None
        self._marks[column] = note and f"{title}: {note}"
        return parse_numbers(cells, mark)

    def notes_on(self, columns: Iterable[int]) -> list[str]:
        return [*self.notes, *filter(None, map(self._marks.get, columns))]

    @cached_property
    def numeric(self) -> dict[int, list[str]]:
        """The columns that hold numbers, each with its first filled cells, however late."""
        samples: dict[int, list[str]] = {at: [] for at in range(self.header.width)}
        for block in self.blocks():
            if not (short := [at for at, cells in samples.items() if len(cells) < SAMPLE_CELLS]):
                break
            for at in short:
                cells = filter(None, map(str.strip, map(itemgetter(at), block.records)))
                samples[at] += islice(filterfalse(is_missing, cells), SAMPLE_CELLS)
        return {at: cells for at, cells in samples.items() if are_numbers(cells)}

    def place(self, row: int, column: int) -> str:
        return f"Line {self.lines[row]}, column {self.header.title(column)[:80]!r}"

    def refuse_short_rows(self, least: int, except_for: Collection[int] = ()) -> None:
        """A lost separator would move the cells after it into the wrong columns."""
        for line, count in self.uneven.items():
            if count < least and line not in except_for:
                raise self._uneven_row(line, count)

    def _shown_marks(self, cells: Sequence[str]) -> set[str]:
        marks = set(map(shown_mark, self.numeric.values())) - {""}
        # A workbook's true numbers come with a point, whatever is typed into its text cells.
        may_be_true = not self.table.separator and all(
            number_in(cell, ".") is None or not ("," in cell or ("." in cell and cell[-1] == "0"))
            for cell in cells
        )
        return {"."} if may_be_true else marks

    def _fitted(self, record: list[str], width: int, line: int) -> list[str]:
        if "".join(record[width:]).strip():
            raise self._uneven_row(line, len(record))
        self.uneven[line] = len(record)
        return (record + [""] * width)[:width]

    def _uneven_row(self, line: int, count: int) -> InputError:
        return InputError(
            f"Line {line} has {count} cells, and the header has {self.header.width}. "
            "Give it one cell for each column."
        )
