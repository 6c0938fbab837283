"""A user's table, written back with a state in each row."""

import csv
import re
from itertools import chain, count
from operator import add
from typing import TextIO

import numpy as np

from analysis.own_data.quantified_column import QuantifiedColumn
from generator.files.columns import body, is_number
from generator.files.tables import LINE_END, name_key
from generator.files.writing import safe_value

# In cells joined by NUL, the start of one that a spreadsheet might run. Plain numbers pass.
RISKY = re.compile(r"\0(?:[=@\s]|[+-](?!\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?\0))")


def write_states(result: QuantifiedColumn, output: TextIO, tabs: bool = False) -> None:
    """States count from 1, and a skipped cell gets none. Lines above the header are left out."""
    column, header = result.column, result.column.header
    usual = ";" if column.decimal_comma or result.table.separator == ";" else ","
    separator = "\t" if tabs else usual
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    if header.line:
        writer.writerow([*map(_safe_cell, header.cells), _free_title(header.cells)])

    numbers = np.zeros(len(column.filled), dtype=np.intp)
    numbers[np.frombuffer(column.filled, bool)] = (
        np.digitize(result.values, result.states.breaks) + 1
    )
    labels = ["", *map(str, range(1, result.states.k + 1))]
    endings = [f"{separator}{label}\n" for label in labels]
    done = 0
    for block in body(result.table, header):
        states = numbers[done : (done := done + len(block.records))].tolist()
        cells = "\0".join(chain([""], *block.records, [""]))
        if RISKY.search(cells) or any(mark in cells for mark in f'{separator}"\r\n'):
            rows = zip(block.records, states, strict=True)
            writer.writerows([*map(_safe_cell, record), labels[state]] for record, state in rows)
        else:  # nothing to quote or escape, and joining is several times as fast
            lines = map(separator.join, block.records)
            output.write("".join(map(add, lines, map(endings.__getitem__, states))))


def _safe_cell(cell: str) -> str:
    """Text stays text, and a negative number stays a number."""
    # The csv module would leave a lone carriage return unquoted.
    cell = LINE_END.sub("\n", cell.strip()) if "\r" in cell else cell.strip()
    safe = safe_value(cell)
    return cell if safe != cell and is_number(cell) else safe


def _free_title(titles: list[str]) -> str:
    taken = set(map(name_key, titles))
    names = chain(["state"], (f"state_{number}" for number in count(2)))
    return next(name for name in names if name not in taken)
