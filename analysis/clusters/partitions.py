"""Each kind of method's way from the evidence to a cluster for every row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import nearest
from analysis.clusters.evidence import PAIR_ROWS, Evidence
from analysis.clusters.shapes import COMPONENTS, find_clusters
from analysis.clusters.tuning import Tuning


@dataclass(frozen=True)
class Partition:
    labels: Ints
    """A number for the cluster of each prepared point."""
    notes: tuple[str, ...] = ()

    @property
    def k(self) -> int:
        return len(np.unique(self.labels))


def by_map(count: Callable[[Evidence], int | np.intp]) -> Callable[[Evidence], Partition]:
    """Return a method that takes each cell of the map for k = `count(evidence)` as a cluster."""

    def pick(evidence: Evidence) -> Partition:
        data, k = evidence.data, count(evidence)
        labels = nearest(data.points, evidence.curves.centers[k - 1])[0]
        if k == evidence.max_k < min(data.distinct, len(labels) // 2):
            note = f"The answer is the largest k that was tried, {k}. Try a larger one."
            return Partition(labels, (note,))
        return Partition(labels)

    return pick


def by_shapes(evidence: Evidence) -> Partition:
    sample = evidence.data.unrounded
    return extended(evidence, sample, find_clusters(sample, Tuning()))


def by_hdbscan(evidence: Evidence) -> Partition:
    # scikit-learn is slow to load, and only this method needs it.
    from sklearn.cluster import HDBSCAN

    sample = evidence.data.unrounded[:PAIR_ROWS]
    smallest, labels = max(len(sample) // 50, 5), np.full(len(sample), -1)
    if len(sample) >= 2 * smallest:
        labels = HDBSCAN(min_cluster_size=smallest, copy=True).fit_predict(sample)
    if (noise := labels < 0).all():
        note = "HDBSCAN found no clusters, so all rows count as one."
        return Partition(np.zeros(len(evidence.data.points), np.intp), (note,))
    note = f"HDBSCAN took {noise.sum():,} of {len(noise):,} rows for noise."
    notes = [f"{note} Each is shown in the nearest cluster."] if noise.any() else []
    return extended(evidence, sample[~noise], labels[~noise], *notes)


def extended(evidence: Evidence, sample: Floats, labels: Ints, *notes: str) -> Partition:
    """Return the clusters of all rows: each has that of the nearest point in the sample."""
    sizes, points = np.bincount(labels), evidence.data.points
    if evidence.limit and len(sizes) > evidence.limit:
        kept = np.isin(labels, np.argsort(-sizes, kind="stable")[: evidence.limit])
        sample, labels = sample[kept], labels[kept]
        notes += (
            f"{len(sizes)} clusters were found, but the largest k is {evidence.limit}. "
            "The rows of the smallest joined the nearest of the others.",
        )
    if len(sizes) == 1:
        return Partition(np.zeros(len(points), np.intp), notes)
    # A neighbour up to three times as far as the nearest will do, and is found far sooner.
    closest = KDTree(sample[:, :COMPONENTS]).query(points[:, :COMPONENTS], eps=2)[1]
    return Partition(labels[closest], notes)
