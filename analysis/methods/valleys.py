"""The default method: states are what lies between the valleys of the values' density.

Rounded values are first spread over their rounding step. Every run of neighbouring values then has
a density, which counts at its lowest plausible value as a peak and at its highest as a valley. The
values are cut at the lowest valley that lies below a peak on each side, and clearly below their
average, and each part is cut again until no such valley is left.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.methods.kmeans import leans_up
from analysis.methods.states import States, binary_exponent, midway, states_between
from analysis.methods.sweep import Sample
from analysis.methods.unrounding import unrounded

# Chosen on the tuning part of benchmarks/corpus.py, the published items and the reference files.
# How far a run's density is doubted, as a multiple of what chance gives the best of so many runs.
DOUBT = 2.0
# In log density, a valley's two peaks rise on average at least this much over √n above it, or 1.
DEPTH = 10.0
# A peak holds at least this many times √n values. Fewer are strays.
LEAST_PEAK = 0.7
# A larger sample is judged as one of this size, since its histogram looks no different.
MOST_EVIDENCE = 10_000

# The search's resolution: runs are made of slices of equal count, and grow by about 30%.
SLICES = 192
LENGTHS = np.unique(np.round(1.3 ** np.arange(18)).astype(np.intp))
# Closer than this is a tie, which goes to the first, so that rounding error moves no break.
TIE = 1e-5


@dataclass(frozen=True)
class Runs:
    """The log densities of runs, with a row for each length and a column for each first slice."""

    ranks: Ints
    """Where each slice starts among the values, and where the last ends."""
    ends: Ints
    peak: Floats
    valley: Floats
    least_depth: float


def valleys(sample: Sample, detail: float = 1) -> States:
    ordered = sample.ordered
    unit = np.ldexp(ordered, -binary_exponent(ordered))
    # A sample and its mirror image must face the same way, to be sliced and cut alike.
    mirrored = leans_up(unit)
    cuts = _cuts(-unit[::-1] if mirrored else unit, detail)
    cuts = np.unique(len(unit) - cuts if mirrored else cuts)
    return states_between(ordered, midway(ordered[cuts - 1], ordered[cuts]))


def _cuts(ordered: Floats, detail: float) -> Ints:
    """Return how many values lie below each break."""
    centred = ordered - ordered[len(ordered) // 2]
    spread = unrounded(centred)
    runs = _runs(spread, detail)
    found = _valleys_between(runs, 0, len(runs.ranks) - 1)
    cuts = np.searchsorted(centred, [_floor(spread[low : high + 1]) for low, high in found])
    return np.asarray(cuts[(cuts > 0) & (cuts < len(ordered))])


def _runs(values: Floats, detail: float) -> Runs:
    slices = min(SLICES, len(values) - 1)
    ranks = np.arange(slices + 1) * (len(values) - 1) // max(slices, 1)
    n = min(len(values), MOST_EVIDENCE)
    fewest_gaps = max(1, LEAST_PEAK * n**0.5 - 1)
    lengths = np.append(LENGTHS, int(np.ceil(fewest_gaps * slices / max(n - 1, 1))) or 1)
    ends = np.arange(slices) + lengths[:, None]
    last = np.minimum(ends, slices)
    gaps = (ranks[last] - ranks[:-1]) * (n / len(values))
    widths = values[ranks][last] - values[ranks[:-1]]

    density = np.log(gaps) - np.log(np.maximum(widths, np.finfo(float).tiny))
    # The best of r runs stands out by about √(2 ln r) standard errors. Halves are not doubted.
    luck = np.sqrt(2 * np.log(n / gaps)) - np.sqrt(2 * np.log(2))
    doubt = DOUBT / detail * np.maximum(luck, 0) / np.sqrt(gaps)
    # On the scale of square roots, which holds down to one gap: that is what an empty valley is.
    highest = density + 2 * np.log1p(doubt / 2)
    return Runs(
        ranks,
        ends,
        peak=np.where(gaps >= fewest_gaps, density - doubt, -np.inf),
        valley=np.where(widths > 0, highest, np.inf),
        least_depth=min(DEPTH / n**0.5, 1),
    )


def _valleys_between(runs: Runs, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield the first and last rank of each valley among these slices."""
    if stop - start < 3:
        return
    part = np.s_[:, start:stop]
    valley = runs.valley[part]
    peak = np.where(runs.ends[part] <= stop, runs.peak[part], -np.inf)
    ends = np.minimum(runs.ends[part], stop) - start
    before, after = _highest_beside(peak, ends)
    real = valley < np.minimum(np.minimum(before, after), (before + after) / 2 - runs.least_depth)
    if real.any():
        lowest = real & (valley <= valley[real].min() + TIE)
        row, column = divmod(int(lowest.argmax()), stop - start)
        first, last = start + column, start + ends[row, column]
        yield from _valleys_between(runs, start, first)
        yield runs.ranks[first], runs.ranks[last]
        yield from _valleys_between(runs, last, stop)


def _highest_beside(peak: Floats, ends: Ints) -> tuple[Floats, Floats]:
    """Return, for each run, the highest peak wholly before it and the highest wholly after it."""
    ending = np.full(peak.shape[1] + 1, -np.inf)
    np.maximum.at(ending, ends.ravel(), peak.ravel())
    starting = np.append(peak.max(axis=0), -np.inf)
    return np.maximum.accumulate(ending)[:-1], np.maximum.accumulate(starting[::-1])[::-1][ends]


def _floor(valley: Floats) -> float:
    """Return the middle of a valley, or of the empty stretch that makes up much of it."""
    gaps, width = np.diff(valley), valley[-1] - valley[0]
    widest = int(np.argmax(gaps >= gaps.max() * (1 - TIE)))
    if gaps[widest] > (1 / 4 + TIE) * width:
        return float(valley[widest] + gaps[widest] / 2)
    return float(valley[0] + width * (1 / 2 + TIE))
