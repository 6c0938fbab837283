"""Two general clustering methods as ways to count modes, and k-means from a random start."""

import math
import warnings
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from analysis.arrays import Floats, Ints
from analysis.methods.kmeans import Edges
from analysis.methods.reasons import CURVE_CELLS, Reason, along, by_k
from analysis.methods.states import States, midway, states_between, thinned
from analysis.methods.sweep import Sample, Sweep, once_per_sample, sweep

EPSILON = 0.1
REACH = EPSILON * (1 + 1e-6)  # so that rounding decides no tie
CORE_SHARE, LEAST_CORE = 0.01, 5
MOST_FITTED = 5000
LEAST_VARIANCE, TOLERANCE, MOST_STEPS = 1e-6, 1e-3, 100  # scikit-learn's defaults


def _standardised(ordered: Floats) -> Floats:
    unit = ordered / (np.abs(ordered[[0, -1]]).max() or 1)
    unit -= unit[len(unit) // 2]
    return np.asarray((unit - unit.mean()) / (unit.std() or 1))


def dbscan(sample: Sample) -> States:
    """Return DBSCAN's states: on a line, the runs of core values less than ε apart.

    Values that DBSCAN calls noise join the nearest state.
    """
    values = _standardised(sample.ordered)
    cores = np.flatnonzero(_near(values) >= _core_size(values))
    ends = np.flatnonzero(np.diff(values[cores]) > REACH)
    below, above = sample.ordered[cores[ends]], sample.ordered[cores[ends + 1]]
    return states_between(sample.ordered, midway(below, above))


def dbscan_reason(sample: Sample) -> Reason:
    values = _standardised(sample.ordered)
    # In an empty stretch there is no core, however many values lie within ε of it.
    places = np.union1d(values, np.linspace(values[0], values[-1], 4 * CURVE_CELLS))
    nearest = np.searchsorted(values, places - REACH / 2).clip(max=len(values) - 1)
    near = np.where(values[nearest] <= places + REACH / 2, _near(values)[nearest], 0.0)
    note = "Values above the dotted line are cores. It cuts (dashed) where cores lie over ε apart."
    positions = np.interp(places, values[[0, -1]], sample.ordered[[0, -1]])
    return along("Values within ε", positions, near, note, _core_size(values))


def _near(values: Floats) -> Ints:
    return np.searchsorted(values, values + REACH) - np.searchsorted(values, values - REACH)


def _core_size(values: Floats) -> int:
    return max(LEAST_CORE, math.ceil(CORE_SHARE * len(values)))


def gmm_bic(sample: Sample) -> States:
    """Return the k-means states for the number of normal components with the best BIC.

    The components themselves can nest, so they would give no breaks.
    """
    return sample.sweep.partitions[int(np.argmin(_bics(sample)))]


def gmm_bic_reason(sample: Sample) -> Reason:
    scores = np.array(_bics(sample))
    return by_k("BIC above the best", scores - scores.min(), "The lowest BIC wins.")


@once_per_sample
def _bics(sample: Sample) -> list[float]:
    ordered = thinned(sample.ordered, MOST_FITTED)
    if len(sample.sweep.partitions) == 1 or len(ordered) < 3:
        return [0.0]
    starts = sample.sweep if ordered is sample.ordered else sweep(ordered)
    values = _standardised(ordered)
    return [mixture_bic(values, partition.sizes) for partition in starts.partitions]


def mixture_bic(values: Floats, sizes: Sequence[int]) -> float:
    """Return the BIC of a normal mixture, started from runs of these sizes so that no seed decides.

    It equals that of scikit-learn's `GaussianMixture`, which is several times slower in one
    dimension and takes a second to import.
    """
    shares = np.eye(len(sizes)).repeat(sizes, axis=1)
    earlier, is_done = -np.inf, False
    for _ in range(MOST_STEPS + 1):
        counts = shares.sum(axis=1) + 1e-15
        squares = (values - (shares @ values / counts)[:, None]) ** 2
        variances = np.einsum("kn,kn->k", shares, squares) / counts + LEAST_VARIANCE
        heights = np.log(counts / len(values)) - np.log(2 * np.pi * variances) / 2
        logs = heights[:, None] - squares / (2 * variances[:, None])
        shares = np.exp(np.maximum(logs - (top := logs.max(axis=0)), -700))
        shares /= (total := shares.sum(axis=0))
        likelihood = (top + np.log(total)).mean()
        if is_done:
            break
        earlier, is_done = likelihood, abs(likelihood - earlier) < TOLERANCE
    return float((3 * len(sizes) - 1) * np.log(len(values)) - 2 * len(values) * likelihood)


def seeded_sweep(ordered: Floats, seed: int) -> Sweep:
    """Return the sweep as the paper makes it: by `KMeans`, from one random start for each K."""
    from sklearn.cluster import KMeans  # a second to import
    from sklearn.exceptions import ConvergenceWarning

    def partitions(values: Floats, most: int, noise: float) -> Iterator[Edges]:
        yield np.array([0, len(values)])
        for k in range(2, min(most, len(np.unique(values))) + 1):
            labels = KMeans(k, n_init=1, random_state=seed).fit_predict(values[:, None])
            yield np.array([0, *(np.flatnonzero(np.diff(labels)) + 1), len(values)])

    # On samples this small, threads only cost time.
    with (
        _threads().limit(limits=1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return sweep(ordered, partitions)


_threads = cache(ThreadpoolController)
