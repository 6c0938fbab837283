"""What would pass for structure and is none: stray values, rounding and copies."""

import numpy as np

from analysis.arrays import Floats

# Up to this many distinct rows may be exact groups, where more are taken to be rounded.
FEW_ROWS = 10


def pull_in(column: Floats) -> Floats:
    """Return the column with no gap in its tails wider than the range of the middle 98%.

    Otherwise one slip, such as 9999 for a missing value, would flatten its column. Clipping would
    pile a heavy tail up into a cluster.
    """
    ordered, near = np.sort(column), column.copy()
    skipped = max(len(column) // 100, int(len(column) >= 20))
    if reach := ordered[-1 - skipped] - ordered[skipped]:
        for sign, tail in (1, ordered[-1 - skipped :]), (-1, -ordered[skipped::-1]):
            gaps = np.diff(tail)
            if len(wide := np.flatnonzero(gaps > reach * (1 + 1e-6))):
                far = sign * column > tail[wide[0]]
                closed = tail[0] + np.minimum(gaps, reach).cumsum()
                near[far] = sign * closed[np.searchsorted(tail[1:], sign * column[far])]
    return near


def unround(values: Floats) -> Floats:
    """Return the rows with ties spread over their rounding step, whose gaps are no valleys."""
    # Values that differ only in their last digits, as 0.1 + 0.2 and 0.3 do, are tied too.
    grain: Floats = np.ldexp(1.0, np.frexp(np.ptp(values, axis=0))[1] - 36)
    values = np.rint(values / grain) * grain
    distinct, first, repeats = np.unique(values, axis=0, return_index=True, return_counts=True)
    if len(distinct) <= FEW_ROWS:
        if not any(map(_is_scale, distinct.T)):
            return values
    elif any(map(_is_fine, distinct.T)):
        # Finely measured rows are equal only as copies, which are no further evidence.
        # A row that is far commoner than the rest still stands out.
        kept = np.maximum(repeats // (2 * repeats.mean()), 1).astype(int)
        values = values[np.sort(first.repeat(kept))]
    random = np.random.default_rng(0)
    for column in values.T:
        levels, level, counts = np.unique(column, return_inverse=True, return_counts=True)
        if len(levels) > 1:
            gaps = np.diff(levels)
            # An end value has one gap, which may be empty space: its neighbour's step is safer.
            inner = np.minimum(gaps[1:], gaps[:-1]) if len(gaps) > 1 else gaps[:0]
            steps = np.pad(inner, 1, "edge") if len(inner) else gaps.repeat(2)
            order = np.lexsort([random.random(len(column)), level])
            ranks = order.argsort() - (counts.cumsum() - counts)[level]
            column += steps[level] * ((ranks + 0.5) / counts[level] - 0.5)
    return values


def _is_scale(column: Floats) -> bool:
    """Return whether four values follow each other in even steps, as ratings and counts do."""
    gaps = np.diff(np.unique(column))
    even = np.isclose(gaps[1:], gaps[:-1], rtol=1e-3, atol=0)
    return bool((even[1:] & even[:-1]).any())


def _is_fine(column: Floats) -> bool:
    """Return whether the rounding step is small beside the usual gap between neighbours."""
    gaps = np.diff(np.unique(column))
    return bool(len(gaps) and 10 * gaps.min() < np.median(gaps))
