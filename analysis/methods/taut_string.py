"""The excess mass of Müller and Sawitzki (1991), found by pulling a string taut.

The excess mass against k modes is the most that k + 1 intervals can hold above one level of
density, beyond what k can. A string pulled taut in a band around the empirical distribution
function (Davies and Kovac 2004) keeps, at every level at once, just the intervals whose excess is
more than the band's width. So the excess mass is the widest band in which the string's slope is
above some level in k + 1 stretches. Masses are counted in values here, not as shares.
"""

import diptest
import numpy as np

from analysis.arrays import Bools, Floats, Ints

PRECISION = 1e-3


def excess_mass_of(ordered: Floats, k: int) -> float:
    """Return the excess mass against k modes, from below, to a thousandth of itself."""
    low, high = 1.0, _twice_the_dip(ordered)
    while k > 1 and high > low * (1 + PRECISION):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if exceeds(ordered[None], k, middle)[0] else (low, middle)
    return high if k == 1 else low


def exceeds(samples: Floats, k: int, mass: float) -> Bools:
    """Return whether each sorted row's excess mass against k modes is above this one."""
    if k == 1:
        return np.array([_twice_the_dip(row) > mass for row in samples], bool)
    rows, _, stretches = _levels(*_strings(samples, mass), samples.shape[1])
    return np.bincount(rows[stretches > k], minlength=len(samples)) > 0


def string_valleys(ordered: Floats, mass: float) -> Floats:
    """Return the middle of the widest gap between each two intervals that hold this much excess."""
    knots, sides, slopes = _strings(ordered[None], mass)
    _, levels, stretches = _levels(knots, sides, slopes, len(ordered))
    is_high = slopes >= levels[stretches.argmax()]
    lows = knots[1:][is_high[1:] != is_high[:-1]][int(not is_high[0]) : -1].reshape(-1, 2)
    gaps = np.diff(ordered)
    widest = np.array([start + gaps[start:end].argmax() for start, end in lows], np.intp)
    return np.asarray(ordered[widest] + gaps[widest] / 2)


def _levels(knots: Ints, sides: Ints, slopes: Floats, n: int) -> tuple[Ints, Floats, Ints]:
    """Return the rows' peaks and valleys from the top: row, slope, and the stretches that high."""
    turns = np.flatnonzero(np.diff(sides, append=1))
    turns = turns[np.lexsort((sides[turns], -slopes[turns], knots[turns] // n))]
    # A peak begins a stretch, and a valley joins two. Each row's last valley leaves none.
    return knots[turns] // n, slopes[turns], sides[turns].cumsum()


def _twice_the_dip(ordered: Floats) -> float:
    return 2 * len(ordered) * float(diptest.dipstat(ordered, allow_zero=False, sort_x=False))


def _strings(samples: Floats, mass: float) -> tuple[Ints, Ints, Floats]:
    """Return where the flattened rows' strings touch their bands, the side, and the slope after.

    The side is 1 above, and −1 below. Where a straight piece leaves the band furthest, the string
    must touch it. So each round bends all pieces of all rows there, and goes on with the bent ones.
    """
    values, radius = samples.ravel(), (mass - 1) / 2  # a value's own step takes up 1
    starts: Ints = np.arange(0, len(values), samples.shape[1])
    ends, sides = starts + samples.shape[1] - 1, np.zeros(len(values), np.intp)
    sides[starts], sides[ends] = 1, -1
    while (is_open := (ends - starts > 1) & (values[ends] > values[starts])).any():
        starts, ends = starts[is_open], ends[is_open]
        sizes = ends - starts - 1
        firsts = sizes.cumsum() - sizes
        inner = np.arange(sizes.sum()) + (starts + 1 - firsts).repeat(sizes)
        heights = starts + radius * sides[starts]
        slopes = (ends + radius * sides[ends] - heights) / (values[ends] - values[starts])
        above = (values[inner] - values[starts].repeat(sizes)) * slopes.repeat(sizes)
        above += heights.repeat(sizes) - inner
        furthest = np.maximum.reduceat(distances := np.abs(above), firsts)
        found = np.flatnonzero(distances == furthest.repeat(sizes))
        bent = furthest > radius + 1e-9
        found = found[np.searchsorted(found, firsts[bent])]
        sides[bends := inner[found]] = np.sign(above[found])
        starts, ends = np.concatenate([starts[bent], bends]), np.concatenate([bends, ends[bent]])
    knots = np.flatnonzero(sides)
    rises = np.diff(knots + radius * sides[knots], append=0)
    runs = np.diff(values[knots], append=0)
    slopes = np.divide(rises, runs, out=np.full(len(knots), np.inf), where=runs > 0)
    slopes[(knots + 1) % samples.shape[1] == 0] = -1  # beyond a row's end
    return knots, sides[knots], slopes
