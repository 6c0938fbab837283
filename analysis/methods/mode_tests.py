"""Two tests of "at most K modes", each run for K = 1, 2, … until it no longer rejects.

Both resample from the kernel density at the critical bandwidth: the closest that has K modes.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from analysis.arrays import Bools, Floats
from analysis.methods import smoothing
from analysis.methods.reasons import Reason, by_k
from analysis.methods.smoothing import CELLS, REACH, KernelDensity, count_modes, smoothed
from analysis.methods.standard_form import StandardForm
from analysis.methods.states import States
from analysis.methods.sweep import MAX_K, Sample, once_per_sample
from analysis.methods.taut_string import exceeds, excess_mass_of, string_valleys

ALPHA = 0.05
RESAMPLES, BATCH, SEED = 500, 50, 1981
# Resampling stops once a true p of ALPHA would give so lopsided a count less often than this.
SETTLED = 1e-3
MOST_TESTED = 5000


@dataclass(frozen=True)
class Tested(States):
    p_values: tuple[float, ...]
    """For K = 1, 2, …, as far as they were tested."""

    @property
    def reason(self) -> Reason:
        note = f"Its p, {self.p_values[-1]:.2f}, is the first that reaches {ALPHA} (dotted)."
        if self.p_values[-1] < ALPHA:
            note = f"Every p is below {ALPHA} (dotted), and no K above {MAX_K} is tested."
        return by_k("p of at most K modes", self.p_values, note, ALPHA)


@once_per_sample
def silverman(sample: Sample) -> Tested:
    """Return the states by Silverman's (1981) test, cut at the critical density's antimodes."""
    form = StandardForm.of(sample.ordered, MOST_TESTED)
    critical = cache(lambda k: critical_density(form.points, k))
    k, p_values = _first_accepted(form, lambda k: silverman_p(critical(k), k))
    if k == form.most_modes > 1:
        distinct = np.unique(form.points)
        valleys = (distinct[1:] + distinct[:-1]) / 2
    elif k == 1:
        valleys = np.empty(0)
    elif (density := critical(k)).modes == k:
        valleys = density.antimodes
    else:  # in symmetric values, several modes appear at once
        finer = density.bandwidth * (1 - 2 * smoothing.PRECISION)
        valleys = KernelDensity(form.points, finer).antimodes
    return Tested(**vars(form.states(valleys)), p_values=p_values)


@once_per_sample
def excess_mass(sample: Sample) -> Tested:
    """Return the states by the test of Ameijeiras-Alonso et al. (2019), cut between its modes."""
    # Ties are jittered, as the authors do: spread evenly, they would be smoother than any resample.
    form, masses = StandardForm.of(sample.ordered, MOST_TESTED, SEED), []

    def p_value(k: int) -> float:
        masses.append(excess_mass_of(form.points, k))
        return excess_mass_p(critical_density(form.points, k), k, masses[-1])

    k, p_values = _first_accepted(form, p_value)
    # In a band just too narrow for the last K that was rejected, the string has one mode more.
    valleys = string_valleys(form.points, masses[k - 2] - 1e-6) if k > 1 else np.empty(0)
    return Tested(**vars(form.states(valleys)), p_values=p_values)


def silverman_p(critical: KernelDensity, k: int) -> float:
    """Return the share of resamples that have more than k modes at the critical bandwidth."""
    # Silverman shrinks each resample to the sample's variance. Widening the kernel does the same.
    width = CELLS * math.sqrt(1 + critical.bandwidth**2 / critical.ordered.var(ddof=1))
    below = np.pad(_distribution(critical), REACH + 1, "edge")

    def have_more_modes(shares: Floats) -> Bools:
        counts = np.diff([row.searchsorted(below) for row in shares])
        return count_modes(smoothed(counts, width)) > k

    return _share_of_resamples(len(critical.ordered), have_more_modes)


def excess_mass_p(critical: KernelDensity, k: int, mass: float) -> float:
    """Return the share of resamples whose excess mass against k modes is above this one."""
    if mass < 1 + 1e-6:  # any one value holds as much
        return 1.0
    n, below = len(critical.ordered), _distribution(critical)
    tops = critical.positions + critical.bandwidth / CELLS / 2

    def have_more_mass(shares: Floats) -> Bools:
        # A resample's excess mass is at most its Kuiper distance from the k modes it came from.
        found: Bools = np.ptp(shares * n - np.arange(n), axis=1) + 1 > mass
        found[found] = exceeds(np.interp(shares[found], below, tops), k, mass)
        return found

    return _share_of_resamples(n, have_more_mass)


def critical_density(ordered: Floats, k: int) -> KernelDensity:
    return KernelDensity(ordered, smoothing.critical_bandwidth(ordered, k))


def _first_accepted(
    form: StandardForm, p_value: Callable[[int], float]
) -> tuple[int, tuple[float, ...]]:
    """Return the first K that is not rejected, and the p-values up to it."""
    p_values, last = [], min(MAX_K, form.most_modes)
    for k in range(1, last + 1):
        p_values.append(p_value(k) if k < form.most_modes else 1.0)
        if p_values[-1] >= ALPHA:
            break
    return len(p_values), tuple(p_values)


def _distribution(density: KernelDensity) -> Floats:
    """Return the share of the density up to the top of each cell."""
    running = density.heights.cumsum()
    return np.asarray(running / running[-1])


def _share_of_resamples(n: int, are_extreme: Callable[[Floats], Bools]) -> float:
    extreme = 0
    for done in range(BATCH, RESAMPLES + 1, BATCH):
        extreme += int(are_extreme(_sorted_uniforms(n, done)).sum())
        # Chernoff's bound on the chance of such a count.
        counts = (extreme, ALPHA * done), (done - extreme, (1 - ALPHA) * done)
        surprise = sum(seen * math.log(seen / expected) for seen, expected in counts if seen)
        if surprise > -math.log(SETTLED) or extreme >= ALPHA * RESAMPLES:
            break
    return extreme / done


@lru_cache(maxsize=RESAMPLES // BATCH)
def _sorted_uniforms(n: int, batch: int) -> Floats:
    """Return a batch of resamples as shares, which any distribution function turns into values."""
    return np.sort(np.random.default_rng([SEED, batch]).random((BATCH, n)))
