"""Counting values into the bins of a histogram."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError

DEFAULT_BINS = 20
MAX_MAGNITUDE = 1e100


@dataclass(frozen=True)
class Histogram:
    counts: NDArray[np.intp]
    edges: NDArray[np.float64]


def bin_values(values: NDArray[np.float64], bins: int) -> Histogram:
    """Return the counts in equal bins from the smallest value to the largest."""
    if not (np.abs(values) <= MAX_MAGNITUDE).all():
        raise InputError(f"its values go beyond ±{MAX_MAGNITUDE:g}; use smaller parameters")
    try:
        return Histogram(*np.histogram(values, bins))
    except ValueError:
        raise InputError(f"its values lie too close together for {bins} bins") from None
