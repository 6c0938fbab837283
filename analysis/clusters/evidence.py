"""The sweep over k that every method reads. Each part is computed only if one needs it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import Curves, contrast_curves, nearest, score, uniform_box
from analysis.clusters.points import Prepared
from analysis.clusters.rules import gap_curve
from analysis.clusters.som import fit_maps

REFERENCES = 19
# Whatever needs reference curves, or every pair of rows, takes a subsample of this size.
TEST_ROWS = 1000
PAIR_ROWS = 2000
SPLITS = 5
STRENGTH = 0.8

Track = Callable[[Sequence[int], str], Iterable[int]]
"""Wraps the steps of a stage, given with its name, as `rich.progress.track` does."""


def untracked(steps: Sequence[int], stage: str) -> Iterable[int]:
    return steps


@dataclass(frozen=True)
class Evidence:
    """The curves of a prepared table. Position k − 1 of each holds the value for k clusters."""

    data: Prepared
    max_k: int
    limit: int | None = None
    """The most clusters that the user allows."""
    index: str = "sums"
    track: Track = untracked

    @cached_property
    def curves(self) -> Curves:
        ks = range(1, self.max_k + 1)
        maps = fit_maps(self.data.points, ks)
        tracked = (each for _, each in zip(self.track(ks, "Maps"), maps, strict=True))
        return score(self.data.points, tracked, self.index)

    @cached_property
    def tested(self) -> Curves:
        """The curves of the rows that are compared with references."""
        if len(self.data.points) <= TEST_ROWS:
            return self.curves
        return contrast_curves(self.data.points[:TEST_ROWS], self.max_k, self.index)

    @property
    def tested_rows(self) -> int:
        return min(len(self.data.points), TEST_ROWS)

    @cached_property
    def references(self) -> Floats:
        """ln C in boxes with the data's principal standard deviations, a row for each."""
        sides = np.sqrt(12) * self.data.points[:TEST_ROWS].std(axis=0)
        return np.array([each.log_contrast for each in self._boxes(sides, "Reference")])

    @cached_property
    def gap(self) -> tuple[Floats, Floats]:
        """Gap(k) and its standard error, against boxes that span each principal component."""
        boxes = self._boxes(np.ptp(self.data.points[:TEST_ROWS], axis=0), "Gap")
        return gap_curve(self.tested.log_error, np.array([each.log_error for each in boxes]))

    def _boxes(self, sides: Floats, stage: str) -> list[Curves]:
        return [
            contrast_curves(uniform_box(sides, self.tested_rows, seed), self.max_k, self.index)
            for seed in self.track(range(REFERENCES), stage)
        ]

    @cached_property
    def silhouettes(self) -> Floats:
        points = self.data.points[:PAIR_ROWS]
        distances = cdist(points, points)
        labels = (nearest(points, centers)[0] for centers in self.curves.centers)
        return np.array([_silhouette(distances, each) for each in labels])

    @cached_property
    def jumps(self) -> Floats:
        """Sugar and James's (2003) steps in distortion^(−m/2), as shares of its largest value."""
        logs = -self.data.points.shape[1] / 2 * self.curves.log_error
        return np.asarray(np.diff(np.exp(logs - logs.max()), prepend=0))

    @cached_property
    def strengths(self) -> Floats:
        """Tibshirani and Walther's (2005) prediction strength, averaged over random halvings.

        A k gets no more halvings once its mean over all of them can no longer reach STRENGTH.
        """
        points, (sums, tries) = self.data.points[:PAIR_ROWS], np.zeros((2, self.max_k))
        sums[0], ks = 1, list(range(2, min(self.max_k, len(points) // 4) + 1))
        for split in self.track(range(SPLITS), "Prediction strength"):
            if ks := [k for k in ks if sums[k - 1] + SPLITS - split >= STRENGTH * SPLITS]:
                train, test = np.array_split(np.random.default_rng(split).permutation(points), 2)
                for k, *maps in zip(ks, fit_maps(test, ks), fit_maps(train, ks), strict=True):
                    sums[k - 1] += _strength(*(nearest(test, each)[0] for each in maps))
                    tries[k - 1] += 1
        return np.asarray(sums / np.maximum(tries, 1))


def _silhouette(distances: Floats, labels: Ints) -> float:
    """Return the mean silhouette. scikit-learn would check and copy the distances for each k."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return 0
    sums, rows = distances @ np.eye(len(sizes))[labels], np.arange(len(labels))
    own = sums[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    sums[rows, labels] = np.inf
    other = (sums / sizes).min(axis=1)
    return float(((other - own) / np.maximum(own, other) * (sizes[labels] > 1)).mean())


def _strength(labels: Ints, predicted: Ints) -> float:
    """Return the worst cluster's share of pairs that the other half's map also puts together."""
    counts = np.zeros((labels.max() + 1, predicted.max() + 1))
    np.add.at(counts, (labels, predicted), 1)
    sizes = counts.sum(axis=1)
    return float(((counts * (counts - 1)).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)).min())
