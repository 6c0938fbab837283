"""Several methods' answers for one table, with all that its figures need, as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import regression
from analysis.clusters.estimate import TABLE_METHODS, Clustering, conclude, gather
from analysis.clusters.evidence import Track, untracked

SHOWN_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Overview:
    chosen: Clustering
    answers: dict[str, int]
    log_contrast: Floats
    """ln C for k = 1 … K."""
    line: tuple[float, float] | None
    """The paper's regression: its slope and intercept."""
    references: Floats
    tested: Floats | None
    """ln C of the subsample that the references match, where the table is larger."""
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
        answers={key: (chosen if key == method else conclude(evidence, key)).k for key in others},
        log_contrast=evidence.curves.log_contrast,
        line=regression(evidence.curves.log_contrast),
        references=evidence.references,
        tested=None if evidence.tested is evidence.curves else evidence.tested.log_contrast,
        components=np.array(data.points[:SHOWN_ROWS, :2]),
        explained=variances[:2] / (variances.sum() or 1),
        labels=chosen.labels[data.rows[:SHOWN_ROWS]],
    )
