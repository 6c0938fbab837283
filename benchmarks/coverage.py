"""How often the default 95% interval holds the truth, and how wide it is. Exits 1 on a miss.

Among people, the truth is the population's. A majority depends on the size of the panel, so for
the other figures the truth is their mean over all the simulated studies.
"""

import sys

import numpy as np

from analysis.agreement.batched import COEFFICIENTS
from analysis.agreement.comparison import Comparison
from analysis.agreement.resampling import Resampling
from analysis.arrays import Floats
from benchmarks.harness import print_table
from benchmarks.panels import Leaning, Plan, Population, Skilled, study, truth

LEAST, MOST, WIDEST, TRIALS = 0.92, 0.98, 1.25, 1000
POPULATIONS: dict[str, Population] = {
    "moderate": Skilled(0.45, 0.88),
    "high": Skilled(0.15, 0.96),
    "alike": Skilled(0.3, 0.999),
    "leaning": Leaning(0.15, 0.3),
}
PLANS = [
    *(Plan(20, raters, 20) for raters in (3, 4, 5, 10, 30, 100)),
    *(Plan(200, 10, 200), Plan(200, 50, 20), Plan(16, 10, 128, 8), Plan(16, 40, 32, 8)),
]
ACCURACIES = [0.8, 0.5]
TITLES = [
    *("κ", "α", "Ordinal α", "Raw", "AC1", "Typical person"),
    *("Method and majority", "Method and single people", "Difference", "Lead over a person"),
]
AMONG_PEOPLE = 6


def figures(found: Comparison) -> list[list[float | None]]:
    """Return the value and the limits of each of TITLES."""
    estimates = [
        *(getattr(found.people, name) for name in COEFFICIENTS),
        *(found.typical_person[0].kappa, found.with_majority[0].kappa),
        *(found.with_person(0)[0].kappa, found.difference(0, 1).alone),
        found.lead_over_person(0).alone,
    ]
    return [[each.value, each.low, each.high] for each in estimates]


def measured(plan: Plan, population: Population, trials: int = TRIALS) -> tuple[Floats, Floats]:
    """Return each figure's coverage, and its mean width over the one that its spread calls for.

    Both are over the studies that give it an interval, and NaN if none does.
    """
    random = np.random.default_rng(plan)
    studies = (study(random, plan, population, ACCURACIES) for _ in range(trials))
    found = np.array([figures(Comparison(*each, Resampling())) for each in studies], np.float64)
    value, low, high = np.ma.masked_invalid(found).transpose(2, 0, 1)
    true = value.mean(axis=0)
    true[: len(COEFFICIENTS)] = truth(population)
    coverage = ((low <= true) & (true <= high)).mean(axis=0)
    width = (high - low).mean(axis=0) / (2 * 1.96 * value.std(axis=0))
    return coverage.filled(np.nan), width.filled(np.nan)


def main() -> None:
    rows, misses = [], 0
    for name, population in POPULATIONS.items():
        for plan in PLANS:
            coverage, width = measured(plan, population)
            widest = np.nanmax(width[:AMONG_PEOPLE])
            misses += int(np.sum((coverage < LEAST) | (coverage > MOST)) + (widest > WIDEST))
            shares = ("–" if np.isnan(each) else f"{100 * each:.1f}" for each in coverage)
            label = f"{name}, κ {truth(population)[0]:.2f}"
            rows.append([label, *plan, *shares, f"{width[0]:.2f}", f"{widest:.2f}"])
    design = ["Population", "Samples", "Raters", "Answers each", "Showings"]
    print_table([*design, *TITLES, "Width of κ", "Widest among people"], rows)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
