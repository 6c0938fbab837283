"""`agreement`: κ, α and AC1 with intervals, for any table of ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.agreement.batched import COEFFICIENTS
from analysis.agreement.coefficients import alpha_band, among_people, band
from analysis.agreement.labels import Label, coded_ratings
from analysis.agreement.least_evidence import LEAST_VOTES, NEEDS_ITEMS, NEEDS_SAMPLES
from analysis.agreement.resampling import Estimate, Resampling
from generator.errors import listed

NEEDS_ORDER = "text labels need their order to be given"

NAMES = {
    "kappa": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha, nominal",
    "alpha_ordinal": "Krippendorff's alpha, ordinal",
    "raw_agreement": "Raw agreement",
    "ac1": "Gwet's AC1",
}
WORDS = {"kappa": band, "alpha": alpha_band, "alpha_ordinal": alpha_band}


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
    raw_agreement: float | None
    """The share of pairs of raters who agree on an item, averaged over the items."""
    raw_agreement_low: float | None
    raw_agreement_high: float | None
    ac1: float | None
    ac1_low: float | None
    ac1_high: float | None
    undefined_because: dict[str, str]
    """The reason for each coefficient whose value or interval is undefined."""
    notes: list[str]
    """Sentences that keep the figures from being misread."""
    raters: int
    items: int
    """Only raters and items that have a rating are counted."""
    categories: tuple[Label, ...]
    interval: str

    def __str__(self) -> str:
        labels = (f"{each:g}" if isinstance(each, float) else each for each in self.categories)
        lines = [f"Categories: {listed(labels, 20)}", ""]
        lines += [f"{name:<31}{self._text(key)}" for key, name in NAMES.items()]
        if self.raw_agreement_low is not None:
            has_both = self.interval == "both" and self.raters >= LEAST_VOTES
            lines += [
                f"\nBrackets are 95% intervals, over items {'and raters' if has_both else 'only'}.",
                "Words follow Landis and Koch for kappa, and Krippendorff for alpha "
                "(tentative from 0.667, reliable from 0.800).",
            ]
        return "\n".join([*lines, *self.notes])

    def _text(self, key: str) -> str:
        value, low, high = (getattr(self, key + end) for end in ("", "_low", "_high"))
        if value is None:
            return f"undefined: {self.undefined_because[key]}"
        if low is None:
            return f"{value:.4f} ({self.undefined_because[key]})"
        word = WORDS[key](Estimate(value, low, high)) if key in WORDS else ""
        return f"{value:.4f} [{low:.4f}, {high:.4f}] {word}".rstrip()


def agreement(
    ratings: Any,
    interval: str = "both",
    order: Sequence[object] | None = None,
    resamples: int = 1000,
    seed: int = 0,
    *,
    long: bool = False,
) -> TableAgreement:
    """Return Fleiss' κ, Krippendorff's α, raw agreement and Gwet's AC1 of a table of ratings.

    The table has a row per rater, or if `long`, a row (rater, item, rating) per rating.
    Ratings are numbers or text; None, NaN, "", "." and "NA" are blanks. `order` lists text labels
    from the lowest up, for ordinal α. `interval` allows for "both" other items and other raters,
    or for other "items" only, by a bootstrap with so many `resamples` from this `seed`.
    """
    resampling = Resampling(interval, resamples, seed)
    coded, categories = coded_ratings(ratings, order, long)
    found = among_people(coded, resampling)
    estimates = {name: getattr(found, name) for name in COEFFICIENTS}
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
        undefined_because={
            name: each.reason.replace(NEEDS_SAMPLES, NEEDS_ITEMS)
            for name, each in estimates.items()
            if each.reason
        },
        notes=list(found.notes),
        raters=coded.raters,
        items=coded.items,
        categories=tuple(categories),
        interval=interval,
    )
