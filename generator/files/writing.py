"""Writing CSV in which users' text stays text."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from typing import TextIO

TEXTUAL = (str, bool)


def write_rows(output: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(output, lineterminator="\n").writerows(
        [safe_value(cell) if isinstance(cell, TEXTUAL) else cell for cell in row] for row in rows
    )


@lru_cache(maxsize=4096)
def safe_value(value: str | bool) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    # A spreadsheet would run such text as a formula.
    return "'" + value if value.startswith(("=", "+", "-", "@")) else value
