"""The reported coefficients: from statsmodels and `krippendorff`, guarded against their traps."""

from dataclasses import dataclass
from typing import Literal

import krippendorff
import numpy as np

from analysis.agreement.batched import among_raters
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats, Ints

# Landis and Koch 1977: each band with its upper limit. Below zero is "poor".
BANDS = {"slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8, "almost perfect": 1.0}
# `krippendorff` holds items × categories² numbers, several times over.
MOST_LIBRARY_CELLS = 4_000_000
LEVELS: tuple[Literal["nominal", "ordinal"], ...] = ("nominal", "ordinal")
NO_ANSWERS = "there are no answers"
NO_PAIRS = "no item has two answers to compare"
ALL_SAME = "every answer is the same"


@dataclass(frozen=True)
class Agreement:
    items: int
    """The number of items with two or more ratings."""
    kappa: Estimate
    alpha: Estimate
    alpha_ordinal: Estimate

    @property
    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        return self.kappa, self.alpha, self.alpha_ordinal

    @property
    def reason(self) -> str:
        """The reasons why any value or interval is undefined."""
        return "; ".join(dict.fromkeys(each.reason for each in self.estimates if each.reason))


def agreement_of_counts(
    counts: Ints, draws: Floats, resampling: Resampling, centred: bool = False
) -> Agreement:
    """Return the coefficients of a table of counts, with intervals from their resampled `draws`.

    `counts` has shape (items, categories), and `draws` (resamples, 3). If `centred`, the draws
    are first moved onto the coefficients, as `Resampling.centred` explains.
    """
    # Floats, because krippendorff overflows on narrow integers.
    rated = counts[counts.any(axis=1)][:, counts.any(axis=0)].astype(np.float64)
    paired = rated[rated.sum(axis=1) > 1]
    values: list[float | None] = [None] * 3
    if len(paired) == 0:
        reason = NO_PAIRS if len(rated) else NO_ANSWERS
    elif rated.shape[1] == 1:
        reason = ALL_SAME
    else:
        reason = "every answer that can be paired is the same"
        values = [_kappa(rated), *_alphas(paired)]
    if centred:
        draws = resampling.centred(draws, np.array(values, dtype=np.float64))
    estimates = (
        resampling.estimate(value, draws[:, index], len(paired), reason)
        for index, value in enumerate(values)
    )
    return Agreement(len(paired), *estimates)


def _kappa(rated: Floats) -> float:
    # It takes a second to import, which the exports of plain answers need not pay.
    from statsmodels.stats.inter_rater import fleiss_kappa

    if np.ptp(rated.sum(axis=1)):  # statsmodels lacks Gwet's form, for unequal numbers of raters
        return _own_formula(rated)[0]
    return float(fleiss_kappa(rated))


def _alphas(paired: Floats) -> list[float | None]:
    if np.count_nonzero(paired.sum(axis=0)) == 1:
        return [None, None]
    if paired.size * paired.shape[1] > MOST_LIBRARY_CELLS:
        return [*_own_formula(paired)[1:]]
    return [
        float(krippendorff.alpha(value_counts=paired, level_of_measurement=level))
        for level in LEVELS
    ]


def _own_formula(counts: Floats) -> list[float]:
    return list(map(float, among_raters(counts, counts, np.ones(len(counts)))))


def band(coefficient: float | None) -> str:
    """Return Landis and Koch's word for the coefficient."""
    if coefficient is None:
        return "undefined"
    rounded = round(coefficient, 9)  # so that rounding error does not cross a limit
    return "poor" if rounded < 0 else next(name for name, top in BANDS.items() if rounded <= top)
