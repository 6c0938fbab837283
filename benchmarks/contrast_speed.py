"""The growth of Contrast with the rows, and its curve beside the same curve from MiniSom's maps.

Times are CPU time on one thread. Exits with 1 if a target is missed.
"""

import io
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from minisom import MiniSom
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.clusters.curves import score
from analysis.clusters.estimate import gather
from analysis.clusters.som import fit_maps
from benchmarks.contrast_data import planted

KS = range(2, 37)
CURVE_RATIO = 20
# Ten times the rows may take this many times as long.
GROWTH = 15
MEGABYTES = 1000

# A fresh process has no cached references. VmHWM (Linux) is its peak memory.
FRESH = """
import io, re, sys, time, numpy, threadpoolctl
from modesurvey import estimate_clusters
threadpoolctl.threadpool_limits(1)
table = numpy.load(io.BytesIO(sys.stdin.buffer.read()))
start = time.process_time()
print(estimate_clusters(table).k, time.process_time() - start)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def minisom_maps(points: Floats, ks: Iterable[int]) -> Iterator[Floats]:
    """Yield a map for each k, after one pass over the rows: the least that MiniSom can be given."""
    for k in ks:
        som = MiniSom(1, k, points.shape[1], sigma=0.5, random_seed=0)
        som.random_weights_init(points)
        som.train(points, len(points), random_order=True)
        yield som.get_weights()[0]


def curve_from(
    fit: Callable[[Floats, Iterable[int]], Iterator[Floats]], points: Floats
) -> tuple[float, float]:
    """Return the seconds that fitting and scoring the maps take, and their mean squared error."""
    start = time.process_time()
    curves = score(points, fit(points, KS))
    return time.process_time() - start, float(np.exp(curves.log_error.mean()))


def curve_seconds(table: Floats) -> float:
    return min(
        timeit.repeat(lambda: gather(table).curves, timer=time.process_time, number=1, repeat=3)
    )


def fresh(table: Floats) -> tuple[float, float, float]:
    """Return the default's answer, its seconds and its megabytes."""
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

    points = gather(tables[0]).data.points
    (theirs, their_error), (ours, our_error) = (
        np.median([curve_from(fit, points) for _ in range(3)], axis=0)
        for fit in (minisom_maps, fit_maps)
    )
    print("\n| The curve of 10,000 × 4 | MiniSom's maps | modesurvey's |\n|---|--:|--:|")
    print(f"| CPU time | {theirs:.2f} s | {ours:.2f} s: {theirs / ours:.0f}× faster |")
    print(f"| Squared error, relative | 1.00 | {our_error / their_error:.2f} |")
    missed |= theirs / ours < CURVE_RATIO or our_error > their_error
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
