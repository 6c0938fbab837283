"""Groups of any shape that empty space surrounds: single linkage, cut where a link is a gap."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from analysis.arrays import Floats, Ints
from analysis.clusters.tuning import Tuning


def islands(points: Floats, tuning: Tuning) -> Ints:
    """Return the number of each point's island. Strays join the island nearest to them."""
    n = len(points)
    if n <= max(2 * tuning.island_rows, tuning.wide_gap):
        return np.zeros(n, np.intp)
    distances, neighbours = KDTree(points).query(points, tuning.wide_gap + 1)

    def is_gap(length: float, sides: list[list[int]]) -> bool:
        def spans(rank: int) -> bool:
            return all((distances[side, rank] < length).mean() > tuning.core for side in sides)

        # Chance leaves narrow gaps in a thin band, but none that many rows face from both sides.
        if not spans(tuning.narrow_gap):
            return False
        needed = tuning.shore_rows if spans(tuning.wide_gap // 2) else tuning.narrow_shore_rows
        return spans(tuning.wide_gap) or all(
            _facing(points[own], points[other], length) >= needed
            for own, other in (sides, sides[::-1])
        )

    island, members = np.arange(n), [[row] for row in range(n)]
    for length, *ends in _links(distances, neighbours):
        small, large = sorted(island[ends], key=lambda each: len(members[each]))
        sides = [members[small], members[large]]
        if len(sides[0]) < tuning.island_rows or not is_gap(length, sides):
            island[members[small]] = large
            members[large] += members[small]
    return np.unique(island, return_inverse=True)[1]


def _links(distances: Floats, neighbours: Ints) -> list[tuple[float, int, int]]:
    """Return the length and ends of each link in the spanning forest, from the shortest."""
    n, each = distances.shape
    # A sparse matrix would take a length of 0 for no link.
    lengths = np.maximum(distances.ravel(), np.finfo(float).tiny)
    graph = csr_array((lengths, (np.arange(n).repeat(each), neighbours.ravel())), (n, n))
    forest = minimum_spanning_tree(graph).tocoo()
    return sorted(zip(forest.data.tolist(), forest.row.tolist(), forest.col.tolist(), strict=True))


def _facing(own: Floats, other: Floats, gap: float) -> int:
    """Return the number of points in a strip beside the gap that is as wide as the gap."""
    return int(np.isfinite(KDTree(other).query(own, distance_upper_bound=2 * gap)[0]).sum())
