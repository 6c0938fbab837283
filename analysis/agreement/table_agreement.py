"""`agreement`: κ and α with intervals, for any table of ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.agreement.batched import COEFFICIENTS, among_raters
from analysis.agreement.coefficients import agreement_of_counts, band
from analysis.agreement.labels import Label, coded_ratings
from analysis.agreement.resampling import INTERVALS, Estimate, Resampling
from generator.errors import listed

NEEDS_ORDER = "text labels need their order to be given"

NAMES = {
    "kappa": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha, nominal",
    "alpha_ordinal": "Krippendorff's alpha, ordinal",
}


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
    """The reason for each coefficient whose value or interval is undefined."""
    raters: int
    items: int
    """Only raters and items that have a rating are counted."""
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
    *,
    long: bool = False,
) -> TableAgreement:
    """Return Fleiss' κ, and Krippendorff's nominal and ordinal α, of a table of ratings.

    The table has a row per rater, or if `long`, a row (rater, item, rating) per rating.
    Ratings are numbers or text; None, NaN, "", "." and "NA" are blanks. `order` lists text labels
    from the lowest up, for ordinal α. `interval` resamples "both" items and raters, or "items".
    """
    resampling = Resampling(interval, resamples, seed)
    coded, categories = coded_ratings(ratings, order, long)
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
