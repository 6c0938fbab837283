"""How often the 95% intervals of the splits' figures hold the truth. Exits with 1 on a miss."""

import sys
from itertools import combinations, product

import numpy as np

from analysis.agreement.resampling import Estimate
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
TOGETHER = ["All pairs at once", "All leads at once"]


def holds(estimate: Estimate, true: float) -> bool:
    return estimate.low is not None and estimate.low <= true <= (estimate.high or 0)


def hits(found: Standing, true: Floats) -> list[bool]:
    """Return whether the intervals of each of TITLES, and of TOGETHER, hold the truth."""
    methods = range(len(METHODS))
    families = combinations(methods, 2), product(methods, [AMONG_PEOPLE])
    return [
        *(holds(found.closeness[at].rand, true[at]) for at in (0, 1, AMONG_PEOPLE)),
        *(holds(found.difference(0, at).alone, true[0] - true[at]) for at in (1, AMONG_PEOPLE)),
        *(
            all(holds(found.difference(a, b).among_all, true[a] - true[b]) for a, b in pairs)
            for pairs in families
        ),
    ]


def coverage(population: Meetings, plan: Plan, trials: int = TRIALS) -> Floats:
    random, true = np.random.default_rng(plan), population.truth()
    studies = (Standing(population.study(random, plan), len(METHODS), True) for _ in range(trials))
    return np.asarray(np.mean([hits(each, true) for each in studies], axis=0))


def main() -> None:
    rows, misses = [], 0
    for name, habits in POPULATIONS.items():
        population = Meetings(Markers(habits))
        label = f"{name}, {population.truth()[AMONG_PEOPLE]:.2f}"
        for plan in PLANS:
            shares = coverage(population, plan)
            misses += int(np.sum(shares < LEAST) + np.sum(shares[: len(TITLES)] > MOST))
            rows.append([label, *plan, *(f"{100 * each:.1f}" for each in shares)])
    design = ["Agreement", "Samples", "Raters", "Answers each", "Showings"]
    print_table([*design, *TITLES, *TOGETHER], rows)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
