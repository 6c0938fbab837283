"""Exact one-dimensional k-means by branch and bound, for all K at once.

The usual dynamic programme visits every value for every cut of every K. This one groups the gaps
between values into cells, rules out the cells in which a cut cannot lie, and divides the rest
until each is a single gap. docs/reference/methods.md gives the argument.

k-means maximises the *gain*: over the states, Σ (sum of values)² / (number of values).
Arrays have a row for each cut of each K (all first cuts, then all second cuts, …) and a column
for each cell in which that cut may still lie.
"""

import numpy as np

from analysis.arrays import Floats, Ints

FIRST_CELLS = 32
BRANCHES = 3
MOST_CELLS = 150
# Gains closer than this share of the total sum of squares are tied; the earlier cut wins.
TIE = 1e-13


def bounded_search(
    values: Floats, weights: Ints, max_k: int, noise: float = 0
) -> list[Ints] | None:
    """Return the edges of the best partitions of sorted, distinct values for K = 2 … max_k.

    `noise` widens TIE. The result is None if too many partitions are nearly tied to rule them out.
    """
    centred = values - np.average(values, weights=weights)
    counts = np.concatenate([[0.0], np.cumsum(weights)])
    # Summed inwards from both ends, since rounding error in a far tail's sum would be magnified.
    below, above = np.split(
        centred * weights, [np.searchsorted(centred, 0).clip(1, len(values) - 1)]
    )
    sums = np.concatenate([[0.0], np.cumsum(below[:-1]), -np.cumsum(above[::-1])[::-1], [0.0]])
    tie = max(TIE, noise) * np.sum(weights * centred**2)

    # A cell's bound is loose by about count × width², which this power makes alike in dense and
    # sparse stretches. The constant limits how often a cell must be divided.
    room = np.diff(values) ** (2 / 3)
    room = 0.2 + room / room.mean()
    places = np.cumsum(room) - room / 2

    cut_of_row, problem_of_row = np.triu_indices(max_k - 1)
    rows = np.arange(len(cut_of_row))
    cells = np.tile(np.arange(FIRST_CELLS), (len(rows), 1))
    width = room.sum() / FIRST_CELLS
    while True:
        # A cell holds the gaps between values[low] and values[high].
        low, high = np.searchsorted(places, np.stack([cells, cells + 1]) * width)
        empty = low == high
        low = np.minimum(low, len(values) - 2)
        high = np.maximum(high, low + 1)

        # Moving the values inside a cell to its two ends, keeping their mean, can only raise the
        # best gain, and leaves one place to cut: hence an upper bound for any cut in the cell.
        inner_count, inner_sum = counts[high] - counts[low + 1], sums[high] - sums[low + 1]
        moved_down = (centred[high] * inner_count - inner_sum) / (values[high] - values[low])
        moved_down = moved_down.clip(0, inner_count)
        count_below = counts[low + 1] + moved_down
        sum_below = sums[low + 1] + moved_down * centred[low]
        bound = _best_gain_through(count_below, sum_below, low, high, counts[-1], cut_of_row)
        bound[empty] = -np.inf

        # Real cuts in the most promising cells give a gain that the best partition must reach.
        best = (bound >= bound.max(axis=1, keepdims=True) - tie).argmax(axis=1)
        edges = np.full((max_k - 1, max_k + 1), len(values))
        edges[:, 0] = 0
        cuts = np.searchsorted(counts, count_below[rows, best].round())
        edges[problem_of_row, cut_of_row + 1] = cuts
        edges.sort(axis=1)
        sizes = np.diff(counts[edges])
        reached = (np.diff(sums[edges]) ** 2 / np.maximum(sizes, 1)).sum(axis=1)

        possible = bound >= reached[problem_of_row, None] - tie
        kept = possible.sum(axis=1).max()
        if kept > MOST_CELLS or not possible.any(axis=1).all():
            return None
        if (high - low)[possible].max() == 1:
            if np.count_nonzero(sizes) < len(rows) + max_k - 1:  # rounding emptied a state
                return None
            return [edges[k - 2, : k + 1] for k in range(2, max_k + 1)]
        cells = np.sort(cells[rows[:, None], np.argsort(~possible, kind="stable")[:, :kept]])
        cells = (cells[:, :, None] * BRANCHES + np.arange(BRANCHES)).reshape(len(rows), -1)
        width /= BRANCHES


def _best_gain_through(
    count_below: Floats, sum_below: Floats, low: Ints, high: Ints, total: float, cut_of_row: Ints
) -> Floats:
    """Return, for each cut and cell, the best gain of a partition with this cut in this cell."""
    before = sum_below**2 / count_below
    after = sum_below**2 / (total - count_below)  # the values sum to zero
    starts = np.searchsorted(cut_of_row, np.arange(cut_of_row[-1] + 2))
    steps = []
    for cut in range(1, len(starts) - 1):
        # The first row of the previous cut is the last cut of its K, and has no successor.
        left, right = slice(starts[cut - 1] + 1, starts[cut]), slice(starts[cut], starts[cut + 1])
        size = count_below[right, None, :] - count_below[left, :, None]
        size[size <= 0] = np.inf
        gain = (sum_below[right, None, :] - sum_below[left, :, None]) ** 2 / size
        gain[high[right, None, :] <= low[left, :, None] + 1] = -np.inf  # out of order
        before[right] = (before[left, :, None] + gain).max(axis=1)
        steps.append((left, right, gain))
    for left, right, gain in reversed(steps):
        after[left] = (after[right, None, :] + gain).max(axis=2)
    return before + after
