"""Each answer to one item, set against every method's breaks and against the other answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.splits.divisions import Divisions, Marks, pairings, rand_indices

# All pairs of answers take quadratic time. Past so many different ones, answers are dealt at
# random into panels, and meet only their own. That is unbiased, and weighs every answer alike.
MOST_DIFFERENT, PANEL = 1000, 250

Measure = Callable[[Floats, Floats], Floats]
"""It takes two arrays of divisions, and returns figures in shape (first, second, figures)."""


@dataclass(frozen=True)
class ItemScores:
    """The last axis has each method, and then people: the mean over the other answers, or NaN."""

    rand: Floats
    """The adjusted Rand index, with a row for each answer."""
    means: Floats
    """Rows of means over the answers: the index, the number of marks with a partner, their summed
    distance from it as a share of the values' range, and the marks and the breaks without one."""
    undivided: int
    """How many answers leave the values in one group."""
    in_panels: bool

    @classmethod
    def of(cls, values: Floats, marks: Sequence[Marks], breaks: Sequence[Marks]) -> "ItemScores":
        """Return the scores of one answer or more, given by its `marks`."""
        ordered = np.sort(values)
        people, methods = Divisions.of(ordered, marks), Divisions.of(ordered, breaks)

        def index(first: Floats, second: Floats) -> Floats:
            return rand_indices(first, second, len(ordered))[..., None]

        rand = _scored(index, people.cuts, methods.cuts)[0][..., 0]
        # Different cuts have different places, so these are the first to need panels.
        near, in_panels = _scored(pairings, people.places, methods.places)
        paired, apart = near.mean(axis=0).T
        marked, span = people.boundaries.mean(), (ordered[-1] - ordered[0]) or 1
        unpaired = np.maximum([marked - paired, np.r_[methods.boundaries, marked] - paired], 0)
        means = np.array([rand.mean(axis=0), paired, apart / span, *unpaired])
        return cls(rand, means, int((people.boundaries == 0).sum()), in_panels)


def _scored(measure: Measure, people: Floats, methods: Floats) -> tuple[Floats, bool]:
    """Return figures in shape (answers, methods and then people, …), and if it took panels."""
    different, kind = _grouped(people)
    with_methods = measure(different, methods)[kind]
    panels = [np.arange(len(kind))]
    if len(different) > MOST_DIFFERENT:
        # Sorted first, so that the order of the respondents does not matter.
        dealt = np.argsort(kind)[np.random.RandomState(0).permutation(len(kind))]
        panels = np.array_split(dealt, math.ceil(len(kind) / PANEL))
    with_others = np.full((len(kind), 1, with_methods.shape[-1]), np.nan)
    for panel in panels if len(kind) > 1 else []:
        kinds, own, times = np.unique(kind[panel], return_inverse=True, return_counts=True)
        met = measure(different[kinds], different[kinds])
        sums = np.einsum("abf,b->af", met, 1.0 * times) - np.diagonal(met).T
        with_others[panel, 0] = sums[own] / (len(panel) - 1)
    return np.concatenate([with_methods, with_others], axis=1), len(panels) > 1


def _grouped(rows: Floats) -> tuple[Floats, Ints]:
    """Return the different rows in order, and each row's place among them."""
    order = np.lexsort(rows.T[::-1])
    is_new = np.r_[True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    return rows[order[is_new]], (np.cumsum(is_new) - 1)[np.argsort(order)]
