"""Running the table methods on a scatter plot, in pieces that can be stored one by one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.study.item_kinds import SCATTER
from analysis.study.picks.registries import registry_of

# Raise this with any change to what is stored, or to the preparation that all methods share.
LAYOUT = 1
MOST_COLOURED = 1000
FIRST_LETTER = ord("0")


@dataclass(frozen=True)
class PointClusters:
    """What a method makes of a scatter plot. The largest cluster comes first."""

    centers: Sequence[Sequence[float]]
    letters: str
    """A character for the cluster of each of `coloured_rows`, which is far shorter than a list."""
    notes: Sequence[str]

    @classmethod
    def of(cls, points: Floats, labels: Ints, notes: Sequence[str]) -> "PointClusters":
        shares = points / np.bincount(labels)[labels, None]  # whose sums cannot overflow
        centers = np.transpose([np.bincount(labels, column) for column in shares.T])
        letters = "".join(map(chr, FIRST_LETTER + labels[coloured_rows(len(points))]))
        return cls(centers.tolist(), letters, notes)

    @property
    def k(self) -> int:
        return len(self.centers)

    @property
    def labels(self) -> Ints:
        return np.array([ord(letter) - FIRST_LETTER for letter in self.letters])


def coloured_rows(count: int) -> Ints:
    """Returns the points whose clusters are kept for figures: all, or a fixed random choice."""
    # The legacy generator's stream is the same in every release of NumPy.
    return np.random.RandomState(0).permutation(count)[:MOST_COLOURED]


def piece_of(key: str) -> str:
    """Returns the name under which a pick is stored, which no one-column method's key can be."""
    return f"{key} (scatter)"


@cache
def sklearn_version() -> str:
    return version("scikit-learn")  # its random starts and its HDBSCAN may differ between releases


def scatter_versions(keys: Iterable[str]) -> dict[str, str]:
    found = {key: f"{registry_of(SCATTER)[key].version}.{LAYOUT}" for key in keys}
    if "hdbscan" in found:
        found["hdbscan"] += f" {sklearn_version()}"
    return {piece_of(key): text for key, text in found.items()}


def run_missing(points: Floats, known: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Returns the outputs of those methods that are not known."""
    if not (missing := [key for key in keys if piece_of(key) not in known]):
        return {}
    from analysis.clusters.plane_methods import as_shown, pick_in_plane  # as late as `registry_of`

    evidence = as_shown(points)
    picks = {piece_of(key): pick_in_plane(key, evidence) for key in missing}
    return {
        piece: {
            "clusters": astuple(PointClusters.of(points, pick.labels, pick.notes)),
            "reason": pick.reason and astuple(pick.reason),
        }
        for piece, pick in picks.items()
    }
