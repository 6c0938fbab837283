"""Turning points of simulated observers: bias, coverage, and psignifit's fit and speed.

Exits 1 on a miss. The truth is the separation at which half of all observers see two in all
samples. A lapse is a random one of four answers, so three in four lapses say "more than one".
"""

import sys
import time
import warnings
from typing import NamedTuple

import numpy as np
from psignifit import psignifit
from scipy import optimize, special

from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from analysis.arrays import Floats, Ints
from analysis.psychometric.axis import FactorAxis
from analysis.psychometric.turning import distance, tallies, turning
from benchmarks.harness import print_table

CENTRE, NOISE, LAPSES, METHOD_POINT, METHOD_NOISE = 2.8, 0.5, 0.04, 3.3, 0.15
MOST_BIAS, LEAST, MOST, MOST_APART, SPEED_UP = 0.1, 0.90, 0.98, 0.05, 10
STUDIES, COMPARED, LOOPED = 400, 20, 20
SEVEN, FOUR = (1, 2, 2.5, 3, 3.5, 4, 5), (1.5, 2.5, 3.5, 4.5)


class Scenario(NamedTuple):
    levels: tuple[float, ...]
    replicates: int
    observers: int
    observers_differ: float = 0
    samples_differ: float = 0
    """Both are standard deviations of the separation that is seen, in σ."""
    share_shown: float = 1


SCENARIOS = [
    Scenario(SEVEN, 4, 30),
    Scenario(SEVEN, 4, 30, 0.5),
    Scenario(SEVEN, 4, 30, 0.5, 0.3),
    Scenario(SEVEN, 4, 5, 0.5, 0.3),
    Scenario(SEVEN, 4, 200, 0.5, 0.3),
    Scenario(SEVEN, 10, 40, 0.5, 0.3, 0.4),
    Scenario(SEVEN, 2, 30, 0.5, 0.3),
    Scenario(SEVEN, 1, 30),
    Scenario(SEVEN, 1, 30, 0.5, 0.3),
    Scenario(FOUR, 3, 30),
    Scenario(FOUR, 3, 30, 0.5, 0.3),
    Scenario((1.5, 3, 4.5), 4, 30, 0.5, 0.3),
]


def truth(scenario: Scenario) -> float:
    spread = np.linalg.norm([NOISE, scenario.observers_differ, scenario.samples_differ])
    return float(CENTRE + spread * special.ndtri((0.5 - 0.75 * LAPSES) / (1 - LAPSES)))


def observed(scenario: Scenario, random: np.random.Generator) -> tuple[FactorAxis, Ratings, Ints]:
    """Return a study's axis, its answers, and the picks of a method that sees the same samples."""
    levels = np.repeat(np.array(scenario.levels, np.float64), scenario.replicates)
    shape = scenario.observers, len(levels)
    shown = levels + random.normal(0, scenario.samples_differ, len(levels))
    own = random.normal(CENTRE, scenario.observers_differ, (scenario.observers, 1))
    answers = 1 + (shown + random.normal(0, NOISE, shape) > own)
    answers = np.where(random.random(shape) < LAPSES, random.integers(1, 5, shape), answers)
    answers *= random.random(shape) < scenario.share_shown
    picks = 1 + (shown + random.normal(0, METHOD_NOISE, len(levels)) > METHOD_POINT)
    return FactorAxis.of(levels), Ratings.of_table(answers, 4), picks


def measured(scenario: Scenario) -> list[float]:
    """Return the figures of the table, from the share of studies with a point on."""
    random, true, rows = np.random.default_rng(0), truth(scenario), []
    for _ in range(STUDIES):
        axis, ratings, picks = observed(scenario, random)
        people = turning(axis, ratings, Resampling())
        method = turning(axis, Ratings.of_table(picks[None], 2), Resampling())
        both = people.point, distance(method, people, ratings.item_ids)
        rows.append([[each.value, each.low, each.high] for each in both])
    value, low, high = np.array(rows, np.float64).transpose(2, 1, 0)
    given, truths = ~np.isnan(low), np.c_[[true, METHOD_POINT - true]]
    point, gap = ((low <= truths) & (truths <= high)).sum(axis=1) / given.sum(axis=1)
    half_width = np.nanmedian(high[0] - low[0]) / 2
    return [given[0].mean(), np.nanmean(value[0]) - true, point, half_width, gap]


def by_psignifit(axis: FactorAxis, counts: Floats) -> float:
    """Return where its logistic curve, with both kinds of lapses free, is one half."""
    no, yes = counts
    with warnings.catch_warnings(action="ignore"):
        found = psignifit(
            np.c_[axis.levels, yes, yes + no],
            experiment_type="yes/no",
            sigmoid="logistic",
            fixed_parameters={"eta": 0},  # as here, the fit itself is binomial; it is quicker too
        )
    return float(optimize.brentq(lambda level: found.proportion_correct(level) - 0.5, 0, 6))


def beside_psignifit() -> tuple[float, float, float]:
    """Return the largest difference in the point, and both times for 1,000 resamples."""
    random, apart = np.random.default_rng(1), []
    for _ in range(COMPARED):
        axis, ratings, _picks = observed(SCENARIOS[2], random)
        each = tallies(axis, ratings.counts, ratings.item_ids)
        ours = turning(axis, ratings, Resampling()).point.value or np.nan
        apart.append(abs(ours - by_psignifit(axis, each.sum(axis=0))))
    start = time.process_time()
    turning(axis, ratings, Resampling("items", 1000))
    middle = time.process_time()
    for _ in range(LOOPED):
        counts = each[random.integers(len(each), size=len(each))].sum(axis=0)
        kept = counts.any(axis=0)
        by_psignifit(FactorAxis.of(axis.levels[kept]), counts[:, kept])
    return np.max(apart), middle - start, (time.process_time() - middle) * 1000 / LOOPED


def main() -> None:
    rows, misses = [], 0
    for scenario in SCENARIOS:
        given, bias, coverage, half_width, of_distance = measured(scenario)
        misses += int(abs(bias) > MOST_BIAS) + int(not LEAST <= coverage <= MOST)
        figures = f"{given:.0%}", f"{bias:+.3f}", f"{coverage:.1%}", f"{half_width:.2f}"
        rows.append([len(scenario.levels), *scenario[1:], *figures, f"{of_distance:.1%}"])
    design = ["Levels", "Replicates", "Observers", "Their SD", "Samples’ SD", "Share shown"]
    print_table([*design, "With a point", "Bias", "Coverage", "Half-width", "Of a distance"], rows)
    apart, ours, theirs = beside_psignifit()
    print(f"psignifit’s point differs by at most {apart:.3f}σ in {COMPARED} studies.")
    print(f"1,000 resamples: {ours:.3f} s, and {theirs:,.0f} s in its loop, scaled from {LOOPED}.")
    misses += int(not apart <= MOST_APART) + int(theirs < SPEED_UP * ours)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
