"""The coefficients for what the libraries cannot do: many tables at once, and unequal raters.

Each is a function of terms that add up over items, so leaving out an item is a subtraction.
Coefficients lie along the last axis, with NaN where undefined. The tests hold them equal to
statsmodels and `krippendorff`.
"""

import numpy as np

from analysis.arrays import Floats, Ints

COEFFICIENTS = ("kappa", "alpha", "alpha_ordinal", "raw_agreement", "ac1")
NEGLIGIBLE = 1e-9


class AmongRaters:
    """The coefficients of any number of raters, from counts in shape (items, categories).

    κ is Gwet's form of Fleiss'.
    """

    def __init__(self, counts: Floats) -> None:
        self._counts, self._sizes = counts, _sum(counts)
        self._ranks = _ranks(counts[self._sizes > 1].sum(axis=0))
        self._terms = self.terms(counts, np.arange(len(counts)))

    @property
    def values(self) -> Floats:
        return self.of_totals(self._terms.sum(axis=0))

    def terms(self, counts: Floats, items: Ints) -> Floats:
        """Return a row for each of these items: four sums over its pairs, its shares and margins.

        α weighs an item by its ratings, and that weight stays if `counts` lacks one of them.
        """
        size, differing = _unlike_pairs(counts)
        pairs, shares = np.maximum(size * (size - 1), 1), counts / np.maximum(size, 1)[:, None]
        weight = self._sizes[items] * (size > 1)
        apart = _rank_distances(counts, size, self._ranks)
        sums = size > 1, differing / pairs, weight * differing / pairs, weight * apart / pairs
        return np.column_stack([*sums, shares, shares * weight[:, None]])

    def of_totals(self, totals: Floats) -> Floats:
        """Return the coefficients of summed terms. Ordinal α keeps the whole table's ranks."""
        return self._coefficients(totals, totals[..., 3], self._ranks)

    def of_weights(self, weights: Floats) -> Floats:
        """Return the coefficients for each row of weights on the items, with ranks found anew."""
        counts, size, totals = self._counts, self._sizes, weights @ self._terms
        ranks = _ranks(totals[:, -counts.shape[1] :])
        apart = 2 * (size * (ranks**2 @ counts.T) - (ranks @ counts.T) ** 2)
        return self._coefficients(totals, _dot(weights, apart / np.maximum(size - 1, 1)), ranks)

    def _coefficients(self, totals: Floats, apart: Floats, ranks: Floats) -> Floats:
        shares, margins = np.split(totals[..., 4:], 2, axis=-1)
        share_differing = ratio(totals[..., 1], totals[..., 0])
        return _all(share_differing, shares, totals[..., 2], apart, margins, ranks)


def between_two(confusion: Floats) -> Floats:
    """Return the coefficients of two raters, from how often each pair of their ratings met.

    `confusion` has shape (…, categories, categories).
    """
    margins = _sum(confusion) + _sum(confusion.swapaxes(-1, -2))
    differing = _sum(margins) - 2 * np.trace(confusion, axis1=-1, axis2=-2)
    ranks = _ranks(margins)
    apart = 2 * _sum(_dot(confusion, (ranks[..., :, None] - ranks[..., None, :]) ** 2))
    return _all(ratio(differing, _sum(margins)), margins, differing, apart, margins, ranks)


def nominal_of_two(differing: Floats, margins: Floats) -> Floats:
    """Return only κ and nominal α, from how often two raters differ and their pooled ratings."""
    total, unlike = _unlike_pairs(margins)
    kappa = 1 - ratio(2 * differing * total, unlike)
    return np.stack([kappa, _alpha(2 * differing, total, unlike)], -1)


def unlike_by_chance(margins: Floats) -> Floats:
    """Return how often two ratings differ if they are drawn at random from these."""
    total, unlike = _unlike_pairs(margins)
    return ratio(unlike, total**2)


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, with NaN where the divisor is zero."""
    out = np.full(np.broadcast_shapes(np.shape(above), np.shape(below)), np.nan)
    np.divide(above, below, out=out, where=below > NEGLIGIBLE)
    return out


def _all(
    share_differing: Floats,
    shares: Floats,
    differing: Floats,
    apart: Floats,
    margins: Floats,
    ranks: Floats,
) -> Floats:
    """Return COEFFICIENTS. κ and AC1 rest on the first two arguments, and α on the others."""
    chance, (total, unlike) = unlike_by_chance(shares), _unlike_pairs(margins)
    # With one category, the distances are zero only up to rounding error.
    expected = np.where(unlike > NEGLIGIBLE, _rank_distances(margins, total, ranks), 0)
    coefficients = (
        1 - ratio(share_differing, chance),
        _alpha(differing, total, unlike),
        _alpha(apart, total, expected),
        1 - share_differing,
        1 - ratio(share_differing, 1 - chance / max(1, shares.shape[-1] - 1)),
    )
    return np.stack(coefficients, -1)


def _alpha(observed: Floats, total: Floats, expected: Floats) -> Floats:
    return 1 - ratio(observed * (total - 1), expected)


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


# einsum is several times faster than `sum` along a short axis.
def _sum(counts: Floats) -> Floats:
    return np.asarray(np.einsum("...c->...", counts))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...c,...c->...", first, second))
