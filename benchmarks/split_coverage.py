"""How often the 95% intervals of the splits' figures hold the truth. Exits with 1 on a miss."""

import sys

import numpy as np

from analysis.arrays import Floats
from analysis.splits.standing import AMONG_PEOPLE, Standing
from benchmarks.harness import print_table
from benchmarks.marking import METHODS, Habits, Markers, Meetings
from benchmarks.panels import Plan

LEAST, MOST, TRIALS = 0.90, 0.98, 1000
POPULATIONS = {
    "high": Habits(3.5, 0.15, 0),
    "moderate": Habits(2, 0.3, 0.05),
    "low": Habits(0.5, 1, 0.25),
}
PLANS = [
    *(Plan(20, raters, 20) for raters in (3, 10, 100)),
    *(Plan(10, 30, 10), Plan(100, 10, 100), Plan(100, 30, 10), Plan(16, 40, 16, 4)),
]
TITLES = ["Good method", "Poor method", "Among people", "Difference", "Lead over a person"]


def figures(found: Standing) -> list[list[float | None]]:
    """Return the value and the limits of each of TITLES."""
    gaps = (found.difference(0, other).alone for other in (1, AMONG_PEOPLE))
    estimates = [*(each.rand for each in found.closeness), *gaps]
    return [[each.value, each.low, each.high] for each in estimates]


def coverage(population: Meetings, plan: Plan, trials: int = TRIALS) -> Floats:
    """Return each figure's, over the studies that give it an interval."""
    random, rand = np.random.default_rng(plan), population.truth()
    true = np.r_[rand, rand[0] - rand[1:]]
    studies = (Standing(population.study(random, plan), len(METHODS), True) for _ in range(trials))
    _, low, high = np.ma.masked_invalid(np.array([*map(figures, studies)], np.float64)).T
    return np.asarray(((true >= low.T) & (true <= high.T)).mean(axis=0))


def main() -> None:
    rows, misses = [], 0
    for name, habits in POPULATIONS.items():
        population = Meetings(Markers(habits))
        label = f"{name}, {population.truth()[AMONG_PEOPLE]:.2f}"
        for plan in PLANS:
            shares = coverage(population, plan)
            misses += int(np.sum((shares < LEAST) | (shares > MOST)))
            rows.append([label, *plan, *(f"{100 * each:.1f}" for each in shares)])
    print_table(["Agreement", "Samples", "Raters", "Answers each", "Showings", *TITLES], rows)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
