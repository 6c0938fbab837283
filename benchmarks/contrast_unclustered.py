"""How often each rule answers 1 on data without clusters, and the estimates of the dimension.

Exits with 1 if a target is missed. Takes about three minutes.
"""

import sys
from collections import Counter

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from analysis.clusters.estimate import TABLE_METHODS, estimate_clusters, gather
from benchmarks.contrast_data import UNCLUSTERED, mixed

TARGET = 0.9
TOLERANCE = 0.5
SEED = 2013
SHOWN = ["contrast", "gap", "silhouette"]
DIMENSIONS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 20] * 2
REPEATS = 5


def answers_one(random: Generator) -> bool:
    print("| Data | Trials |", *(f"`{key}` |" for key in SHOWN))
    print("|---|--:|" + "--:|" * len(SHOWN))
    met, trials = True, len(DIMENSIONS)
    for name, draw in UNCLUSTERED.items():
        right = Counter[str]()
        for m in DIMENSIONS:
            evidence = gather(draw(random, (500, m)))
            right.update(key for key in SHOWN if TABLE_METHODS[key].pick(evidence).k == 1)
        met &= right["contrast"] / trials >= TARGET
        print(f"| {name} | {trials} |", *(f"{right[k] / trials:.0%} |" for k in SHOWN), flush=True)
    return met


def tells_dimension(random: Generator) -> bool:
    print("\n| Data | Dimension | The paper’s slope |\n|---|--:|--:|")
    cases = [
        (f"uniform in {m}", m, [random.random((2000, m)) for _ in range(REPEATS)])
        for m in (*range(1, 9), 12, 13, 20)
    ]
    for kind in ("uniform", "normal"):
        tables = [mixed(random, UNCLUSTERED[kind](random, (2000, 3))) for _ in range(REPEATS)]
        cases.append((f"3 {kind} variables in 8 columns", 3, tables))
    met = True
    for name, truth, tables in cases:
        # Every method gives the same dimension, and this one is quickest.
        results = [estimate_clusters(table, "contrast_regression") for table in tables]
        told = [each.dimension for each in results if each.dimension is not None]
        slopes = [each.slope or 0 for each in results]
        if truth <= 8:
            met &= sum(abs(each - truth) <= TOLERANCE for each in told) == REPEATS
        elif truth > 12:
            met &= not told
        parts = [f"{min(told):.1f} to {max(told):.1f}"] if told else []
        parts += [f"cannot tell ({REPEATS - len(told)} of {REPEATS})"] * (len(told) < REPEATS)
        print(f"| {name} | {'; '.join(parts)} | {np.mean(slopes):.3f} |", flush=True)
    return met


def main() -> None:
    met = [check(np.random.default_rng(SEED)) for check in (answers_one, tells_dimension)]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
