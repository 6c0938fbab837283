"""Populations of samples and of people who mark them, from which studies are drawn.

Each is finite, and drawn from with replacement, so its true figures are plain means.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.splits.divisions import Divisions, Marks, rand_indices
from analysis.splits.item_scores import ItemScores
from analysis.splits.standing import MarkedItem
from benchmarks.panels import Plan

SAMPLES, PEOPLE, VALUES = 300, 200, 300
# A method misses a boundary so often, adds a false one so often, and places them so exactly.
METHODS = [(0.1, 0.1, 0.2), (0.3, 0.3, 0.6), (0.1, 0.1, 0.2), (0.2, 0, 0.3), (0, 0.2, 0.3)]


class Habits(NamedTuple):
    least_separation: float
    """Of neighbouring groups, in standard deviations; the most is 4 more."""
    unsteadiness: float
    """The standard deviation of a typical person's mark, in the same unit."""
    careless: float
    """The share of people who mark at random."""
    single: float = 0.25
    """The share of samples with one group."""


class Markers:
    """People differ in how clear a gap must be, how steady they are, and which way they lean."""

    def __init__(self, habits: Habits, seed: int = 0) -> None:
        self._habits, self._random = habits, (random := np.random.default_rng(seed))
        self._threshold, self._lean = random.normal(2.8, 0.5, PEOPLE), random.normal(0, 0.3, PEOPLE)
        self._unsteady = habits.unsteadiness * random.lognormal(0, 0.5, PEOPLE)
        self._is_careless = np.arange(PEOPLE) < habits.careless * PEOPLE

    def sample(self, size: int = VALUES) -> tuple[Floats, list[Marks], list[Marks]]:
        """Return a new sample's sorted values, each person's marks, and each method's breaks."""
        random = self._random
        count = 0 if random.random() < self._habits.single else random.integers(1, 4)
        gaps = self._habits.least_separation + 4 * random.random(count)
        centres = np.r_[0, gaps.cumsum()]
        values, middles = random.normal(random.choice(centres, size)), centres[1:] - gaps / 2
        is_seen = gaps > self._threshold[:, None] + random.normal(0, 0.4, (PEOPLE, count))
        off = self._unsteady[:, None] * (self._lean[:, None] + random.normal(size=(PEOPLE, count)))
        marks = [
            random.choice(values, random.integers(3)) if is_careless else own[seen]
            for is_careless, own, seen in zip(
                self._is_careless, middles + off, is_seen, strict=True
            )
        ]
        breaks = [
            np.r_[
                random.normal(middles, error)[random.random(count) > misses],
                random.choice(values, int(random.random() < adds)),
            ]
            for misses, adds, error in METHODS
        ]
        return np.sort(values), [*map(sorted, marks)], [*map(sorted, breaks)]


class Meetings:
    """Every person's index with every person and method on every sample, for studies to look up."""

    def __init__(self, markers: Markers) -> None:
        self._indices = np.empty((SAMPLES, PEOPLE, PEOPLE + len(METHODS)))
        for indices in self._indices:
            values, marks, breaks = markers.sample()
            cuts = Divisions.of(values, marks + breaks).cuts
            indices[:] = rand_indices(cuts[:PEOPLE], cuts, len(values))

    def truth(self) -> Floats:
        """Return the mean index of each method, and last among people."""
        means = self._indices.mean(axis=(0, 1))
        return np.append(means[PEOPLE:], means[:PEOPLE].mean())

    def study(self, random: np.random.Generator, plan: Plan) -> list[MarkedItem]:
        """Return a study of this plan, with indices only. A sample is always marked alike."""
        samples, raters, each, showings = plan
        drawn, people = random.integers(SAMPLES, size=samples), random.integers(PEOPLE, size=raters)
        sees = random.random((raters, samples * showings)).argsort(axis=1) < each
        found = []
        for item in np.flatnonzero(sees.sum(axis=0) > 1).tolist():
            own = people[who := np.flatnonzero(sees[:, item])]
            met = self._indices[drawn[item % samples], own]
            others = (met[:, own].sum(axis=1) - 1) / (len(own) - 1)
            rand = np.column_stack([met[:, PEOPLE:], others])
            scores = ItemScores(rand, np.outer([1, 0, 0, 0, 0], rand.mean(axis=0)), 0, False)
            found.append(MarkedItem(scores, who, item % samples))
        return found
