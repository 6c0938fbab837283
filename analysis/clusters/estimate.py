"""The methods that count the clusters in a table, and `estimate_clusters`."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Ints
from analysis.clusters.curves import INDICES, regression
from analysis.clusters.dimension import (
    FEWEST_ROWS,
    HIGHEST_LEVEL,
    MOST_DIMENSIONS,
    dimension,
    level_of,
    visible_rank,
)
from analysis.clusters.evidence import STRENGTH, Evidence, Track, untracked
from analysis.clusters.partitions import Partition, by_hdbscan, by_map, by_shapes
from analysis.clusters.points import SCALINGS, checked_table, prepare
from analysis.clusters.rules import gap_rule, regression_rule
from generator.errors import InputError

USUAL_MAX_K = 36
HIGHEST_MAX_K = 64


@dataclass(frozen=True)
class TableMethod:
    label: str
    rule: str
    pick: Callable[[Evidence], Partition]


TABLE_METHODS = {
    "contrast": TableMethod(
        "Gaps and valleys",
        "The default: groups of any shape, with empty space or a valley between them",
        by_shapes,
    ),
    "contrast_regression": TableMethod(
        "Contrast, the paper’s rule",
        "The k furthest above the line through the great k; it cannot answer 1",
        by_map(lambda evidence: regression_rule(evidence.curves.log_contrast)),
    ),
    "gap": TableMethod(
        "Gap",
        "The smallest k whose gap is within a standard error of the next",
        by_map(lambda evidence: gap_rule(*evidence.gap)),
    ),
    "silhouette": TableMethod(
        "Silhouette",
        "The k with the largest mean silhouette; it cannot answer 1",
        by_map(lambda evidence: evidence.silhouettes.argmax() + 1),
    ),
    "jump": TableMethod(
        "Jump",
        "The k with the largest jump in the transformed distortion",
        by_map(lambda evidence: evidence.jumps.argmax() + 1),
    ),
    "prediction_strength": TableMethod(
        "Prediction strength",
        f"The largest k at which one half of the rows predicts the other with {STRENGTH}",
        by_map(lambda evidence: np.flatnonzero(evidence.strengths >= STRENGTH)[-1] + 1),
    ),
    "hdbscan": TableMethod(
        "HDBSCAN",
        "The most lasting dense regions, each with a fiftieth of the rows; noise joins the nearest",
        by_hdbscan,
    ),
}


@dataclass(frozen=True, eq=False)
class Clustering:
    method: str
    k: int
    dimension: float | None
    """The number of independent variables; None where it cannot be told, and `notes` says why."""
    slope: float | None
    """The slope of ln C on ln k over k > K/2, which the paper reports."""
    labels: Ints
    """Each row's cluster, from 0 for the largest to k − 1."""
    sizes: tuple[int, ...]
    scaling: str
    max_k: int
    constant_columns: tuple[int, ...]
    """The indices of the columns that were left out because they never vary."""
    notes: tuple[str, ...]


def estimate_clusters(
    X: ArrayLike,
    method: str = "contrast",
    *,
    scaling: str = "within",
    max_k: int | None = None,
    index: str = "sums",
) -> Clustering:
    """Count the clusters and the independent variables in finite numbers of shape (n, m) or (n,).

    `method`, `scaling` and `index` are keys of `TABLE_METHODS`, `SCALINGS` and `INDICES`. `max_k`
    limits the count. Without it, the Contrast curve of Lyakh, Gurianov, Gorshkov and Vihovanets
    (2012) and the methods that read its maps go up to √n, from 10 to 36.
    Unusable input raises a `ValueError` that names the cause.
    """
    return conclude(gather(X, scaling, max_k, index), method)


def gather(
    table: ArrayLike,
    scaling: str = "within",
    max_k: int | None = None,
    index: str = "sums",
    track: Track = untracked,
) -> Evidence:
    """Check and prepare the table, and return the evidence that every method reads."""
    _check_choice("scaling", scaling, SCALINGS)
    _check_choice("index", index, INDICES)
    if max_k is not None and max_k not in range(2, HIGHEST_MAX_K + 1):
        raise InputError(f"The largest k must be from 2 to {HIGHEST_MAX_K}, not {max_k!r}.")
    data = prepare(checked_table(table), scaling)
    rows, rank = data.points.shape
    if index == "mean" and rank == 1:
        raise InputError("The mean of R / r diverges in one dimension. Use the index 'sums'.")
    wanted = max_k or min(max(math.isqrt(rows - 1) + 1, 10), USUAL_MAX_K)
    most = max(min(int(wanted), data.distinct, rows // 2), 1)
    return Evidence(data, most, max_k and int(max_k), index, track)


def conclude(evidence: Evidence, method: str) -> Clustering:
    """Return one method's clusters, with the dimension and any notes for the user."""
    _check_choice("method", method, TABLE_METHODS)
    data, partition = evidence.data, TABLE_METHODS[method].pick(evidence)
    notes = list(partition.notes)
    labels = row_labels(evidence, partition)
    rows, sizes = len(labels), np.bincount(labels)
    if data.far_values:
        notes.append(
            f"Values far outside the rest of their column, pulled in: {data.far_values:,}."
        )
    if rows < FEWEST_ROWS:
        notes.append(f"With fewer than {FEWEST_ROWS} rows, only very clear clusters can be found.")
    variables, why_not = _dimension(evidence, len(sizes) if method == "contrast" else 1)
    notes += [why_not] if variables is None else []
    line = regression(evidence.curves.log_contrast)
    return Clustering(
        method=method,
        k=len(sizes),
        dimension=None if variables is None else round(variables, 2),
        slope=None if line is None else round(line[0], 4),
        labels=labels,
        sizes=tuple(sizes.tolist()),
        scaling=data.scaling,
        max_k=evidence.max_k,
        constant_columns=data.constant,
        notes=tuple(notes),
    )


def row_labels(evidence: Evidence, partition: Partition) -> Ints:
    """Return the cluster of each row in the table's own order, from 0 for the largest."""
    _, found, sizes = np.unique(partition.labels, return_inverse=True, return_counts=True)
    labels = np.empty_like(found)
    labels[evidence.data.rows] = np.argsort(-sizes, kind="stable").argsort()[found]
    return labels


def _dimension(evidence: Evidence, clusters: int) -> tuple[float | None, str]:
    """Return the dimension, and the reason to give if it is None."""
    rows, rank = evidence.data.points.shape
    if rows < FEWEST_ROWS or evidence.data.distinct < 2 * evidence.max_k:
        return None, "There are too few different rows to tell the dimension."
    if rank == 1:
        return 1.0, ""
    level = level_of(evidence.tested.log_contrast)
    if 2 * clusters > evidence.max_k or level > HIGHEST_LEVEL:
        return None, "The clusters hide the dimension, even at the largest k that was tried."
    most = visible_rank(evidence.data.points, evidence.curves.log_error[-1])
    found = dimension(level, evidence.tested_rows, evidence.max_k, most, evidence.index)
    return found, f"The dimension is above {MOST_DIMENSIONS}, where Contrast cannot tell it."


def _check_choice(kind: str, choice: str, known: Collection[str]) -> None:
    if choice not in known:
        raise InputError(f"There is no {kind} {choice!r}. Choose from: {', '.join(known)}.")
