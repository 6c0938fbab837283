"""Two general clustering methods as ways to count modes, and k-means from a random start."""

import math
import warnings
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from analysis.arrays import Floats
from analysis.methods.kmeans import Edges
from analysis.methods.states import States, midway, states_between, thinned
from analysis.methods.sweep import Sample, Sweep, sweep

EPSILON = 0.1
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
    values, reach = _standardised(sample.ordered), EPSILON * (1 + 1e-6)  # rounding decides no tie
    near = np.searchsorted(values, values + reach) - np.searchsorted(values, values - reach)
    cores = np.flatnonzero(near >= max(LEAST_CORE, math.ceil(CORE_SHARE * len(values))))
    ends = np.flatnonzero(np.diff(values[cores]) > reach)
    below, above = sample.ordered[cores[ends]], sample.ordered[cores[ends + 1]]
    return states_between(sample.ordered, midway(below, above))


def gmm_bic(sample: Sample) -> States:
    """Return the k-means states for the number of normal components with the best BIC.

    The components themselves can nest, so they would give no breaks.
    """
    ordered = thinned(sample.ordered, MOST_FITTED)
    if len(sample.sweep.partitions) == 1 or len(ordered) < 3:
        return sample.sweep.partitions[0]
    starts = sample.sweep if ordered is sample.ordered else sweep(ordered)
    values = _standardised(ordered)
    scores = [mixture_bic(values, partition.sizes) for partition in starts.partitions]
    return sample.sweep.partitions[int(np.argmin(scores))]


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
