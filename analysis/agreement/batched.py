"""κ, nominal α and ordinal α of many tables at once, along a new last axis. NaN is undefined.

With unit weights they equal statsmodels' and `krippendorff`'s.
"""

import numpy as np

from analysis.arrays import Floats

COEFFICIENTS = ("kappa", "alpha", "alpha_ordinal")


def ratio(above: Floats, below: Floats) -> Floats:
    out = np.full(np.broadcast_shapes(np.shape(above), np.shape(below)), np.nan)
    np.divide(above, below, out=out, where=below > 1e-12)
    return out


def among_raters(counts: Floats, squares: Floats, items: Floats) -> Floats:
    """`counts` sums the raters' weights, in shape (…, items, categories), and `squares` their
    squares; `items` weighs the items. A rater drawn twice is never paired with their own copy.
    """
    size = counts.sum(axis=-1)
    pairs = size**2 - squares.sum(axis=-1)
    paired = np.where(pairs > 0, items / np.maximum(pairs, 1), 0)
    differing = size**2 - _dot(counts, counts)

    answered = np.where(size > 0, items, 0)
    shares = _over_items(answered / np.maximum(size, 1), counts)
    kappa = 1 - ratio(ratio(_dot(paired, differing), _dot(paired, pairs)), _chance_of_two(shares))

    weight = paired * size  # 1 / (raters − 1) with unit weights
    margins = _over_items(weight * size, counts) - _over_items(weight, squares)
    apart = _spread(counts, _ranks(margins)[..., None, :])
    return np.stack([kappa, *_alphas(_dot(weight, differing), _dot(weight, apart), margins)], -1)


def between_two(confusion: Floats) -> Floats:
    """From shape (…, categories, categories): how often each pair of ratings met."""
    margins = confusion.sum(axis=-1) + confusion.sum(axis=-2)
    differing = 2 * (confusion.sum(axis=(-1, -2)) - np.trace(confusion, axis1=-1, axis2=-2))
    ranks = _ranks(margins)
    apart = 2 * (confusion * (ranks[..., :, None] - ranks[..., None, :]) ** 2).sum(axis=(-1, -2))
    kappa = nominal_of_two(differing / 2, margins)[..., 0]
    return np.stack([kappa, *_alphas(differing, apart, margins)], -1)


def nominal_of_two(differing: Floats, margins: Floats) -> Floats:
    """κ and α alone, from the items on which two raters differ and their pooled ratings."""
    total = np.einsum("...c->...", margins)
    unlike = ratio(2 * differing * total, total**2 - _dot(margins, margins))
    return np.stack([1 - unlike, 1 - unlike * (total - 1) / np.maximum(total, 1)], -1)


def _alphas(differing: Floats, apart: Floats, margins: Floats) -> tuple[Floats, Floats]:
    total = margins.sum(axis=-1)
    varied = np.where(np.count_nonzero(margins > 1e-9, axis=-1) > 1, total - 1, np.nan)
    nominal = ratio(differing * varied, total**2 - _dot(margins, margins))
    return 1 - nominal, 1 - ratio(apart * varied, _spread(margins, _ranks(margins)))


def _chance_of_two(counts: Floats) -> Floats:
    """That two ratings drawn from these differ."""
    return 1 - ratio(_dot(counts, counts), counts.sum(axis=-1) ** 2)


def _ranks(margins: Floats) -> Floats:
    """Krippendorff's ordinal distance is the squared difference of these mid-ranks."""
    return np.cumsum(margins, axis=-1) - margins / 2


def _spread(counts: Floats, ranks: Floats) -> Floats:
    """The squared differences in rank, summed over all ordered pairs of ratings."""
    size: Floats = counts.sum(axis=-1)
    return 2 * (size * _dot(counts, ranks**2) - _dot(counts, ranks) ** 2)


# einsum, unlike BLAS, sums in the same order on any number of threads.
def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...c,...c->...", first, second))


def _over_items(weights: Floats, table: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...ic->...c", weights, table))
