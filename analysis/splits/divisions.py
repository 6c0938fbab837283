"""How marks divide one sorted column, and how alike two such divisions are.

A division is a row of ascending boundaries, so no value needs a label, and no cost but a search
depends on the number of values.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints

Marks = Sequence[float]
Number = TypeVar("Number", np.float64, np.intp)


@dataclass(frozen=True)
class Divisions:
    """Each has a row in both arrays, and a column for each boundary."""

    cuts: Floats
    """How many values lie below the boundary. Short rows are filled with the number of values."""
    places: Floats
    """Where it lies, in the values' units. Short rows are filled with infinity."""

    @classmethod
    def of(cls, ordered: Floats, marks: Sequence[Marks]) -> "Divisions":
        """Return the divisions of sorted values by each list of ascending marks.

        A value at a mark belongs to the group above it, as in `numpy.digitize`. A mark with all
        values on one side is dropped, and several with no value between are one, at their middle.
        """
        row = np.repeat(np.arange(len(marks)), [len(each) for each in marks])
        place = np.fromiter(chain.from_iterable(marks), np.float64, len(row))
        cut = np.searchsorted(ordered, place)
        divides = (cut > 0) & (cut < len(ordered))
        row, place, cut = row[divides], place[divides], cut[divides]
        _, first, repeats = np.unique(row * len(ordered) + cut, True, return_counts=True)
        row, middle = row[first], place[first] / 2 + place[first + repeats - 1] / 2
        column = np.arange(len(row)) - np.searchsorted(row, row)
        shape = len(marks), column.max(initial=0) + 1
        cuts, places = np.full(shape, float(len(ordered))), np.full(shape, np.inf)
        cuts[row, column], places[row, column] = cut[first], middle
        return cls(cuts, places)

    @property
    def boundaries(self) -> Ints:
        return np.asarray(np.isfinite(self.places).sum(axis=1))


def rand_indices(first: Floats, second: Floats, count: int) -> Floats:
    """Return the adjusted Rand index of each row of `first` with each of `second`.

    Both are `Divisions.cuts` of `count` values. As in scikit-learn, one group scores 1 with one
    group, and 0 with any other division.
    """
    mine, theirs = (_between(0, each, count) for each in (first, second))
    points = np.unique(first)
    starts, ends = (_at(points, second, each) for each in (theirs[:, :-1], theirs[:, 1:]))
    # Each cut in turn parts some of the pairs that the other division has together.
    parted = np.zeros((len(first), len(second)))
    for before, cut in zip(mine.T, first.T, strict=False):
        rows = np.flatnonzero(cut < count)
        before, cut, at = before[rows, None], cut[rows, None], np.searchsorted(points, cut[rows])
        parted[rows] += (cut - np.maximum(starts[at], before)) * (ends[at] - cut)
    pairs, a, b = count * (count - 1) / 2, _together(mine)[:, None], _together(theirs)
    by_chance = np.maximum(a * (pairs - b) + b * (pairs - a), 1)
    return np.asarray(1 - pairs * (2 * parted + a - b) / by_chance)


def pairings(first: Floats, second: Floats) -> Floats:
    """Return how many boundaries pair off, and their summed distance, in shape (first, second, 2).

    Both are `Divisions.places`. Two boundaries pair off if each is the other's nearest; of two
    equally near, the lower counts.
    """
    reach = _between(-np.inf, _midpoints(first), np.inf)
    points = np.unique(first)
    # Just above the midpoint, so that a point on it goes to the lower boundary.
    nearest = _at(points, np.nextafter(_midpoints(second), np.inf), second)
    found = np.zeros((2, len(first), len(second)))
    for place, low, high in zip(first.T, reach.T, reach.T[1:], strict=False):
        rows = np.flatnonzero(np.isfinite(place))
        other = nearest[np.searchsorted(points, place[rows])]
        is_paired = (low[rows, None] < other) & (other <= high[rows, None]) & (other < np.inf)
        found[0, rows] += is_paired
        found[1, rows] += np.where(is_paired, np.abs(other - place[rows, None]), 0)
    return np.moveaxis(found, 0, -1)


def _between(low: float, rows: NDArray[Number], high: float) -> NDArray[Number]:
    found = np.empty((len(rows), rows.shape[1] + 2), rows.dtype)
    found[:, 0], found[:, 1:-1], found[:, -1] = low, rows, high
    return found


def _midpoints(places: Floats) -> Floats:
    return places[:, :-1] / 2 + places[:, 1:] / 2


def _together(edges: Floats) -> Floats:
    sizes = np.diff(edges)
    return np.asarray((sizes * (sizes - 1)).sum(axis=1) / 2)


def _at(points: Floats, steps: Floats, heights: Floats) -> Floats:
    """Return each row's step function at the sorted points, in shape (points, rows)."""
    runs = np.diff(_between(0, np.searchsorted(points, steps), len(points)))
    found = np.repeat(heights.ravel(), runs.ravel()).reshape(len(heights), len(points))
    return np.ascontiguousarray(found.T)
