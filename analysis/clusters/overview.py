"""Several methods' answers for one table, with all that its figures need."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.estimate import TABLE_METHODS, Clustering, conclude, gather
from analysis.clusters.evidence import Evidence, Track, untracked

SHOWN_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Overview:
    chosen: Clustering
    answers: dict[str, int]
    evidence: Evidence
    """It holds the curves. Their references are drawn only when a figure asks for them."""
    components: Floats
    """A subsample's first two principal components, or its only one."""
    explained: Floats
    """Each component's share of the variance."""
    labels: Ints
    """The cluster of each row of `components`."""


def compare(
    values: Floats,
    method: str = "contrast",
    scaling: str = "within",
    max_k: int | None = None,
    index: str = "sums",
    others: Iterable[str] = tuple(TABLE_METHODS),
    track: Track = untracked,
) -> Overview:
    """Return what `estimate_clusters` finds, with the counts of the `others` methods beside it."""
    evidence = gather(values, scaling, max_k, index, track)
    chosen, data = conclude(evidence, method), evidence.data
    variances = data.points.var(axis=0)
    return Overview(
        chosen=chosen,
        answers={
            key: (chosen if key == method else TABLE_METHODS[key].pick(evidence)).k
            for key in others
        },
        evidence=evidence,
        components=np.array(data.points[:SHOWN_ROWS, :2]),
        explained=variances[:2] / (variances.sum() or 1),
        labels=chosen.labels[data.rows[:SHOWN_ROWS]],
    )
