"""A smooth density for a group of points: a mixture of normal bells, as many as pay their way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import nearest
from analysis.clusters.som import fit_maps

SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 38, 48, 60, 75)
FEWEST_ROWS = 5
# The search ends after this many sizes that are no better.
PATIENCE = 5
# A round that adds less than this to a row's log-likelihood is the last.
SETTLED = 5e-4
MOST_ROUNDS = 60
# A round's time grows with rows × columns², so many columns are fitted on fewer rows.
MOST_WORK = 400_000


@dataclass(frozen=True)
class Mixture:
    rows: Floats
    """The number of points in each bell."""
    means: Floats
    covariances: Floats

    @cached_property
    def precisions(self) -> Floats:
        return np.linalg.inv(self.covariances).astype(float)

    @cached_property
    def pulls(self) -> Floats:
        """Each bell's precision times its mean."""
        return np.asarray(np.einsum("kij,kj->ki", self.precisions, self.means))

    @cached_property
    def coefficients(self) -> Floats:
        """Each bell's log density, up to a shared constant, as weights of the `_terms`."""
        volumes = np.linalg.slogdet(self.covariances)[1]
        levels = np.log(self.rows) - (volumes + (self.pulls * self.means).sum(axis=1)) / 2
        return np.column_stack([levels, self.pulls, -self.precisions.reshape(len(levels), -1) / 2])

    def log_densities(self, points: Floats) -> Floats:
        """Return each bell's log density at each point, in shape (bells, n)."""
        return self.coefficients @ _terms(points).T

    def log_total(self, points: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.log_densities(points)))


def best_mixtures(points: Floats, price: float, blur: float) -> list[Mixture]:
    """Return the mixture with the highest log-likelihood, less `price` for each parameter.

    Those with more bells follow it. The points are centred, shuffled and of full rank.
    """
    points = points[: MOST_WORK // points.shape[1] ** 2]
    terms, floor = _terms(points), blur**2 * points.T @ points / len(points)
    sizes = [size for size in SIZES if size <= max(len(points) // FEWEST_ROWS, 1)]
    mixtures, scores = [], []
    for centers in fit_maps(points, sizes):
        mixture, likelihood, parameters = _fit(terms, nearest(points, centers)[0], floor)
        mixtures.append(mixture)
        scores.append(likelihood - price * parameters)
        if len(scores) - np.argmax(scores) > PATIENCE:
            break
    return mixtures[np.argmax(scores) :]


def blend(mixtures: list[Mixture]) -> Mixture:
    """Return the sum of the mixtures."""
    fields = ("rows", "means", "covariances")
    return Mixture(*(np.concatenate([getattr(each, name) for each in mixtures]) for name in fields))


def _terms(points: Floats) -> Floats:
    """Return 1, x and xxᵀ for each point, so that either step of EM is one product."""
    products = (points[:, :, None] * points[:, None]).reshape(len(points), -1)
    return np.column_stack([np.ones(len(points)), points, products])


def _fit(terms: Floats, start: Ints, floor: Floats) -> tuple[Mixture, float, float]:
    """Return the mixture that EM reaches, its log-likelihood and its effective parameters.

    Each covariance leans on the pooled one, by a row for each of its entries. scikit-learn's bells
    are either all free, which a few rows in many columns cannot support, or all alike.
    """
    n, m = len(terms), len(floor)
    entries = m * (m + 1) / 2
    shares, likelihood = np.eye(start.max() + 1)[:, start], -np.inf
    for _ in range(MOST_ROUNDS):
        sums = shares @ terms
        sums = sums[sums[:, 0] > 1.5]  # a bell needs two points
        rows, means = sums[:, 0], sums[:, 1 : m + 1] / sums[:, :1]
        scatter = sums[:, m + 1 :].reshape(-1, m, m) - sums[:, 1 : m + 1, None] * means[:, None]
        leaning = (scatter + entries * scatter.sum(axis=0) / n) / (rows + entries)[:, None, None]
        mixture = Mixture(rows, means, leaning + floor)
        logs = mixture.coefficients @ terms.T
        highest = logs.max(axis=0)
        # Denormal numbers are slow.
        shares = np.exp(np.maximum(logs - highest, -40))
        total = shares.sum(axis=0)
        shares /= total
        before, likelihood = likelihood, (highest + np.log(total)).sum()
        if likelihood - before < SETTLED * n:
            break
    return mixture, likelihood, (m + 1 + entries * rows / (rows + entries)).sum()
