"""The Contrast index and the squared error for k = 1 … K, of data and of uniform references."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.som import BLOCK, fit_maps

INDICES = {"sums": "ΣR / Σr", "mean": "the mean of R / r"}
# Points that sit on their centres would have an infinite Contrast.
MOST_CONTRAST = 1e6


@dataclass(frozen=True)
class Curves:
    """The maps of a sweep and their scores. Position k − 1 holds those for k clusters."""

    centers: tuple[Floats, ...]
    log_contrast: Floats
    """ln C. It is NaN for one cluster, where there is no other centre."""
    log_error: Floats
    """ln of the mean squared distance to the nearest centre."""


def nearest(points: Floats, centers: Floats) -> tuple[Ints, Floats, Floats]:
    """Return each point's centre, its distance r to that, and its distance R to the next one."""
    labels, (own, other) = np.empty(len(points), np.intp), np.empty((2, len(points)))
    for start in range(0, len(points), BLOCK):
        rows = slice(start, start + BLOCK)
        block = points[rows]
        squares = (-2 * centers) @ block.T
        squares += np.square(centers).sum(axis=1)[:, None]
        labels[rows], own[rows] = squares.argmin(axis=0), squares.min(axis=0)
        squares[labels[rows], np.arange(len(block))] = np.inf
        other[rows] = squares.min(axis=0)
    norms = np.einsum("ij,ij->i", points, points)
    return labels, np.sqrt(np.maximum(own + norms, 0)), np.sqrt(np.maximum(other + norms, 0))


def contrast_index(own: Floats, other: Floats, index: str = "sums") -> float:
    if index == "sums":
        return float(other.sum() / max(own.sum(), other.sum() / MOST_CONTRAST, 1e-300))
    # A point alone in its cluster is its centre, and has no ratio.
    counted = own > other / MOST_CONTRAST * 10
    return float((other[counted] / own[counted]).mean()) if counted.any() else MOST_CONTRAST


def score(points: Floats, maps: Iterable[Floats], index: str = "sums") -> Curves:
    kept, contrasts, errors = [], [], []
    for centers in maps:
        _, own, other = nearest(points, centers)
        kept.append(centers)
        contrasts.append(max(contrast_index(own, other, index), 1) if len(centers) > 1 else np.nan)
        errors.append(np.square(own).mean())
    least = max(errors[0] / MOST_CONTRAST**2, 1e-300)
    return Curves(tuple(kept), np.log(contrasts), np.log(np.maximum(errors, least)))


def contrast_curves(points: Floats, max_k: int, index: str = "sums") -> Curves:
    """Return the curves of points of shape (n, m), which are centred and in random order."""
    return score(points, fit_maps(points, range(1, max_k + 1)), index)


def uniform_box(sides: Floats, rows: int, seed: int) -> Floats:
    return (np.random.default_rng([1, seed]).random((rows, len(sides))) - 0.5) * sides


def upper_half(max_k: int) -> range:
    """Return the k above K/2, which the paper calls the "great k values"."""
    return range(max(max_k // 2 + 1, 2), max_k + 1)


def regression(log_contrast: Floats) -> tuple[float, float] | None:
    """Return the slope and intercept of ln C on ln k over k > K/2, or None for too few k."""
    ks = np.array(upper_half(len(log_contrast)))
    if len(ks) < 2:
        return None
    slope, intercept = np.polyfit(np.log(ks), log_contrast[ks - 1], 1)
    return float(slope), float(intercept)
