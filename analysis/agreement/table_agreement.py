"""`agreement`: κ and α with intervals, for any table of ratings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.agreement.batched import COEFFICIENTS, among_raters
from analysis.agreement.coefficients import agreement_of_counts, band
from analysis.agreement.ratings import NO_ANSWER, Ratings
from analysis.agreement.resampling import INTERVALS, Estimate, Resampling
from analysis.arrays import Ints
from generator.errors import InputError, listed
from generator.files.tables import BLANKS, name_key

MAX_CELLS = 20_000_000
MAX_CATEGORIES = 500
MAX_ITEMS_BY_CATEGORIES = 1_000_000
NEEDS_ORDER = "text labels need their order to be given"

NAMES = {
    "kappa": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha, nominal",
    "alpha_ordinal": "Krippendorff's alpha, ordinal",
}

STRAY = "is text among numbers. If it marks a blank, clear it; if it is a rating, give the order."

Label = float | str


@dataclass(frozen=True)
class TableAgreement:
    """Each coefficient with the limits of its 95% interval. What is undefined is None."""

    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    alpha: float | None
    alpha_low: float | None
    alpha_high: float | None
    alpha_ordinal: float | None
    alpha_ordinal_low: float | None
    alpha_ordinal_high: float | None
    undefined_because: dict[str, str]
    """By coefficient, where it or its interval is undefined."""
    raters: int
    items: int
    """Like `raters`, those with a rating."""
    categories: tuple[Label, ...]
    interval: str

    def __str__(self) -> str:
        labels = (f"{each:g}" if isinstance(each, float) else each for each in self.categories)
        lines = [f"Categories: {listed(labels, 20)}", ""]
        for key, name in NAMES.items():
            value, low, high = (getattr(self, key + end) for end in ("", "_low", "_high"))
            reason = self.undefined_because.get(key, "")
            interval = f"({reason})" if low is None else f"[{low:.4f}, {high:.4f}]"
            text = (
                f"undefined: {reason}" if value is None else f"{value:.4f} {interval} {band(value)}"
            )
            lines.append(f"{name:<31}{text}")
        lines = [*lines, "", f"Brackets are 95% intervals, resampling {INTERVALS[self.interval]}."]
        return "\n".join(lines)


def agreement(
    ratings: Any,
    interval: str = "both",
    order: Sequence[object] | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> TableAgreement:
    """Fleiss' κ, and Krippendorff's nominal and ordinal α, of a table with a row per rater.

    Ratings are numbers or text; None, NaN, "", "." and "NA" are blanks. `order` lists text labels
    from the lowest up, for ordinal α. `interval` resamples "both" items and raters, or "items".
    """
    resampling = Resampling(interval, resamples, seed)
    labels, places = _distinct(ratings)
    categories = _categories(labels, order)
    codes: dict[Label | None, int] = {label: code for code, label in enumerate(categories, 1)}
    table = np.array([codes.get(label, NO_ANSWER) for label in labels], dtype=np.intp)[places]
    if (size := table.shape[1] * len(categories)) > MAX_ITEMS_BY_CATEGORIES:
        raise InputError(
            f"Items × categories is {size:,}; the limit is {MAX_ITEMS_BY_CATEGORIES:,}."
        )
    _refuse_names(table, categories)
    used = np.bincount(table.ravel(), minlength=len(categories) + 1)[1:].tolist()
    if order is None and (strays := stray_texts(dict(zip(categories, used, strict=True)))):
        raise InputError(f"{min(strays)!r} {STRAY}")

    coded = Ratings.of_table(table, max(1, len(categories)))
    draws = [
        among_raters(each.counts, each.squares, each.items) for each in resampling.batches(coded)
    ]
    found = agreement_of_counts(
        coded.counts, np.concatenate([np.empty((0, 3)), *draws]), resampling
    )
    estimates = dict(zip(COEFFICIENTS, found.estimates, strict=True))
    if (
        found.alpha.value is not None
        and order is None
        and any(isinstance(c, str) for c in categories)
    ):
        estimates["alpha_ordinal"] = Estimate(None, reason=NEEDS_ORDER)
    numbers: dict[str, Any] = {}
    for name, each in estimates.items():
        numbers |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
    return TableAgreement(
        **numbers,
        undefined_because={name: each.reason for name, each in estimates.items() if each.reason},
        raters=coded.raters,
        items=coded.items,
        categories=tuple(categories),
        interval=interval,
    )


def label_of(cell: object) -> Label | None:
    """2, 2.0 and "2" are one label, and so are "Yes" and "yes "."""
    if (text := name_key(str(cell))) in BLANKS or cell is None or text == ".":
        return None
    try:
        number = float(cell if isinstance(cell, bool) else text.replace(",", "."))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def stray_texts(uses: Mapping[Label, int]) -> set[str]:
    """Among numbers, a little text such as "-" is no category. "4 or more" is one."""
    texts = {each for each in uses if isinstance(each, str) and not each[0].isdigit()}
    return texts if 2 * sum(uses[each] for each in texts) <= sum(uses.values()) else set()


def _distinct(ratings: Any) -> tuple[list[Label | None], Ints]:
    """The labels of the distinct cells, and each cell's place among them."""
    try:
        cells = np.asanyarray(ratings, dtype=object if isinstance(ratings, list | tuple) else None)
    except ValueError:
        cells = np.empty(0)
    if cells.ndim != 2:
        raise InputError("Give a row for each rater, all equally long, with None for a blank.")
    if cells.size > MAX_CELLS:
        raise InputError(f"The table has {cells.size:,} cells; the limit is {MAX_CELLS:,}.")
    if cells.dtype.kind in "biuf" and not np.ma.is_masked(cells):
        distinct = np.unique(cells)
        _check_count(len(distinct) - 1)
        return list(map(label_of, distinct.tolist())), np.searchsorted(distinct, cells)
    seen: dict[object, int] = {}
    try:
        places = [seen.setdefault(cell, len(seen)) for cell in cells.ravel().tolist()]
    except TypeError:
        raise InputError("Each rating must be one number or one label.") from None
    return list(map(label_of, seen)), np.array(places, dtype=np.intp).reshape(cells.shape)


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


def _refuse_names(table: Ints, categories: list[Label]) -> None:
    """A column of raters' names would pass for an item on which no one agrees."""
    once = np.bincount(table.ravel(), minlength=len(categories) + 1) == 1
    once &= [False, *(isinstance(label, str) for label in categories)]
    if len(table) > 2 and len(names := np.flatnonzero(once[table].all(axis=0))):
        raise InputError(
            f"Column {names[0] + 1} has another text in every row, like names. Leave it out."
        )
