"""The splits' figures beside a loop over scikit-learn, at the largest sizes. Exits 1 on a miss.

Every figure includes the distances, the intervals and all verdicts' differences.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import combinations
from unittest import mock

import numpy as np
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.splits import item_scores
from analysis.splits.divisions import Marks
from analysis.splits.item_scores import ItemScores
from analysis.splits.standing import AMONG_PEOPLE, MarkedItem, Standing
from benchmarks.harness import print_table

METHODS, TOLERANCE = 14, 1e-12
# Respondents, items, answers on each item, and values of each.
SMALL = (20, 10, 20, 1000)
SIZES = [SMALL, (500, 20, 500, 1000), (5000, 20, 5000, 1000), (5000, 1000, 100, 100_000)]

Item = tuple[Floats, list[Marks], list[Marks]]


def items_of(items: int, answers: int, values: int) -> list[Item]:
    """Return items on which nearly all answers with a mark differ, which is the slowest case."""
    random = np.random.default_rng(0)

    def marks(count: int) -> list[Marks]:
        return [
            sorted(random.normal(size=size).tolist()) for size in random.integers(4, size=count)
        ]

    return [(random.normal(size=values), marks(answers), marks(METHODS)) for _ in range(items)]


def ours(items: list[Item], people: int) -> list[float | None]:
    marked = [
        MarkedItem(ItemScores.of(*item), (np.arange(len(item[1])) + 7 * at) % people, at)
        for at, item in enumerate(items)
    ]
    standing = Standing(marked, METHODS, True)
    for pair in combinations([*range(METHODS), AMONG_PEOPLE], 2):
        standing.difference(*pair)
    return [each.rand.value for each in standing.closeness]


def library_loop(items: list[Item]) -> list[float]:
    """Return the indices alone. Each division is labelled once."""
    means = []
    for values, *divisions in items:
        people, methods = ([np.digitize(values, each) for each in own] for own in divisions)
        scores = [[adjusted_rand_score(method, each) for each in people] for method in methods]
        scores.append([adjusted_rand_score(*pair) for pair in combinations(people, 2)])
        means.append([np.mean(each) for each in scores])
    return list(np.mean(means, axis=0))


def timed(call: Callable[[], object]) -> tuple[float, Floats]:
    start = time.process_time()
    with threadpool_limits(1):
        found = np.array(call(), np.float64)
    return time.process_time() - start, found


def main() -> None:
    rows, small = list[list[object]](), items_of(*SMALL[1:])
    loop, expected = timed(partial(library_loop, small))
    off = np.abs(timed(partial(ours, small, SMALL[0]))[1] - expected).max()
    for people, *size in SIZES:
        work = partial(ours, items := items_of(*size), people)
        seconds, found = timed(work)
        tracemalloc.start()
        work()
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        remark = f"scikit-learn: {loop:.1f} s, within {off:.0e}" if not rows else ""
        if size[1] > item_scores.MOST_DIFFERENT:
            with mock.patch.object(item_scores, "MOST_DIFFERENT", size[1]):
                slow, exact = timed(partial(ours, items, people))
            remark = f"All pairs: {slow:.0f} s, within {np.abs(found - exact).max():.0e}"
        rows.append([people, *size, f"{seconds:.2f} s", f"{megabytes:.0f} MB", remark])
    sizes = ["Respondents", "Items", "Answers on each", "Values"]
    print_table([*sizes, "CPU time", "Memory beyond the data", "Beside"], rows)
    sys.exit(0 if off < TOLERANCE else "An index differs from scikit-learn's.")


if __name__ == "__main__":
    main()
