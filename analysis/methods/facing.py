"""A column turned so that it and its mirror image are cut alike, and the way back to its states."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.methods.kmeans import leans_up
from analysis.methods.states import States, binary_exponent, midway, states_between


@dataclass(frozen=True)
class Facing:
    ordered: Floats
    exponent: int
    sign: int
    """It is −1 if the values were mirrored."""
    middle: float
    centred: Floats
    """The values over 2 to the `exponent`, times the `sign`, less their `middle`. They ascend."""

    @classmethod
    def of(cls, ordered: Floats) -> "Facing":
        unit = np.ldexp(ordered, -(exponent := binary_exponent(ordered)))
        sign = -1 if leans_up(unit) else 1
        unit = sign * unit[::sign]
        middle = unit[len(unit) // 2]
        return cls(ordered, exponent, sign, middle, unit - middle)

    def states(self, breaks: Floats) -> States:
        """Return the states between these centred values, without any that is empty."""
        ordered, cuts = self.ordered, self.centred.searchsorted(breaks)
        cuts = np.unique(cuts if self.sign > 0 else len(ordered) - cuts)
        cuts = cuts[(cuts > 0) & (cuts < len(ordered))]
        return states_between(ordered, midway(ordered[cuts - 1], ordered[cuts]))
