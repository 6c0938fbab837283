"""A factor's levels as places from 0 to 1, evenly or by their logarithm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints

MOST_LEVELS = 30
LOGARITHMIC_FROM = 8
"""The least ratio of the highest level to the lowest."""


@dataclass(frozen=True)
class FactorAxis:
    levels: Floats
    """They ascend, and are two or more."""
    level_of: Ints
    """For each item, an index into the levels."""

    @classmethod
    def of(cls, values: Floats) -> "FactorAxis":
        """Return the axis of the items' values. Past MOST_LEVELS, neighbours are pooled."""
        levels, level_of = np.unique(values, return_inverse=True)
        if len(levels) > MOST_LEVELS:
            level_of = level_of * MOST_LEVELS // len(levels)
            levels = np.bincount(level_of, values) / np.bincount(level_of)
        return cls(levels, level_of)

    @cached_property
    def is_logarithmic(self) -> bool:
        """Whether the levels span a wide range, and their logarithms are as evenly spaced."""
        if not 0 < LOGARITHMIC_FROM * self.levels[0] <= self.levels[-1]:
            return False
        plain, logs = (_unit(each) for each in (self.levels, np.log(self.levels)))
        return bool(np.diff(logs).std() <= np.diff(plain).std())

    @cached_property
    def places(self) -> Floats:
        return self.place_of(self.levels)

    def place_of(self, levels: Floats) -> Floats:
        first, last = self.levels[0], self.levels[-1]
        if self.is_logarithmic:
            logs = np.log(np.where(np.isinf(levels), first, levels) / first)
            return np.where(np.isinf(levels), levels, logs / np.log(last / first))
        return np.asarray((levels - first) / (last - first))

    def level_at(self, places: Floats) -> Floats:
        """Return the level at each place. An infinite place stays as it is."""
        first, last, within = self.levels[0], self.levels[-1], np.clip(places, 0, 1)
        if self.is_logarithmic:
            return np.where(np.isinf(places), places, first * (last / first) ** within)
        return np.where(np.isinf(places), places, first + (last - first) * within)


def _unit(values: Floats) -> Floats:
    return np.asarray((values - values[0]) / (values[-1] - values[0]))
