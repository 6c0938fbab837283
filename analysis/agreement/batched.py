"""κ and α for what the libraries cannot do: many weighted tables at once, and unequal raters.

Each function returns κ, nominal α and ordinal α along a new last axis, with NaN where undefined.
The tests hold them equal to statsmodels and `krippendorff`.
"""

import numpy as np

from analysis.arrays import Floats

COEFFICIENTS = ("kappa", "alpha", "alpha_ordinal")
NEGLIGIBLE = 1e-12


def among_raters(counts: Floats, squares: Floats, items: Floats) -> Floats:
    """Return the coefficients of any number of raters. κ is Gwet's form of Fleiss'.

    `counts` sums the raters' weights, in shape (…, items, categories), and `squares` their
    squares; `items` weighs the items. A rater drawn twice is never paired with their own copy.
    """
    size, differing = _unlike_pairs(counts)
    pairs = size**2 - _sum(squares)
    paired = np.where(pairs > 0, items / np.maximum(pairs, 1), 0)
    shares = _over_items(items / np.maximum(size, 1), counts)
    kappa = _kappa(ratio(_dot(paired, differing), _dot(paired, pairs)), *_unlike_pairs(shares))

    weight = paired * size  # 1 / (raters − 1) with unit weights
    margins = _over_items(weight * size, counts) - _over_items(weight, squares)
    nominal = _alpha(_dot(weight, differing), *_unlike_pairs(margins))
    apart = _rank_distances(counts, size, _ranks(margins)[..., None, :])
    return np.stack([kappa, nominal, _ordinal_alpha(_dot(weight, apart), margins)], -1)


def between_two(confusion: Floats) -> Floats:
    """Return the coefficients of two raters, from how often each pair of their ratings met.

    `confusion` has shape (…, categories, categories).
    """
    margins = confusion.sum(axis=-1) + confusion.sum(axis=-2)
    differing = confusion.sum(axis=(-1, -2)) - np.trace(confusion, axis1=-1, axis2=-2)
    ranks = _ranks(margins)
    apart = 2 * (confusion * (ranks[..., :, None] - ranks[..., None, :]) ** 2).sum(axis=(-1, -2))
    ordinal = _ordinal_alpha(apart, margins)
    return np.concatenate([nominal_of_two(differing, margins), ordinal[..., None]], -1)


def nominal_of_two(differing: Floats, margins: Floats) -> Floats:
    """Return only κ and nominal α, from how often two raters differ and their pooled ratings."""
    total, unlike = _unlike_pairs(margins)
    kappa = _kappa(ratio(2 * differing, total), total, unlike)
    return np.stack([kappa, _alpha(2 * differing, total, unlike)], -1)


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, with NaN where the divisor is zero."""
    out = np.full(np.broadcast_shapes(np.shape(above), np.shape(below)), np.nan)
    np.divide(above, below, out=out, where=below > NEGLIGIBLE)
    return out


def _kappa(differing_share: Floats, total: Floats, unlike: Floats) -> Floats:
    return 1 - ratio(differing_share * total**2, unlike)


def _alpha(observed: Floats, total: Floats, expected: Floats) -> Floats:
    return 1 - ratio(observed * (total - 1), expected)


def _ordinal_alpha(observed: Floats, margins: Floats) -> Floats:
    total, unlike = _unlike_pairs(margins)
    # With one category, the distances are zero only up to rounding error.
    expected = np.where(unlike > NEGLIGIBLE, _rank_distances(margins, total, _ranks(margins)), 0)
    return _alpha(observed, total, expected)


def _unlike_pairs(counts: Floats) -> tuple[Floats, Floats]:
    """Return the number of ratings, and the number of ordered pairs of them that differ."""
    total = _sum(counts)
    return total, total**2 - _dot(counts, counts)


def _ranks(margins: Floats) -> Floats:
    """Return the mid-ranks, whose squared difference is Krippendorff's ordinal distance."""
    return np.cumsum(margins, axis=-1) - margins / 2


def _rank_distances(counts: Floats, total: Floats, ranks: Floats) -> Floats:
    """Return the ordinal distances, summed over all ordered pairs of ratings."""
    return 2 * (total * _dot(counts, ranks**2) - _dot(counts, ranks) ** 2)


# einsum, unlike BLAS, sums in the same order on any number of threads. It is also several times
# faster than `sum` along a short axis.
def _sum(counts: Floats) -> Floats:
    return np.asarray(np.einsum("...c->...", counts))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...c,...c->...", first, second))


def _over_items(weights: Floats, table: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...ic->...c", weights, table))
