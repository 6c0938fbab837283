"""From a jackknife to the limits of intervals, which lie along a new last axis."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.agreement.batched import NEGLIGIBLE, unlike_by_chance
from analysis.agreement.jackknife import Jackknife
from analysis.arrays import Floats

TAIL = 0.025


def coefficient_limits(
    values: Floats, jackknife: Jackknife, margins: Floats, votes: ArrayLike, tail: float = TAIL
) -> Floats:
    """Return the limits of COEFFICIENTS, or of the first of them, on the last axis of `values`.

    `margins` counts the ratings in each category, and `votes` is how many an item's score
    rests on.
    """
    chance, used = np.maximum(unlike_by_chance(margins), NEGLIGIBLE), values.shape[-1]
    # Each coefficient is 1, less the share of differing pairs over its scale. Ordinal α has no
    # such share, and is given one that spans −1 to 1.
    ones, of_ac1 = np.ones_like(chance), 1 - chance / max(1, margins.shape[-1] - 1)
    scale = np.stack([chance, chance, ones / 2, ones, of_ac1][:used], -1)
    share = np.clip((1 - values) * scale, 0, 1)
    spread = np.maximum(share * (1 - share), 0.5 / jackknife.ratings.samples)
    low, high = wilson(share, (jackknife.margin(tail) * scale) ** 2 / spread)

    # On a hard sample many raters do no better than chance or a coin, and two always differ.
    hardest = 1 - (1 - np.maximum(chance, 0.5)) * (1 - 1 / np.maximum(1, np.subtract(votes, 1)))
    worst = 1 - hardest[..., None] / np.stack([chance, chance, chance, ones, of_ac1][:used], -1)
    limits = with_unseen(values, 1 - high / scale, 1 - low / scale, worst, jackknife, tail)
    return np.maximum(limits, np.minimum(values, -1)[..., None])


def difference_limits(values: Floats, jackknife: Jackknife, tail: float = TAIL) -> Floats:
    low, high = skewed(values, jackknife, tail)
    return with_unseen(values, low, high, np.full_like(values, -1), jackknife, tail).clip(-2, 2)


def skewed(values: Floats, jackknife: Jackknife, tail: float) -> tuple[Floats, Floats]:
    # Two similar methods part on a few samples, often all one way. The interval then reaches
    # further that way, but is never cut short on the other side, which would separate them.
    margin, shift = jackknife.margin(tail), jackknife.lopsided(tail)
    return values - margin + np.minimum(shift, 0), values + margin + np.maximum(shift, 0)


def unseen_share(jackknife: Jackknife, tail: float) -> float:
    """Return the share of samples that may be of a kind which the study missed: 3 in n, at 95%."""
    return min(1, -math.log(2 * tail) / jackknife.ratings.samples)


def tail_of_each(comparisons: int) -> float:
    """Return the tail at which so many intervals hold all at once, after Bonferroni."""
    return TAIL / max(1, comparisons)


@cache
def tail_of_each_pair(methods: int, samples: int) -> float:
    """Return the tail at which the intervals of all pairs hold at once, after Tukey."""
    if methods < 3:
        return TAIL
    # Imported here, since `agreement` has no use for it, and it takes half a second.
    from scipy.stats import studentized_range

    widest = studentized_range.ppf(1 - 2 * TAIL, methods, samples - 1)
    return float(special.stdtr(samples - 1, -widest / math.sqrt(2)))


def wilson(share: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """Return Wilson's limits, where `weight` is t² over the effective number of trials."""
    half = np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return (share + weight / 2 - half) / (1 + weight), (share + weight / 2 + half) / (1 + weight)


def with_unseen(
    values: Floats, low: Floats, high: Floats, worst: Floats, jackknife: Jackknife, tail: float
) -> Floats:
    """Return limits that also allow for a kind of sample that the study happened to miss.

    By the rule of three, 3 in n may be of such a kind, and score anything from `worst` to 1.
    No variance shows that, so without it full agreement would have an interval of no width.
    """
    unseen = unseen_share(jackknife, tail)
    low = np.minimum(low, values - unseen * np.maximum(values - worst, 0))
    return np.stack([low, np.maximum(high, values + unseen * np.maximum(1 - values, 0))], -1)
