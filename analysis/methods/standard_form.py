"""A column in the form that the density methods read: unrounded, and alike in any units."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.methods.facing import Facing
from analysis.methods.states import States, thinned
from analysis.methods.unrounding import unrounded

# The interquartile range is this many whole steps, so that the values' last digits decide nothing.
RESOLUTION = 2**24
# No gap is wider than a million such ranges, so that a far stray costs the rest no digits.
WIDEST_GAP = 2**20 * RESOLUTION
# Below this many values the dip is undefined, and a density says nothing.
FEWEST_VALUES = 4


@dataclass(frozen=True)
class StandardForm:
    facing: Facing
    points: Floats
    """Whole numbers that ascend from 0, and are the same for a sample and its mirror image."""
    spread: Floats
    """What each point stands for among the centred values."""
    step: float
    """The points' unit, in the values' own."""

    @classmethod
    def of(cls, ordered: Floats, most_values: int, seed: int | None = None) -> "StandardForm":
        """Return the form with ties spread evenly over their cells, or with a seed at random."""
        facing = Facing.of(ordered)
        centred = facing.centred
        spread = unrounded(centred)
        quarter = len(spread) // 4
        scale = spread[-1 - quarter] - spread[quarter] or spread[-1] - spread[0] or 1
        if seed is not None:
            spread = _jittered(_steps(centred, scale), spread, seed)
        steps = _steps(spread := thinned(spread, most_values), scale)
        points = np.minimum(np.diff(steps, prepend=steps[0]), WIDEST_GAP).cumsum()
        return cls(facing, points, spread, math.ldexp(scale / RESOLUTION, facing.exponent))

    @property
    def most_modes(self) -> int:
        few = len(self.points) < FEWEST_VALUES
        return 1 if few else int(np.count_nonzero(np.diff(self.points))) + 1

    def in_units(self, places: Floats) -> Floats:
        """Return what places among the points are as values, up to the least and the greatest."""
        ends = self.facing.ordered[[0, -1]][:: self.facing.sign]
        centred = np.interp(places, self.points, self.spread)
        return np.asarray(np.interp(centred, self.facing.centred[[0, -1]], ends))

    def states(self, valleys: Floats) -> States:
        """Return the states between these places among the points, without any that is empty."""
        # A third of a step keeps a valley off the value that may lie at its very middle.
        return self.facing.states(np.interp(valleys + 1 / 3, self.points, self.spread))


def _steps(centred: Floats, scale: float) -> Floats:
    return np.asarray(np.rint(centred.clip(-1e200 * scale, 1e200 * scale) / scale * RESOLUTION))


def _jittered(ordered: Floats, spread: Floats, seed: int) -> Floats:
    """Return equal values at random places in the cell over which they were evenly spread."""
    _, firsts, counts = np.unique(ordered, return_index=True, return_counts=True)
    low, high = spread[firsts], spread[firsts + counts - 1]
    widths = (high - low) * counts / np.maximum(counts - 1, 1)
    shares = np.random.default_rng(seed).random(len(ordered)) - 0.5
    return np.sort(((low + high) / 2).repeat(counts) + shares * widths.repeat(counts))
