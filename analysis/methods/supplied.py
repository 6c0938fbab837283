"""Running a user's function as a method, and making sense of what it returns."""

import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats
from analysis.methods.kmeans import exact_partitions
from analysis.methods.states import States, states_between
from analysis.methods.sweep import sweep
from generator.errors import InputError

MAX_K = 100


class MethodError(InputError):
    """A user's function failed. The message names it."""


@dataclass(frozen=True)
class SuppliedPick:
    k: int
    breaks: Floats | None = None

    @property
    def is_only_a_count(self) -> bool:
        """Whether it leaves open where its states part. A single state leaves nothing open."""
        return self.breaks is None and self.k > 1

    def states(self, ordered: Floats) -> States:
        """Return the states between the breaks, or else those of k-means. None is empty."""
        if self.breaks is None:
            found = sweep(ordered, lambda unit, _, noise: exact_partitions(unit, self.k, noise))
            return found.partitions[-1]
        below, first = np.unique(np.searchsorted(ordered, self.breaks), return_index=True)
        return states_between(ordered, self.breaks[first[below > 0]].tolist())


@contextmanager
def blaming(failure: str) -> Iterator[None]:
    """Turn whatever a user's code raises into a MethodError, of one line, that starts so."""
    try:
        yield
    except (Exception, SystemExit) as error:
        text = "".join(sign if sign.isprintable() else " " for sign in str(error)[:200])
        cause = f"{type(error).__name__}: {text}".rstrip(":. ")
        raise MethodError(f"{failure} {cause}.") from error


def run_supplied(name: str, function: Callable[[Floats], object], ordered: Floats) -> SuppliedPick:
    """Return the function's pick for a copy of sorted values or points, or raise a MethodError."""
    with blaming(f"The method {name} raised"):
        returned = function(ordered.copy())
    try:
        return _pick_of(
            getattr(returned, "k" if ordered.ndim == 2 else "breaks", returned), ordered
        )
    except InputError as fault:
        shown = returned.tolist() if isinstance(returned, np.ndarray | np.generic) else returned
        raise MethodError(f"The method {name} returned {reprlib.repr(shown)}, {fault}.") from None


def _counted(numbers: NDArray[Any], points: int) -> NDArray[Any]:
    """Return a number of clusters as it is, or else that of the labels. Negative ones are noise."""
    if numbers.shape == (points,) and numbers.dtype.kind in "iub":
        if (count := len(np.unique(numbers[numbers >= 0]))) > MAX_K:
            raise InputError(f"which makes more than {MAX_K} clusters")
        return np.asarray(max(count, 1))
    if numbers.ndim or numbers.dtype.kind not in "iuf":
        raise InputError("which is neither a number of clusters nor a whole number for each point")
    return numbers


def _pick_of(returned: object, ordered: Floats) -> SuppliedPick:
    try:
        numbers = np.asarray(returned)
    except Exception:  # a ragged list, or an object with a conversion of its own
        numbers = np.asarray(None)
    if ordered.ndim == 2:
        numbers = _counted(numbers, len(ordered))
    if numbers.dtype.kind not in "iuf" or numbers.ndim > 1:
        raise InputError("which is neither a number of states nor a list of breaks")
    if numbers.ndim == 0:
        if numbers.item() not in range(1, MAX_K + 1):
            raise InputError(f"which is not a whole number from 1 to {MAX_K}")
        return SuppliedPick(int(numbers))
    breaks = numbers.astype(np.float64)
    if len(breaks) >= MAX_K:
        raise InputError(f"which makes more than {MAX_K} states")
    if not ((ordered[0] <= breaks) & (breaks <= ordered[-1])).all():
        raise InputError(
            f"but breaks must lie within the values, {ordered[0]:g} to {ordered[-1]:g}"
        )
    if (breaks[1:] <= breaks[:-1]).any():
        raise InputError("but breaks must ascend")
    return SuppliedPick(len(breaks) + 1, breaks)
