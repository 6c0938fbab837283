"""A method's agreement with the majority over its settings, such as SC+'s threshold."""

from dataclasses import dataclass

import numpy as np

from analysis.agreement.batched import between_two
from analysis.agreement.comparison import Comparison
from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.agreement.ratings import Ratings, commonest, one_hot
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats, Ints

THRESHOLDS = np.arange(101) / 100


@dataclass(frozen=True)
class Tuning:
    curve: list[Estimate]
    """κ at each setting."""
    best: int | None
    """The index of the setting that fits all items best, if the evidence allows a verdict."""
    cross_validated: Estimate


def tune(ratings: Ratings, picks: Ints, resampling: Resampling) -> Tuning:
    """Return κ at each setting, and κ when each sample gets the best setting of the others.

    `picks` has shape (settings, items).
    """
    voted = ratings.with_votes(LEAST_VOTES)
    categories, ids = voted.categories, voted.item_ids
    answers = one_hot(commonest(voted.counts), categories)
    picked = one_hot(np.minimum(picks[:, ids], categories), categories)
    met = np.einsum("ia,tip->tap", answers, picked)
    held_out = picks[0].copy()
    for sample in range(voted.samples):
        own = voted.sample == sample
        best = _best(met - np.einsum("ia,tip->tap", answers[own], picked[:, own]))
        held_out[ids[own]] = picks[best, ids[own]]

    distinct, place = np.unique([*picks, held_out], axis=0, return_inverse=True)
    found = Comparison(ratings, distinct, resampling)
    *curve, cross_validated = (found.with_majority[index].kappa for index in place.ravel())
    if found.missing:
        return Tuning(curve, None, Estimate(None, reason=found.missing))
    return Tuning(curve, _best(met), cross_validated)


def _best(confusions: Floats) -> int:
    """Return the index of the setting with the highest κ, or the middle one of several."""
    kappas = between_two(confusions)[:, 0]
    kappas = np.nan_to_num(kappas, nan=1)  # undefined only where every rating is the same
    best = np.flatnonzero(kappas >= kappas.max() - 1e-12)
    return int(best[len(best) // 2])
