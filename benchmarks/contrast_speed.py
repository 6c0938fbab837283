"""Contrast beside MiniSom with `silhouette_score`, one thread each, and its growth with the rows.

Exits with 1 if a target is missed. Takes about a minute, most of it the recipe's.
"""

import io
import subprocess
import sys
import timeit

import numpy as np
from minisom import MiniSom
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.clusters.estimate import gather
from benchmarks.contrast_data import planted

CURVE_RATIO = 20
DEFAULT_RATIO = 5
# Ten times the rows may take this many times as long.
GROWTH = 15
MEGABYTES = 1000

# A fresh process has no cached references. VmHWM (Linux) is its peak memory.
FRESH = """
import io, re, sys, time, numpy, threadpoolctl
from modesurvey import estimate_clusters
threadpoolctl.threadpool_limits(1)
table = numpy.load(io.BytesIO(sys.stdin.buffer.read()))
start = time.perf_counter()
print(estimate_clusters(table).k, time.perf_counter() - start)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def recipe(table: Floats) -> None:
    """One pass over the rows for each k, which is the least that MiniSom can be given."""
    for k in range(2, 37):
        som = MiniSom(1, k, table.shape[1], sigma=0.5, random_seed=0)
        som.random_weights_init(table)
        som.train(table, len(table), random_order=True)
        silhouette_score(table, [som.winner(row)[1] for row in table])


def curve_seconds(table: Floats) -> float:
    return min(timeit.repeat(lambda: gather(table).curves, number=1, repeat=3))


def fresh(table: Floats) -> tuple[float, float, float]:
    """The default's answer, its seconds and its megabytes."""
    np.save(buffer := io.BytesIO(), table)
    output = subprocess.check_output([sys.executable, "-c", FRESH], input=buffer.getvalue())
    k, seconds, kibibytes = map(float, output.split())
    return k, seconds, kibibytes * 1024 / 1e6


def main() -> None:
    random, missed, times = np.random.default_rng(2012), False, []
    shapes = [(10_000, 5, 4), (30_000, 5, 4), (100_000, 5, 4), (6324, 3, 135)]
    tables = [planted(random, *shape) for shape in shapes]
    print("| Table | Planted | Found | Curve | Whole default | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    for (rows, k, m), table in zip(shapes, tables, strict=True):
        curve, (found, whole, megabytes) = curve_seconds(table), fresh(table)
        times.append((curve, whole))
        missed |= found != k or megabytes > MEGABYTES
        print(
            f"| {rows:,} × {m} | {k} | {found:.0f} | {curve:.2f} s | {whole:.1f} s "
            f"| {megabytes:.0f} MB |",
            flush=True,
        )
    missed |= max(np.divide(times[2], times[0])) > GROWTH

    theirs = timeit.timeit(lambda: recipe(tables[0]), number=1)
    print("\n| 10,000 × 4 | MiniSom and silhouette | Ratio | Target |\n|---|--:|--:|--:|")
    targets = {"Curve": CURVE_RATIO, "Whole default": DEFAULT_RATIO}
    for (name, target), ours in zip(targets.items(), times[0], strict=True):
        missed |= theirs / ours < target
        print(f"| {name} | {theirs:.0f} s | {theirs / ours:.0f}× | {target}× |")
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
