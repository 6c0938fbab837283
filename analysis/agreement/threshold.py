"""SC+'s agreement with the majority over its threshold, and what tuning that is worth."""

from dataclasses import dataclass

import numpy as np

from analysis.agreement.batched import between_two
from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings, majority, one_hot
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Floats, Ints

THRESHOLDS = np.arange(101) / 100


@dataclass(frozen=True)
class Tuning:
    curve: list[Estimate]
    """κ at each of THRESHOLDS."""
    best: int | None
    """The index of the threshold that fits all items best."""
    cross_validated: Estimate


def tune(ratings: Ratings, picks: Ints, folds: Ints, resampling: Resampling) -> Tuning:
    """Return κ at each threshold, and κ when each fold gets the best threshold of the others.

    `picks` has shape (thresholds, items). Items with the same number in `folds` form a fold.
    """
    categories, ids = ratings.categories, ratings.item_ids
    answers = one_hot(majority(ratings.counts), categories)
    picked = one_hot(np.minimum(picks[:, ids], categories), categories)
    met = np.einsum("ia,tip->tap", answers, picked)
    held_out = picks[0].copy()
    for fold in np.unique(folds[ids]):
        own = folds[ids] == fold
        best = _best(met - np.einsum("ia,tip->tap", answers[own], picked[:, own]))
        held_out[ids[own]] = picks[len(THRESHOLDS) // 2 if best is None else best, ids[own]]

    distinct, place = np.unique([*picks, held_out], axis=0, return_inverse=True)
    found = Comparison(ratings, distinct, resampling).with_majority
    *curve, cross_validated = (found[index].kappa for index in place.ravel())
    if len(np.unique(folds[ids])) == 1:
        cross_validated = Estimate(None, reason="one sample leaves none to tune on")
    return Tuning(curve, _best(met), cross_validated)


def _best(confusions: Floats) -> int | None:
    """Return the index of the threshold with the highest κ, or the middle one of several."""
    kappas = between_two(confusions)[:, 0]
    if not confusions.any():
        return None
    kappas = np.nan_to_num(kappas, nan=1)  # undefined only where every rating is the same
    best = np.flatnonzero(kappas >= kappas.max() - 1e-12)
    return int(best[len(best) // 2])
