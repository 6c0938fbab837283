"""From a user's array to points that depend on neither its order nor its units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, Ints
from analysis.clusters.artefacts import pull_in, untied
from analysis.clusters.column import contrast
from analysis.clusters.curves import nearest
from analysis.clusters.rules import separated
from analysis.clusters.som import START_ROWS, fit_maps
from analysis.methods.states import as_reals
from analysis.methods.sweep import Sample
from generator.errors import InputError
from generator.files.matrix import check_shape

SCALINGS = {
    "within": "each column divided by its standard deviation within groups",
    "standard": "each column divided by its standard deviation",
    "range": "each column divided by its range",
    "none": "the columns in their own units",
}
MOST_STRETCH = 20
PILOT_K = 15
VALLEY_ROWS = 10_000


@dataclass(frozen=True)
class Prepared:
    points: Floats
    """The rows, centred, scaled and shuffled, on their principal components."""
    unrounded: Floats
    """The first VALLEY_ROWS points, with tied values spread over their rounding step."""
    rows: Ints
    """The row that each point came from."""
    constant: tuple[int, ...]
    """The columns that were left out."""
    far_values: int
    distinct: int
    """The number of different points among the first VALLEY_ROWS."""
    scaling: str


def checked_table(table: ArrayLike) -> Floats:
    values = as_reals(table)
    if values.ndim not in (1, 2) or not values.size:
        raise InputError(f"The table must have rows and columns, not the shape {values.shape}.")
    values = values.reshape(len(values), -1)
    check_shape(*values.shape)
    if len(unusable := np.flatnonzero(~np.isfinite(values).all(axis=1))):
        raise InputError(
            f"{len(unusable):,} of the rows have missing (NaN) or infinite values, "
            f"the first at index {unusable[0]}. Remove or fill them."
        )
    return values


def prepare(values: Floats, scaling: str) -> Prepared:
    varies = values.min(axis=0) < values.max(axis=0)
    constant = tuple(np.flatnonzero(~varies).tolist())
    if not varies.any():
        nothing = np.zeros((len(values), 1))
        return Prepared(nothing, nothing, np.arange(len(values)), constant, 0, 1, scaling)
    # Powers of two scale exactly, and keep the squares from overflowing.
    exponents = np.frexp(np.abs(values[:, varies]).max(axis=0))[1]
    unit = np.ldexp(values[:, varies], -(exponents.max() if scaling == "none" else exponents))
    near = np.column_stack([pull_in(column) for column in unit.T])
    far_values = int((near != unit).sum())
    columns = _column_order(near)
    rows = np.lexsort(unit.T[columns])[np.random.default_rng(0).permutation(len(unit))]
    near = near[np.ix_(rows, columns)]
    near -= near.mean(axis=0)
    unrounded = untied(near[:VALLEY_ROWS])
    distinct = len(np.unique(near[:VALLEY_ROWS], axis=0))
    spreads = _spreads(near, unrounded, scaling)
    spreads *= (np.ptp(near, axis=0) / spreads).max()
    near /= spreads
    axes = principal_axes(near)
    return Prepared(
        near @ axes, unrounded / spreads @ axes, rows, constant, far_values, distinct, scaling
    )


def principal_axes(centred: Floats) -> Floats:
    """Return the directions in which the points vary, as columns, from the widest."""
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray(axes[:, variances > variances[-1] * 1e-12][:, ::-1])


def _column_order(values: Floats) -> Ints:
    """Return an order of the columns that follows from their z-scores alone.

    The key is arbitrary. It takes in the whole row, so that columns of the same values differ too.
    """
    scores = values - values.mean(axis=0)
    scores /= scores.std(axis=0)
    return np.argsort(np.cos(np.sin(scores + 1).sum(axis=1)) @ np.sin(scores + 2))


def _spreads(values: Floats, unrounded: Floats, scaling: str) -> Floats:
    """Return what each column is divided by under this scaling."""
    if scaling == "none":
        return np.ones(values.shape[1])
    if scaling == "range":
        return np.asarray(np.ptp(values, axis=0))
    overall: Floats = values.std(axis=0)
    if scaling == "standard":
        return overall
    # The standard deviation alone would shrink just those columns that show the clusters.
    # So each column's own groups give a first scale, and the groups then seen in all a second.
    first = [
        _within(each, np.digitize(each, contrast(Sample(each)).breaks)) for each in unrounded.T
    ]
    points = unrounded / (overall * first)
    maps = list(fit_maps(points[:START_ROWS], range(1, min(PILOT_K, len(points) // 2) + 2)))
    centers, groups = separated(min(len(maps), 2), maps, points)
    labels = groups[nearest(points, centers)[0]]
    return overall * np.minimum(first, [_within(each, labels) for each in unrounded.T])


def _within(column: Floats, labels: Ints) -> float:
    """Return the standard deviation within the groups, as a share of the whole column's."""
    means = np.bincount(labels, column) / np.maximum(np.bincount(labels), 1)
    share = (column - means[labels]).std() / column.std() if np.ptp(column) else 1
    return max(float(share), 1 / MOST_STRETCH)
