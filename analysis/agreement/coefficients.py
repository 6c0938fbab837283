"""The reported coefficients: from statsmodels and `krippendorff`, guarded against their traps."""

from dataclasses import dataclass, replace
from typing import Literal

import krippendorff
import numpy as np

from analysis.agreement.batched import AmongRaters
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import (
    ALL_SAME,
    LEAST_VOTES,
    NO_ANSWERS,
    NO_PAIRS,
    TWO_RATERS,
)
from analysis.agreement.limits import coefficient_limits
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats

# Landis and Koch 1977: each band with its upper limit. Below zero is "poor".
BANDS = {"slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8, "almost perfect": 1.0}
# Krippendorff 2004: each word with its lower limit.
ALPHA_BANDS = {"reliable": 0.8, "tentative": 0.667, "unreliable": -np.inf}
# With so much raw agreement, κ is no better than "fair" only if one answer dominates.
HIGH_RAW_AGREEMENT = 0.8
NEARLY_ALL_ALIKE = (
    "{:.0%} of pairs agree. Kappa and alpha are low because nearly all answers are alike, so that "
    "chance alone would agree almost as often. AC1 is made for this case."
)
# `krippendorff` holds items × categories² numbers, several times over.
MOST_LIBRARY_CELLS = 4_000_000
LEVELS: tuple[Literal["nominal", "ordinal"], ...] = ("nominal", "ordinal")
NOT_GIVEN = Estimate(None)


@dataclass(frozen=True)
class Agreement:
    items: int
    """The number of items with two or more ratings."""
    samples: int
    """The number of different samples that they show."""
    kappa: Estimate
    alpha: Estimate
    alpha_ordinal: Estimate = NOT_GIVEN
    raw_agreement: Estimate = NOT_GIVEN
    ac1: Estimate = NOT_GIVEN
    notes: tuple[str, ...] = ()
    """Sentences that keep the figures from being misread."""

    @classmethod
    def undefined(cls, reason: str) -> "Agreement":
        missing = Estimate(None, reason=reason)
        return cls(0, 0, missing, missing, missing, missing, missing)

    @property
    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        """κ and the two α."""
        return self.kappa, self.alpha, self.alpha_ordinal

    @property
    def reason(self) -> str:
        """The reasons why any value or interval is undefined."""
        estimates = *self.estimates, self.raw_agreement
        return "; ".join(dict.fromkeys(each.reason for each in estimates if each.reason))


def among_people(ratings: Ratings, resampling: Resampling) -> Agreement:
    """Return the agreement of the raters among themselves."""
    # Floats, because krippendorff overflows on narrow integers.
    counts, votes = ratings.counts.astype(np.float64), ratings.counts.sum(axis=1)
    if not (paired := votes > 1).any():
        return Agreement.undefined(NO_PAIRS if ratings.items else NO_ANSWERS)
    raters = AmongRaters(counts)
    jackknife = Jackknife.of(ratings, raters.terms, raters.of_totals, resampling.other_raters)
    samples = len(np.unique(ratings.sample[paired]))
    margins = (counts / votes[:, None]).sum(axis=0)
    limits = coefficient_limits(raters.values, jackknife, margins, votes[paired].mean())
    # So many raters cannot all differ from each other by more than this.
    limits = np.maximum(limits, np.minimum(raters.values, -1 / (votes[paired].min() - 1))[:, None])
    limits = resampling.limits(limits, counts, ratings.sample, raters.of_weights)
    found = agreement_of_counts(counts, samples, raters.values, limits)
    if ratings.raters < LEAST_VOTES and found.raw_agreement.low is not None:
        return replace(found, notes=(*found.notes, TWO_RATERS))
    return found


def agreement_of_counts(counts: Floats, samples: int, own: Floats, limits: Floats) -> Agreement:
    """Return a table's coefficients: the libraries' where those apply, and else our `own`.

    `counts` has shape (items, categories), and some item has two ratings.
    """
    rated, values = counts[:, counts.any(axis=0)], own.copy()
    paired = rated[rated.sum(axis=1) > 1]
    # statsmodels lacks Gwet's form, for unequal numbers of raters.
    if rated.shape[1] > 1 and not np.ptp(rated.sum(axis=1)):
        # It takes a second to import, which the exports of plain answers need not pay.
        from statsmodels.stats.inter_rater import fleiss_kappa

        values[0] = fleiss_kappa(rated)
    if not np.isnan(own[1]) and paired.size * paired.shape[1] <= MOST_LIBRARY_CELLS:
        values[1:3] = [
            krippendorff.alpha(value_counts=paired, level_of_measurement=level) for level in LEVELS
        ]
    reason = ALL_SAME if rated.shape[1] == 1 else "every answer that can be paired is the same"
    kappa, alpha, ordinal, raw, ac1 = (
        Estimate.of(*each, samples, reason) for each in zip(values, limits, strict=True)
    )
    is_masked = values[0] <= BANDS["fair"] and values[3] >= HIGH_RAW_AGREEMENT
    notes = (NEARLY_ALL_ALIKE.format(values[3]),) if is_masked else ()
    return Agreement(len(paired), samples, kappa, alpha, ordinal, raw, ac1, notes)


def band(kappa: Estimate) -> str:
    """Return Landis and Koch's word for κ, or none without the evidence for an interval."""
    if kappa.value is None or kappa.low is None:
        return ""
    rounded = round(kappa.value, 9)  # so that rounding error does not cross a limit
    return "poor" if rounded < 0 else next(name for name, top in BANDS.items() if rounded <= top)


def alpha_band(alpha: Estimate) -> str:
    """Return Krippendorff's word for α, or none without the evidence for an interval."""
    if alpha.value is None or alpha.low is None:
        return ""
    return next(name for name, least in ALPHA_BANDS.items() if round(alpha.value, 3) >= least)
