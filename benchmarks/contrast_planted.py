"""How often each rule finds planted clusters, under the default settings.

Exits with 1 if the target is missed. Takes about three minutes.
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.clusters.estimate import TABLE_METHODS, gather
from benchmarks.contrast_data import in_line, planted

TARGET = 0.95
# The rule's constants were chosen on other seeds.
SEED = 2013
SHOWN = ["contrast", "contrast_regression", "silhouette", "jump"]
# Each with the dimensions in which it is drawn for k = 2 … 8.
CASES: dict[str, tuple[Callable[[Generator, int, int, int], Floats], list[int]]] = {
    "6σ apart": (planted, [*range(2, 13)] * 2),
    "4σ apart": (partial(planted, apart=4), [2, 3, 4, 6, 8, 12]),
    "6σ apart, sizes from 1 to 5": (partial(planted, largest=5), [2, 3, 4, 6, 8, 12]),
    "6σ apart, along one column": (in_line, [2, 6, 12]),
}


def main() -> None:
    random, shares = np.random.default_rng(SEED), []
    print("| Closest centres | Trials |", *(f"`{key}` |" for key in SHOWN))
    print("|---|--:|" + "--:|" * len(SHOWN))
    for name, (draw, dimensions) in CASES.items():
        trials, right = list(product(range(2, 9), dimensions)), Counter[str]()
        for k, m in trials:
            evidence = gather(draw(random, 500, k, m))
            right.update(key for key in SHOWN if TABLE_METHODS[key].pick(evidence).k == k)
        shares.append(right["contrast"] / len(trials))
        cells = (f"{right[key] / len(trials):.0%} |" for key in SHOWN)
        print(f"| {name} | {len(trials)} |", *cells, flush=True)
    sys.exit("The target was missed." if shares[0] < TARGET else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
