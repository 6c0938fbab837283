"""Ties: those of rounding are spread over the interval that they stand for, and copies counted."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints

# Gaps within this ratio are steps of one grid. It passes log 1, log 2, log 3, but no missing step.
ALIKE = 3**0.5
# A heap is this many times as frequent as either neighbour, and this many values more.
HEAP_RATIO, HEAP_EXCESS = 1.4, 5
# A heap with less than this share of the next one's excess is taken for chance.
DWARFED = 0.2
# As a share of the spread, the most that 0.1 + 0.2 and 0.3 may differ.
SAME = 1e-10
# Up to this many distinct values are groups in themselves, however often each is repeated.
FEW = 6
# On a grid, the lower quartile of the gaps equals their median. At random it is 0.42 of it.
UNEVEN = 0.6


@dataclass(frozen=True)
class Grain:
    step: float = 0.0
    """The usual gap between distinct values."""
    copies: float = 1.0
    """How many of the values are worth one independent value."""


def grain(ordered: Floats) -> Grain:
    """Return how coarse sorted values are. Ties are copies unless the values lie on a grid."""
    values, counts = _distinct(ordered)
    if len(values) <= FEW:
        return Grain()
    gaps, counts = np.sort(np.diff(values)), np.sort(counts)
    step = float(gaps[len(gaps) // 2])
    if gaps[len(gaps) // 4] > UNEVEN * (1 + 1e-6) * step:
        return Grain(step)
    # A spike, such as one of zeros, says nothing about the other values.
    counts = np.minimum(counts, counts[(len(counts) - 1) * 9 // 10])
    # Repeats that all values share are copies. A further tie may be a copy or a true equal, so it
    # counts by the root of Kish's design effect.
    return Grain(step, float(np.sqrt(counts[0] * (counts @ counts) / counts.sum())))


def unrounded(ordered: Floats) -> Floats:
    """Return the sorted values, with those that share a grid point spread evenly over its cell."""
    values, counts = _distinct(ordered)
    if len(values) == len(ordered):
        return ordered
    return np.sort(_spread(values, counts, _reach(values)))


def _distinct(ordered: Floats) -> tuple[Floats, Ints]:
    """Return the distinct values, and how often each occurs."""
    margin = len(ordered) // 100
    differs = np.diff(ordered) > SAME * (ordered[-1 - margin] - ordered[margin])
    edges = np.flatnonzero(np.concatenate([[True], differs, [True]]))
    return ordered[edges[:-1]], np.diff(edges)


def _spread(values: Floats, counts: Ints, reach: Floats) -> Floats:
    """Return the values spread over their cells, and the excess of heaps over a coarser grid's."""
    level = _larger_neighbour(counts)
    heaps = np.flatnonzero(counts > HEAP_RATIO * level + HEAP_EXCESS)
    excess = (counts - level)[heaps]
    heaps = heaps[excess > DWARFED * _larger_neighbour(excess)]
    if not _are_heaps(values, heaps):
        return _filled(values, counts, reach)
    rest = counts.copy()
    rest[heaps] = level[heaps]
    coarser = np.maximum(_reach(values[heaps]), reach[:, heaps])
    heaped = _spread(values[heaps], (counts - rest)[heaps], coarser)
    return np.concatenate([_filled(values, rest, reach), heaped])


def _larger_neighbour(counts: Ints) -> Ints:
    padded = np.concatenate([[0], counts, [0]])
    return np.asarray(np.maximum(padded[:-2], padded[2:]))


def _are_heaps(values: Floats, heaps: Ints) -> bool:
    """Return whether other values fill the space between these, unlike between narrow groups."""
    if len(heaps) <= 3:
        return False
    widest = np.maximum.reduceat(np.diff(values[: heaps[-1] + 1]), heaps[:-1])
    return bool(np.median(widest / np.diff(values[heaps])) < 1 / ALIKE)


def _reach(values: Floats) -> Floats:
    """Return how far each distinct value's cell extends, in two rows: down and up.

    It takes three like gaps to make a grid, either in a row or as the smallest. Any other gap is
    empty space, so up to three distinct values stay points.
    """
    gaps = np.diff(values)
    if len(gaps) < 3:
        return np.zeros((2, len(values)))
    finest = gaps.min() if np.count_nonzero(gaps < ALIKE * gaps.min()) >= 3 else 0.0
    alike = (gaps[1:] < ALIKE * gaps[:-1]) & (gaps[:-1] < ALIKE * gaps[1:])
    is_step = np.convolve(alike[1:] & alike[:-1], [True] * 3)
    steps = np.concatenate([[0], gaps * is_step, [0]])
    sides = np.stack([steps[:-1], steps[1:]])
    room = np.concatenate([[np.inf], gaps, [np.inf]])
    borrowed = np.minimum(np.maximum(sides[::-1], finest), [room[:-1], room[1:]])
    return np.where(sides > 0, sides, borrowed) / 2


def _filled(values: Floats, counts: Ints, reach: Floats) -> Floats:
    """Return the copies of each value, evenly spaced in its cell. A lone value stays in place."""
    size = counts.repeat(counts)
    place = np.arange(len(size)) - (counts.cumsum() - counts).repeat(counts)
    down, up = reach.repeat(counts, axis=1)
    return np.asarray(values.repeat(counts) + (place * up - (size - 1 - place) * down) / size)
