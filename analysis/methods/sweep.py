"""The sweep over K that every method reads: SC, NCD, NCDC and the dip test."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

import diptest
import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats
from analysis.methods.kmeans import Edges, deviations, exact_partitions
from analysis.methods.states import States, binary_exponent, checked
from analysis.methods.unrounding import unrounded
from generator.depiction import Depiction

MAX_K = 10
MOST_NOISE = 1e-6

# Beyond its table, diptest scales the last row by √n, which is the right limit.
warnings.filterwarnings("ignore", "Sample size exceeds", module="diptest")


@dataclass(frozen=True)
class Partition(States):
    """The K states that k-means finds, with their scores."""

    sc: float
    ncd: float

    @property
    def ncdc(self) -> float:
        return self.k * self.ncd


@dataclass(frozen=True)
class Sweep:
    partitions: tuple[Partition, ...]
    """One partition for each K = 1 … min(10, distinct values)."""
    dip: float | None
    dip_p: float | None
    """Hartigan and Hartigan's test; None for three values or fewer, where it is not valid."""
    noise: float = 0.0
    """How far the values' own rounding error may have moved a score."""


Partitioner = Callable[[Floats, int, float], Iterable[Edges]]


def sweep(values: ArrayLike, partitions: Partitioner = exact_partitions) -> Sweep:
    """Partition values of shape (n,) or (n, 1) by k-means, and score each K."""
    ordered = np.sort(checked(values))
    exponent = binary_exponent(ordered)
    unit = np.ldexp(ordered, -exponent)
    # The median, unlike the mean, is not dragged by an outlier to where the rest lose digits.
    middle = unit[len(unit) // 2]
    unit -= middle
    unit[np.abs(unit) < 1e-100] = 0  # differences whose squares would underflow
    mean = unit.mean()
    spread = np.abs(unit - mean).sum()

    # Values far from zero were rounded coarsely when they were stored: 2000.1 more than 0.1.
    noise = min(8 * np.finfo(float).eps * len(unit) / spread, MOST_NOISE) if spread else 0.0

    scored = []
    for edges in partitions(unit, MAX_K, noise):
        centers, offsets = deviations(unit, edges)
        sc, ncd = 0.0, 1.0
        if len(centers) > 1:
            sc = _silhouette(edges, centers, offsets)
            ncd = float((np.abs(offsets).sum() + np.abs(centers - mean).sum()) / spread)
        below, above = ordered[edges[1:-1] - 1], ordered[edges[1:-1]]
        scored.append(
            Partition(
                centers=tuple(np.ldexp(centers + middle, exponent).tolist()),
                breaks=tuple((below / 2 + above / 2).tolist()),
                sizes=tuple((edges[1:] - edges[:-1]).tolist()),
                sc=sc,
                ncd=ncd,
            )
        )
    return Sweep(tuple(scored), *_dip_test(unit), float(noise))


def unrounded_dip_p(ordered: Floats) -> float | None:
    """Return the dip test's p with rounding undone, which the test would take for modes."""
    unit = np.ldexp(ordered, -binary_exponent(ordered))
    return _dip_test(unrounded(unit - unit[len(unit) // 2]))[1]


def _dip_test(ordered: Floats) -> tuple[float | None, float | None]:
    if len(ordered) <= 3:
        return None, None
    dip, p = diptest.diptest(ordered, sort_x=False)
    return float(dip), float(p)


class Sample:
    """One column of values. Methods share its sweep, which is made only if one needs it."""

    def __init__(self, values: ArrayLike, depiction: Depiction | None = None) -> None:
        self.ordered = np.sort(checked(values))
        self.depiction = depiction
        """The chart in which respondents see it, if it is an item."""
        self.remembered: dict[object, Any] = {}

    @cached_property
    def sweep(self) -> Sweep:
        return sweep(self.ordered)


Arguments = TypeVarTuple("Arguments")
Found = TypeVar("Found")


def once_per_sample(
    function: Callable[[Sample, *Arguments], Found],
) -> Callable[[Sample, *Arguments], Found]:
    """Return the function with its results kept in the sample, for methods that share work."""

    @wraps(function)
    def remembering(sample: Sample, *arguments: *Arguments) -> Found:
        if (key := (function, arguments)) not in sample.remembered:
            sample.remembered[key] = function(sample, *arguments)
        found: Found = sample.remembered[key]
        return found

    return remembering


def _silhouette(edges: Edges, centers: Floats, offsets: Floats) -> float:
    """Return the mean silhouette of sorted states, in linear time."""
    starts, sizes = edges[:-1], edges[1:] - edges[:-1]
    size = sizes.repeat(sizes)
    rank = np.arange(1, len(offsets) + 1) - starts.repeat(sizes)
    running = np.cumsum(offsets)
    before = running[starts] - offsets[starts]
    # Σ|x − y| over a sorted state, from the sums of its values up to x and after x.
    distances = (
        offsets * (2 * rank - size) - 2 * running + (before + running[edges[1:] - 1]).repeat(sizes)
    )
    own = np.maximum(distances, 0) / np.maximum(size - 1, 1)
    # Another state lies wholly to one side, so the mean distance to it is that to its centre.
    steps = np.concatenate([[np.inf], centers[1:] - centers[:-1], [np.inf]])
    other = np.minimum(steps[:-1].repeat(sizes) + offsets, steps[1:].repeat(sizes) - offsets)
    larger = np.maximum(own, other)
    counted = (size > 1) & (larger > 0)
    return float(np.divide(other - own, larger, out=np.zeros_like(own), where=counted).mean())
