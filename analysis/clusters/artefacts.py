"""What would pass for structure and is none: stray values, rounding and copies."""

import numpy as np

from analysis.arrays import Floats
from analysis.methods.unrounding import FEW, grain, unrounded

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


def untied(values: Floats) -> Floats:
    """Return the rows without their copies, and with each column `unrounded`."""
    # Values that differ only in their last digits, as 0.1 + 0.2 and 0.3 do, are tied too.
    last_digit: Floats = np.ldexp(1.0, np.frexp(np.ptp(values, axis=0))[1] - 36)
    values = np.rint(values / last_digit) * last_digit
    _, first, repeats = np.unique(values, axis=0, return_index=True, return_counts=True)
    are_groups = len(first) <= FEW_ROWS
    if not are_groups and any(grain(np.sort(column)).copies > 1 for column in values.T):
        # Finely measured rows are equal only as copies, which are no further evidence.
        # A row that is far commoner than the rest still stands out.
        kept = np.maximum(repeats // (2 * repeats.mean()), 1).astype(int)
        values = values[np.sort(first.repeat(kept))]
    random = np.random.default_rng(0)
    for column in values.T:
        order, levels = np.lexsort([random.random(len(column)), column]), np.unique(column)
        spread = unrounded(column[order])
        if not are_groups and 1 < len(levels) <= FEW and (spread == column[order]).all():
            # Beside other columns, one of a few codes would cut every cluster into slices.
            spread += np.diff(levels).min() * (random.random(len(column)) - 0.5)
        column[order] = spread
    return values
