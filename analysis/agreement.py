"""Fleiss' kappa and Krippendorff's alpha, from count tables of shape (items, categories)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]

NO_ANSWER = 0
# Landis and Koch 1977: each band with its upper limit. Below zero is "poor".
BANDS = {"slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8, "almost perfect": 1.0}


@dataclass(frozen=True)
class Agreement:
    items: int
    """How many items have two or more ratings."""
    kappa: float | None
    alpha: float | None
    reason: str = ""
    """Why a coefficient is None."""


def count_table(ratings: Ints, categories: int) -> Ints:
    """Count ratings of shape (raters, items), each 1 … categories or NO_ANSWER."""
    return np.stack([(ratings == rating).sum(axis=0) for rating in range(1, categories + 1)], 1)


def majority(counts: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Each item's commonest rating (the smaller in a tie, or NO_ANSWER), and whether it tied."""
    most = counts.max(axis=1)
    tied = (most > 0) & ((counts == most[:, None]).sum(axis=1) > 1)
    return np.where(most > 0, counts.argmax(axis=1) + 1, NO_ANSWER), tied


def agreement_of_counts(counts: Ints) -> Agreement:
    """Nominal κ and α. With unequal numbers of raters, κ is Gwet's form."""
    # A second to import, which the exports of plain answers need not pay.
    import krippendorff
    from statsmodels.stats.inter_rater import fleiss_kappa

    # Floats, because krippendorff overflows on narrow integers.
    rated = counts[counts.any(axis=1)].astype(np.float64)
    paired = rated[rated.sum(axis=1) > 1]
    if len(rated) == 0:
        return Agreement(0, None, None, "there are no answers")
    if len(paired) == 0:
        return Agreement(0, None, None, "no item has two answers to compare")
    if np.count_nonzero(rated.sum(axis=0)) == 1:
        return Agreement(len(paired), None, None, "every answer is the same")
    kappa = float(fleiss_kappa(rated)) if np.ptp(rated.sum(axis=1)) == 0 else _gwet(rated, paired)
    if np.count_nonzero(paired.sum(axis=0)) == 1:
        return Agreement(len(paired), kappa, None, "every answer that can be paired is the same")
    alpha = krippendorff.alpha(value_counts=paired, level_of_measurement="nominal")
    return Agreement(len(paired), kappa, float(alpha))


def _gwet(rated: NDArray[np.float64], paired: NDArray[np.float64]) -> float:
    raters = paired.sum(axis=1)
    observed = np.mean((paired * (paired - 1)).sum(axis=1) / (raters * (raters - 1)))
    shares = (rated / rated.sum(axis=1, keepdims=True)).mean(axis=0)
    chance = shares @ shares
    return float((observed - chance) / (1 - chance))


def band(coefficient: float | None) -> str:
    if coefficient is None:
        return "undefined"
    rounded = round(coefficient, 9)  # so that rounding error does not cross a limit
    return "poor" if rounded < 0 else next(name for name, top in BANDS.items() if rounded <= top)
