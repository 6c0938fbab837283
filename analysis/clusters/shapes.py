"""The default method: gaps part a table into islands, and valleys part each island."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats, Ints
from analysis.clusters.islands import islands
from analysis.clusters.merging import TUBE, has_dip, has_gap
from analysis.clusters.mixture import FEWEST_ROWS, Mixture, best_mixtures, blend
from analysis.clusters.points import principal_axes
from analysis.clusters.tuning import Tuning

# Further components add more noise to a distance than they tell.
COMPONENTS = 12
# With fewer rows for each component, some direction parts any island by chance.
ROWS_PER_COMPONENT = 10
# A bell is linked with this many others: the densest at its centre.
NEIGHBOURS = 8
# The weights of two bells at which the ridge between them is read.
RIDGE = expit(np.linspace(-5, 5, 21))[:, None]


@dataclass(frozen=True)
class Island:
    rows: Ints
    points: Floats
    """Its rows, on its own principal components."""
    mixtures: list[Mixture]
    """The best, then those with more bells. There are none if the rows are too few, or equal."""


def find_clusters(points: Floats, tuning: Tuning) -> Ints:
    """Return the cluster of each point. They are shuffled, untied, and on principal components."""
    return part_islands(fit_islands(points, tuning), tuning)


def fit_islands(points: Floats, tuning: Tuning) -> list[Island]:
    found, labels = [], islands(points[:, :COMPONENTS], tuning)
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        own, mixtures = points[rows], []
        if len(rows) >= 2 * FEWEST_ROWS and np.ptp(own, axis=0).max() > 1e-9:
            own -= own.mean(axis=0)
            most = np.clip(len(rows) // ROWS_PER_COMPONENT, 2, COMPONENTS)
            own = own @ principal_axes(own)[:, :most] / own.std()
            mixtures = best_mixtures(own, tuning.price, tuning.blur)
        found.append(Island(rows, own, mixtures))
    return found


def part_islands(found: list[Island], tuning: Tuning) -> Ints:
    labels = np.zeros(sum(len(each.rows) for each in found), np.intp)
    bells = sum(len(each.mixtures[0].rows) for each in found if each.mixtures)
    needed = tuning.evidence + tuning.evidence_growth * np.log(max(bells / 2, 1))
    for each in found:
        parts = _parts(each, needed, tuning) if each.mixtures else 0
        labels[each.rows] = labels.max() + 1 + parts
    return np.unique(labels, return_inverse=True)[1]


def _parts(island: Island, needed: float, tuning: Tuning) -> Ints:
    """Return each point's group of bells. They join from the highest pass down."""
    points, mixture = island.points, island.mixtures[0]
    density = blend(island.mixtures[: tuning.blended])
    bell = mixture.log_densities(points).argmax(axis=0)
    peaks = density.log_total(mixture.means)
    passes = sorted(_passes(points, bell, mixture, density, peaks, tuning.dip), reverse=True)
    groups = np.arange(len(peaks))  # each named by its highest bell
    for height, *ends in passes:
        low, high = sorted(groups[ends], key=lambda each: peaks[each])
        depth = peaks[low] - height - tuning.overfit * points.shape[1] / mixture.rows[low]
        if (
            depth < -np.log(tuning.share)
            or depth * np.sqrt(mixture.rows[low]) < needed
            or min(mixture.rows[groups == each].sum() for each in (low, high)) < FEWEST_ROWS - 0.5
        ):
            groups[groups == low] = high
    return np.asarray(groups[bell])


def _passes(
    points: Floats, bell: Ints, mixture: Mixture, density: Mixture, peaks: Floats, dip: float
) -> Iterator[tuple[float, int, int]]:
    """Yield the lowest log density on the way between two neighbouring bells, and the two."""
    overlap = mixture.log_densities(mixture.means)
    closest = np.argsort(-np.maximum(overlap, overlap.T))[:, : NEIGHBOURS + 1]
    for a, b in {(min(a, b), max(a, b)) for a, row in enumerate(closest) for b in row if a != b}:
        # Every pass between two bells lies on this curve (Ray and Lindsay 2005).
        weights = np.hstack([RIDGE, 1 - RIDGE])
        precisions = np.tensordot(weights, mixture.precisions[[a, b]], 1)
        ridge = np.linalg.solve(precisions, (weights @ mixture.pulls[[a, b]])[..., None])[..., 0]
        logs, lower = mixture.log_densities(ridge), min(peaks[a], peaks[b])
        height = min(density.log_total(ridge).min(), lower)
        adjacent = set(logs.argmax(axis=0)) <= {a, b}
        if height < lower and adjacent and not _rows_dip(points, bell, mixture, [a, b], dip):
            height = lower
        yield height, a, b


def _rows_dip(points: Floats, bell: Ints, mixture: Mixture, pair: list[int], dip: float) -> bool:
    """Return whether the points themselves thin out between two bells."""
    members = np.isin(bell, pair)
    if not members.any():
        return False
    # In these units the two bells are round, so that the step between them parts them best.
    whiten = np.linalg.cholesky(np.linalg.inv(mixture.covariances[pair].sum(axis=0)))
    start, end = mixture.means[pair] @ whiten
    offsets, step = points @ whiten - start, end - start
    positions = offsets @ step / (step @ step)
    if has_gap(positions[members], chances=len(mixture.rows)):
        return True
    # Two bells alone have a waist where they meet, even in uniform data, so a tube must dip too.
    aside = np.linalg.norm(offsets - positions[:, None] * step, axis=1)
    inside = aside <= np.quantile(aside[members], TUBE) + 1e-9
    return has_dip(positions[members], dip) and has_dip(positions[inside], dip)
