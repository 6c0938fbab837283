"""Reading answers collected elsewhere: a row per respondent, a column per item."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from generator.errors import InputError, listed
from generator.tables import OPENING_ROWS, Row, read_rows
from survey.bulk import Ratings, check_size
from survey.models import HIGHEST_OPTION, LABEL, OPTIONS, SIMULATED_PREFIX
from survey.study_file import name_key

BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "<na>"}
SUMMARY = re.compile(r"(totals?|sum|mean|average|median|mode|majority)(\W+\w+)?\W*", re.IGNORECASE)
# "1 (or none)" is also written "1 or none", and "4 or more" as "4+".
SPELLINGS = {str(value): value for value in OPTIONS} | {f"{HIGHEST_OPTION}+": HIGHEST_OPTION}
SPELLINGS |= {re.sub(r"[()]", "", label): value for value, label in OPTIONS.items()}


@dataclass(frozen=True)
class RatingsFile:
    rows: list[Ratings]
    ignored_columns: list[str]
    lines_without_answers: list[int]
    labels: set[str]
    """The respondents' labels, where the file is one of modesurvey's own exports."""
    simulated: bool


def read_ratings(path: Path, names: Sequence[str], encoding: str | None = None) -> RatingsFile:
    """Each row has the items in the order of `names`, with None for a blank."""
    rows = read_rows(path, encoding)
    header = _find_header(rows, names)
    columns = _match_columns(header, names)
    ratings, without_answers = [], []
    labels: set[str] = set()
    last = header
    for row in rows:
        answers = _read_row(row, header, columns)
        if any(answers):
            ratings.append(answers)
            labels.update(filter(LABEL.fullmatch, row.cells[: min(columns)]))
            last = row
            check_size(len(ratings), len(names))
        else:
            without_answers.append(row.line)
    if not ratings:
        raise InputError(f"{path.name} has no answers below its header on line {header.line}.")
    if summary := next(filter(SUMMARY.fullmatch, last.cells[: min(columns)]), None):
        raise InputError(
            f"Line {last.line} looks like a summary ({summary!r}). "
            "Remove the row, or clear that cell if it is a person's."
        )
    simulated = sum(label.startswith(SIMULATED_PREFIX) for label in labels)
    if 0 < simulated < len(ratings):
        raise InputError(f"{path.name} mixes simulated respondents with others. Keep one kind.")
    used = set(columns)
    ignored = [cell for index, cell in enumerate(header.cells) if cell and index not in used]
    return RatingsFile(ratings, ignored, without_answers, labels, simulated > 0)


def _find_header(rows: Iterator[Row], names: Sequence[str]) -> Row:
    fewest_missing, nearest = list(names), None
    for row in islice(rows, OPENING_ROWS):
        present = set(map(name_key, row.cells))
        missing = [name for name in names if name_key(name) not in present]
        if not missing:
            return row
        if len(missing) < len(fewest_missing):
            fewest_missing, nearest = missing, row
    if nearest is None or len(fewest_missing) == len(names) - 1 > 1:
        raise InputError(
            f"No header row names the study's items ({listed(names)}). "
            "The table needs a column for each item and a row for each respondent."
        )
    raise InputError(
        f"The header on line {nearest.line} has no column for: {listed(fewest_missing)}. "
        "Correct the names, or add an empty column for an item that was not asked."
    )


def _match_columns(header: Row, names: Sequence[str]) -> list[int]:
    places: dict[str, list[int]] = {}
    for index, cell in enumerate(header.cells):
        places.setdefault(name_key(cell), []).append(index)
    for name in names:
        if len(found := places[name_key(name)]) > 1:
            raise InputError(
                f"Columns {listed(index + 1 for index in found)} on line {header.line} are all "
                f"called {name!r}. Keep one."
            )
    return [places[name_key(name)][0] for name in names]


def _read_row(row: Row, header: Row, columns: list[int]) -> Ratings:
    width = len(row.cells)
    answers = []
    for column in columns:
        cell = row.cells[column] if column < width else ""
        try:
            answers.append(_answer(cell))
        except KeyError:
            raise InputError(
                f"Line {row.line}, column {header.cells[column]!r}: {cell[:40]!r} is not an "
                f"answer. Use {listed(map(repr, OPTIONS.values()))}, the bare number, or a blank."
            ) from None
    # A lost or stray separator moves answers to the wrong items.
    if any(answers) and (width <= max(columns) or any(row.cells[len(header.cells) :])):
        raise InputError(
            f"Line {row.line} has {width} cells and the header has {len(header.cells)}, "
            "so its answers cannot be matched to items. Give it one cell for each column."
        )
    return tuple(answers)


@lru_cache(maxsize=256)
def _answer(cell: str) -> int | None:
    spelling = name_key(re.sub(r"[()]", "", cell))
    if spelling in BLANKS:
        return None
    with suppress(ValueError):
        spelling = f"{float(spelling.replace(',', '.')):.17g}"
    return SPELLINGS[spelling]
