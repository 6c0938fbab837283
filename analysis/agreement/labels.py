"""From a user's table of numbers or text labels, wide or long, to `Ratings`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.agreement.ratings import NO_ANSWER, Ratings
from analysis.arrays import Ints
from generator.errors import InputError, listed
from generator.files.cells import BLANKS, name_key
from generator.files.numbers import number_in

MAX_CELLS = 20_000_000
MAX_CATEGORIES = 500
MAX_ITEMS_BY_CATEGORIES = 1_000_000

STRAY = "is text among numbers. If it marks a blank, clear it; if it is a rating, give the order."

Label = float | str


def coded_ratings(
    table: Any, order: Sequence[object] | None, long: bool
) -> tuple[Ratings, list[Label]]:
    """Return the table's ratings as numbers from 1, and the labels that those stand for."""
    cells = _cells(table, long)
    labels, places = _labels(cells[:, 2] if long else cells)
    categories = _categories(labels, order)
    codes: dict[Label | None, int] = {label: code for code, label in enumerate(categories, 1)}
    values = np.array([codes.get(label, NO_ANSWER) for label in labels], dtype=np.intp)[places]
    uses = np.bincount(values.ravel(), minlength=len(categories) + 1)
    if long:
        rater, item = _raters_and_items(cells)
    else:
        _refuse_names(values, uses, categories)
        rater, item = np.nonzero(values)
        values = values[rater, item]
    if (size := (item.max(initial=0) + 1) * len(categories)) > MAX_ITEMS_BY_CATEGORIES:
        raise InputError(
            f"Items × categories is {size:,}; the limit is {MAX_ITEMS_BY_CATEGORIES:,}."
        )
    if order is None and (strays := stray_texts(dict(zip(categories, uses[1:], strict=True)))):
        raise InputError(f"{min(strays)!r} {STRAY}")
    return Ratings.of(rater, item, values, max(1, len(categories))), categories


def label_of(cell: object) -> Label | None:
    """Return the label, or None for a blank. 2, 2.0 and "2" are one, as are "Yes" and "yes "."""
    if (text := name_key(str(cell))) in BLANKS or cell is None or text == ".":
        return None
    number = float(cell) if isinstance(cell, bool) else number_in(text)
    return text if number is None or np.isinf(number) else number


def stray_texts(uses: Mapping[Label, int]) -> set[str]:
    """Return the texts that are too rare among numbers to be categories. "4 or more" is one."""
    texts = {each for each in uses if isinstance(each, str) and not each[0].isdigit()}
    return texts if 2 * sum(uses[each] for each in texts) <= sum(uses.values()) else set()


def _cells(table: Any, long: bool) -> NDArray[Any]:
    if isinstance(table, Iterator):
        table = list(table)
    elif long and hasattr(table, "columns"):
        table = table.astype(object)  # Beside decimal ratings, long ids would be rounded to floats.
    try:
        cells = np.asanyarray(table, dtype=object if isinstance(table, list | tuple) else None)
    except ValueError:
        cells = np.empty(0)
    if long and cells.shape[1:] != (3,):
        raise InputError("Give a row for each rating, with its rater, its item and the rating.")
    if cells.ndim != 2:
        raise InputError(
            "Give a row for each rater, all equally long, with None for a blank. "
            "Or give a row (rater, item, rating) for each rating, with long=True."
        )
    if cells.size > MAX_CELLS:
        raise InputError(f"The table has {cells.size:,} cells; the limit is {MAX_CELLS:,}.")
    return cells


def _labels(cells: NDArray[Any]) -> tuple[list[Label | None], Ints]:
    """Return the labels of the distinct cells, and each cell's place among them."""
    if cells.dtype.kind in "biuf" and not np.ma.is_masked(cells):
        numbers = np.unique(cells)
        _check_count(len(numbers) - 1)
        return list(map(label_of, numbers.tolist())), np.searchsorted(numbers, cells)
    distinct, places = _distinct(cells, "rating")
    return list(map(label_of, distinct)), places


def _distinct(cells: NDArray[Any], kind: str) -> tuple[list[object], Ints]:
    """Return the distinct cells in their order of appearance, and each cell's place among them."""
    seen: dict[object, int] = {}
    try:
        places = [seen.setdefault(cell, len(seen)) for cell in cells.ravel().tolist()]
    except TypeError:
        raise InputError(f"Each {kind} must be one number or one label.") from None
    return list(seen), np.array(places, dtype=np.intp).reshape(cells.shape)


def _raters_and_items(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Return the number of each row's rater and of its item. No pair may occur twice."""
    numbered = []
    for column, kind in enumerate(["rater", "item"]):
        names, places = _distinct(rows[:, column], kind)
        for place, name in enumerate(names):
            if not name.strip() if isinstance(name, str) else label_of(name) is None:
                raise InputError(f"Row {np.argmax(places == place) + 1} lacks its {kind}.")
        numbered.append(places)
    rater, item = numbered
    firsts = np.unique(rater * len(rows) + item, return_index=True)[1]
    if len(repeats := np.delete(np.arange(len(rows)), firsts)):
        who, what, _ = rows[repeats[0]].tolist()
        raise InputError(f"Row {repeats[0] + 1}: {who!r:.40} has rated {what!r:.40} before.")
    return rater, item


def _categories(labels: Iterable[Label | None], order: Sequence[object] | None) -> list[Label]:
    used = {label for label in labels if label is not None}
    _check_count(len(used))
    if order is None:
        return sorted(used, key=lambda label: (isinstance(label, str), label))
    ordered = [label for label in map(label_of, order) if label is not None]
    if isinstance(order, str) or len(set(ordered)) < len(order):
        raise InputError("The order must be a list that names each label once.")
    if missing := used - set(ordered):
        raise InputError(f"The order lacks these labels: {listed(sorted(map(repr, missing)))}.")
    return ordered


def _check_count(categories: int) -> None:
    if categories > MAX_CATEGORIES:
        raise InputError(
            f"There are over {MAX_CATEGORIES} different ratings. These coefficients are for "
            "categories: leave out columns of names or times, and round measurements."
        )


def _refuse_names(table: Ints, uses: Ints, categories: list[Label]) -> None:
    """Refuse a column of raters' names, which would pass for an item on which no one agrees."""
    once = (uses == 1) & [False, *(isinstance(label, str) for label in categories)]
    if len(table) > 2 and len(names := np.flatnonzero(once[table].all(axis=0))):
        raise InputError(
            f"Column {names[0] + 1} has another text in every row, like names. Leave it out."
        )
