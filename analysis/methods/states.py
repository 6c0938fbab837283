"""A split of one column into states: what every method takes, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats
from generator.errors import InputError

MAX_VALUES = 20_000_000


@dataclass(frozen=True)
class States:
    """The states of one column, in ascending order and in the values' own units."""

    centers: tuple[float, ...]
    """The mean of each state."""
    breaks: tuple[float, ...]
    """The k − 1 boundaries between them."""
    sizes: tuple[int, ...]

    @property
    def k(self) -> int:
        return len(self.centers)


def states_between(ordered: Floats, breaks: Sequence[float]) -> States:
    """Return the states into which the breaks cut sorted values. None of them may be empty.

    A value at a break belongs to the state above it, as in `numpy.digitize`.
    """
    parts = np.split(ordered, np.searchsorted(ordered, breaks))
    # Dividing first keeps the sum finite, and clipping undoes its rounding.
    centers = (float(np.clip((part / len(part)).sum(), part[0], part[-1])) for part in parts)
    return States(tuple(centers), tuple(map(float, breaks)), tuple(map(len, parts)))


def midway(below: Floats, above: Floats) -> list[float]:
    """Return a break between each pair of values, even where no number lies between them."""
    return list(map(float, np.maximum(below / 2 + above / 2, np.nextafter(below, above))))


def thinned(ordered: Floats, most: int) -> Floats:
    """Return up to `most` (an even number) values, evenly spaced in rank from both ends."""
    if len(ordered) <= most:
        return ordered
    lower = np.arange(most // 2) * (len(ordered) - 1) // (most - 1)
    return ordered[np.r_[lower, len(ordered) - 1 - lower[::-1]]]


def binary_exponent(ordered: Floats) -> int:
    """Return the power of two that scales sorted values exactly to where no square overflows."""
    return int(np.frexp(np.abs(ordered[[0, -1]]).max())[1])


def as_reals(values: ArrayLike) -> Floats:
    """Return the values as floats, with NaN for those that are masked or missing."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"got {array.dtype}")
        if array.dtype == object:  # pandas' NA is no float, and pandas is slow to import
            from pandas import isna

            array = array.copy()
            array[isna(array)] = np.nan
        array = np.ma.filled(array.astype(np.float64, copy=False), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The values must be a list or array of real numbers: {error}.") from None
    return np.asarray(array)


def checked(values: ArrayLike, may_miss: bool = False) -> Floats:
    """Return one column of finite values as a flat array, with NaN among them if they may miss."""
    array = as_reals(values)
    if array.ndim == 0 or array.shape[1:] not in {(), (1,)}:
        raise InputError(f"The values must be one column, not of shape {array.shape}.")
    if array.size == 0:
        raise InputError("There are no values: the input is empty.")
    if array.size > MAX_VALUES:
        raise InputError(f"There are {array.size:,} values; the limit is {MAX_VALUES:,}.")
    array = array.ravel()
    if may_miss and np.isnan(array).all():
        raise InputError("There are no values: all are missing (NaN).")
    if len(unusable := np.flatnonzero(np.isinf(array) if may_miss else ~np.isfinite(array))):
        fault = "infinite" if may_miss else "missing (NaN) or infinite"
        raise InputError(
            f"{len(unusable):,} of the values are {fault}, "
            f"the first at index {unusable[0]}. Remove or replace them."
        )
    return array
