"""Joining the cells of a map that no valley separates, for one column and for the pilot scaling.

A uniform reference tells only that data are not uniform, which skewed data are not either.
"""

from itertools import combinations

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.clusters.curves import nearest

# The line between two centres has this many bins, and goes on for a quarter beyond each.
BINS = 24
BEYOND = BINS // 4
WINDOWS = (6, 9, 12)
# The tube around that line is wide enough for this share of the two cells' points.
TUBE = 0.9
# A valley holds at most this share of the lower peak.
SHARE = 0.75
# The map cuts one cluster where chance left it thin. Such halves lie further from their centres
# than this share of the step between them, and their valley must be deeper.
LOOSE = 0.22
LOOSE_DEPTH = 1.5
# The chance of so wide a gap among uniform points, of which this many count on each side.
GAP_CHANCE = 1e-3
FEW = 8


def join_cells(points: Floats, centers: Floats, depth: float) -> Ints:
    """Return, for each of the centres, the number of its cluster: 0, 1, …

    A valley must lie `depth` standard errors below the peaks on both sides.
    """
    labels, own, _ = nearest(points, centers)
    sizes = np.bincount(labels, minlength=len(centers))
    # A point draws its centre towards itself, which in many dimensions digs a valley of its own.
    pull = own**2 / np.maximum(sizes - 1, 1)[labels]
    # Only the directions in which the centres differ can tell them apart.
    basis = np.linalg.svd(centers[1:] - centers[0], full_matrices=False)[2].T
    points, centers = points @ basis, centers @ basis
    radius = np.median(nearest(points, centers)[1])
    heights = [int((_squared_lengths(points - center) <= radius**2).sum()) for center in centers]

    links = []
    for a, b in _neighbours(centers):
        toward = pull * ((labels == a).astype(float) - (labels == b))
        members = (labels == a) | (labels == b)
        if not (
            sizes[a] and sizes[b] and _has_valley(points, centers[[a, b]], members, toward, depth)
        ):
            links.append(
                (-min(heights[a], heights[b]), _squared_lengths(centers[a] - centers[b]), a, b)
            )

    # From the densest link down, so that a cell of strays joins one cluster and bridges no two.
    groups, peaks = np.arange(len(centers)), np.array(heights)
    for saddle, _, a, b in sorted(links):
        low, high = sorted(groups[[a, b]], key=lambda group: peaks[group])
        if not _is_valley(np.array(-saddle), peaks[low], depth):
            groups[groups == low] = high
    return np.unique(groups, return_inverse=True)[1]


def _squared_lengths(vectors: Floats) -> Floats:
    squares: Floats = np.einsum("...i,...i->...", vectors, vectors)
    return squares


def _neighbours(centers: Floats) -> list[tuple[int, int]]:
    """Return Gabriel's graph: the pairs with no other centre nearer to their midpoint."""
    squares = _squared_lengths(centers[:, None] - centers)
    return [
        (a, b)
        for a, b in combinations(range(len(centers)), 2)
        if (squares[a] + squares[b]).min() >= squares[a, b]
    ]


def _has_valley(points: Floats, ends: Floats, members: Bools, toward: Floats, depth: float) -> bool:
    """Return whether the density has a valley between two centres.

    It looks along a tube, since two cells alone have a waist where they meet, even in uniform data.
    """
    offsets, line = points - ends[0], ends[1] - ends[0]
    length = _squared_lengths(line)
    along = offsets @ line
    steps = along[members] / length
    if np.abs(steps - (steps > 0.5)).mean() > LOOSE:
        depth += LOOSE_DEPTH
    aside = _squared_lengths(offsets) - along**2 / length
    inside = aside <= np.quantile(aside[members], TUBE) + 1e-9 * length
    positions = (along + toward) / length
    if has_gap(positions[inside | members]):
        return True
    # The tube alone would miss where the two cells of a curved cluster meet, off to one side.
    return has_dip(positions[inside], depth) and has_dip(positions[members], depth)


def has_gap(positions: Floats, chances: int = 1) -> bool:
    """Return whether the middle has a gap too wide for chance, which even few points can show."""
    below, above = positions[positions < 0.5], positions[positions >= 0.5]
    if (n := 2 * min(len(below), len(above), FEW)) < 6:
        return False
    gap = (above.min() - below.max()) / np.ptp(positions)
    return bool(chances * (n - 1) * (1 - gap) ** (n - 2) < GAP_CHANCE)


def has_dip(positions: Floats, depth: float) -> bool:
    """Return whether a window holds clearly fewer points than one on either side of it."""
    reach = BEYOND / BINS + 1e-4  # so that exact centres lie on no bin's edge
    counts = np.histogram(positions, BINS + 2 * BEYOND, (-reach, 1 + reach))[0]
    for width in WINDOWS:
        held = np.convolve(counts, np.ones(width), "valid")
        before = np.maximum.accumulate(held)[: -2 * width]
        after = np.maximum.accumulate(held[::-1])[::-1][2 * width :]
        if _is_valley(held[width:-width], np.minimum(before, after), depth):
            return True
    return False


def _is_valley(low: Floats, peak: Floats, depth: float) -> bool:
    """Return whether any low count lies `depth` standard errors below its peak.

    A count's root has a variance of 1/4. The added 1 keeps small counts near the exact test.
    """
    deep = np.sqrt(2) * (np.sqrt(peak) - np.sqrt(low + 1)) > depth
    return bool((deep & (low <= SHARE * peak)).any())
