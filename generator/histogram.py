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


def check_magnitude(values: NDArray[np.float64]) -> None:
    if not (np.abs(values) <= MAX_MAGNITUDE).all():
        raise InputError(f"its values go beyond ±{MAX_MAGNITUDE:g}; use smaller parameters")


def bin_values(
    values: NDArray[np.float64], bins: int, span: tuple[float, float] | None = None
) -> Histogram:
    """Return the counts in equal bins across the span, or from the least value to the greatest."""
    check_magnitude(values)
    try:
        return Histogram(*np.histogram(values, bins, span))
    except ValueError:
        raise InputError(f"its values lie too close together for {bins} bins") from None
