"""Whether raters are less sure of the items on which they disagree."""

import math

import numpy as np
from scipy import special

from analysis.agreement.batched import ratio
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.agreement.limits import TAIL
from analysis.agreement.ratings import NO_ANSWER, Ratings
from analysis.agreement.resampling import Estimate
from analysis.arrays import Floats, Ints, Numbers

NEEDS_BOTH = f"an item needs {LEAST_VOTES} answers with a confidence"
NO_SPREAD = "the items do not differ in {}"
NEARLY_ONE = 1 - 1e-9
ROUNDING = 1e-10


def joint(answer: Ints, confidence: Ints, levels: int) -> Ints:
    """Return one rating for both, so that a jackknife leaves them out together."""
    has_both = (answer != NO_ANSWER) & (confidence != NO_ANSWER)
    return np.where(has_both, (answer - 1) * levels + confidence, NO_ANSWER)


def disagreement_and_confidence(counts: Numbers, levels: int) -> tuple[Floats, Floats]:
    """Return each item's share of pairs that differ and mean confidence, from `joint` counts."""
    table = counts.reshape(len(counts), counts.shape[1] // levels, levels).astype(np.float64)
    answers, votes = table.sum(axis=2), table.sum(axis=(1, 2))
    agreeing = ratio((answers * (answers - 1)).sum(axis=1), votes * (votes - 1))
    return 1 - agreeing, ratio(table.sum(axis=1) @ np.arange(1.0, levels + 1), votes)


def correlation(ratings: Ratings, levels: int, other_raters: bool = True) -> Estimate:
    """Return Pearson's r between the two, over the items of `joint` ratings with enough votes."""
    if not (ratings := ratings.with_votes(LEAST_VOTES)).items:
        return Estimate(None, reason=NEEDS_BOTH)
    figures = disagreement_and_confidence(ratings.counts, levels)
    for name, each in zip(("agreement", "confidence"), figures, strict=True):
        if np.ptp(each) < ROUNDING:
            return Estimate(None, reason=NO_SPREAD.format(name))

    def terms(counts: Floats, items: Ints) -> Floats:
        x, y = disagreement_and_confidence(counts, levels)
        return np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y])

    value = float(np.corrcoef(*figures)[0, 1])
    margin = Jackknife.of(ratings, terms, _fishers_z, other_raters).margin(TAIL).item()
    # A few samples can lie on a line by chance, and then no sample's loss moves r.
    margin = max(margin, -special.ndtri(TAIL) / math.sqrt(max(1, ratings.samples - 3)))
    z = math.atanh(np.clip(value, -NEARLY_ONE, NEARLY_ONE))
    low, high = np.tanh([z - margin, z + margin])
    return Estimate.of(value, np.array([min(low, value), max(high, value)]), ratings.samples)


def _fishers_z(sums: Floats) -> Floats:
    """Without any spread it is 0, so an r that rests on one sample gets a wide interval."""
    _, x, y, xx, yy, xy = ratio(sums, sums[:, :1]).T
    spreads = np.array([xx - x * x, yy - y * y])
    scale = np.sqrt(np.where(spreads > ROUNDING, spreads, 0).prod(axis=0))
    r = np.nan_to_num(ratio(xy - x * y, scale))
    return np.asarray(np.arctanh(r.clip(-NEARLY_ONE, NEARLY_ONE))[:, None])
