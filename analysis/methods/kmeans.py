"""Exact one-dimensional k-means, for every K up to a limit.

A partition is given by its edges: state j is `values[edges[j]:edges[j + 1]]`.
"""

import ckmeans
import numpy as np

from analysis.arrays import Floats, Ints
from analysis.methods.branch_and_bound import bounded_search

Edges = Ints

# Between these sizes ckmeans is the faster. Below, equally good partitions are common, and
# the bounded search chooses among them by position, where ckmeans would by rounding error.
FEW_DISTINCT = 200
MANY_VALUES = 3000
# Past this fall in the sum of squares, rounding error starts to hide the remaining differences.
STEEP_FALL = 1e-6


def exact_partitions(values: Floats, max_k: int, noise: float, settled: int = 1) -> list[Edges]:
    """Return the best partition of sorted, centred values for K = 1 … min(max_k, distinct values).

    `noise` is the values' own rounding error as a share of their spread. The partitions up to K =
    `settled` are known to the caller, so their precision does not matter.
    """
    gaps = np.diff(values, prepend=values[0])
    max_k = min(max_k, int(np.count_nonzero(gaps)) + 1)
    fall = _steep_fall(values, gaps, max_k, settled)
    if fall is None:
        return _solve(values, max_k, noise)
    # From this K on, a gap above √(2·within) is cut however wide it is. Closing such gaps up,
    # as around a far outlier, changes no partition and restores precision.
    k, within = fall
    closed = np.cumsum(np.minimum(gaps, max(2 * np.sqrt(within), gaps[gaps > 0].min())))
    rest = exact_partitions(closed - closed.mean(), max_k, noise, settled=k)
    return _solve(values, k - 1, noise) + rest[k - 1 :]


def deviations(values: Floats, edges: Edges) -> tuple[Floats, Floats]:
    """Return each state's centre, and each value less its own centre."""
    sizes = edges[1:] - edges[:-1]
    centers = np.add.reduceat(values, edges[:-1]) / sizes
    return centers, values - centers.repeat(sizes)


def _steep_fall(values: Floats, gaps: Floats, max_k: int, settled: int) -> tuple[int, float] | None:
    """Return the first K whose widest gaps leave almost no sum of squares, and what they leave."""
    widest = np.argpartition(-gaps, np.arange(max_k))[: max_k - 1]
    negligible = STEEP_FALL * values.var() * len(values)
    fall = None
    for k in range(max_k, settled, -1):
        edges = np.sort([0, *widest[: k - 1], len(values)])
        within = float(np.square(deviations(values, edges)[1]).sum())
        if within >= negligible:
            break
        fall = k, within
    return fall


def _solve(values: Floats, max_k: int, noise: float) -> list[Edges]:
    runs = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]]))
    whole = [runs[[0, -1]]]
    if max_k == 1:
        return whole
    few = len(runs) - 1 <= FEW_DISTINCT
    if few and leans_up(values):
        # Ties go to the earlier cut, so a sample and its mirror image must face the same way.
        return [len(values) - edges[::-1] for edges in _solve(-values[::-1], max_k, noise)]
    if few or len(values) > MANY_VALUES:
        found = bounded_search(values[runs[:-1]], np.diff(runs), max_k, noise if few else 0)
        if found is not None:
            return whole + [runs[edges] for edges in found]
    return whole + [
        np.cumsum([0, *map(len, ckmeans.ckmeans(values, k))]) for k in range(2, max_k + 1)
    ]


def leans_up(values: Floats) -> bool:
    """Return True for exactly one of an asymmetric sample and its mirror image."""
    lean = (values - values[0]) - (values[-1] - values[::-1])
    clear = lean[np.abs(lean) > 1e-5 * (values[-1] - values[0])]
    return bool(len(clear) and clear[0] > 0)
