"""SC+ beside the paper's recipe for it, and the default beside KDE, in CPU time on one thread.

Exits with 1 if a target is missed. Takes a few minutes, nearly all of it the recipe's.
"""

import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

from analysis.methods.registry import DEFAULT_METHOD, METHODS
from modesurvey import quantify

TARGET_RATIOS = {1_000: 30, 10_000: 500}
TARGET_MEGABYTES = 500
TARGET_DEFAULT_SECONDS = 0.002  # for 1,000 values. It must also be faster than KDE.

Values = NDArray[np.float64]
random = np.random.default_rng(2027)
SHAPES: dict[str, Callable[[int], Values]] = {
    "three groups": lambda n: random.choice([1, 4, 5], n) + random.normal(0, 0.3, n),
    "normal": lambda n: random.normal(size=n),
    "uniform": lambda n: random.random(n),
    "lognormal": lambda n: random.lognormal(1, 0.9, n),
    "heavy tails": lambda n: random.standard_t(3, n),
}

# VmHWM (Linux) is the whole process's peak; ru_maxrss would inherit this process's.
MILLION = """
import re, sys, time, numpy, threadpoolctl
from modesurvey import quantify
threadpoolctl.threadpool_limits(1)
values = numpy.frombuffer(sys.stdin.buffer.read())
start = time.process_time()
quantify(values, method="sc_plus")
print(time.process_time() - start)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def recipe(values: Values) -> float:
    points = values[:, None]
    labels = (KMeans(k, random_state=0).fit_predict(points) for k in range(2, 11))
    return float(max(silhouette_score(points, each) for each in labels))


def seconds(call: Callable[[], object], repeat: int) -> float:
    return statistics.median(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat))


def main() -> None:
    missed = False
    default = METHODS[DEFAULT_METHOD].label
    print(f"| Values | Shape | Recipe | SC+ | Ratio | Target | {default} | KDE |")
    print("|--:|---|--:|--:|--:|--:|--:|--:|")
    for n, target in TARGET_RATIOS.items():
        for shape, draw in SHAPES.items():
            values = draw(n)
            with threadpool_limits(1):
                theirs = seconds(partial(recipe, values), 9 if n == 1_000 else 3)
                ours = seconds(partial(quantify, values, "sc_plus"), 31)
                # The default is another algorithm, so no ratio to the recipe would mean anything.
                alone = seconds(partial(quantify, values), 31)
                kde = seconds(partial(quantify, values, "kde"), 31)
            missed |= theirs / ours < target or alone > kde
            missed |= n == 1_000 and alone > TARGET_DEFAULT_SECONDS
            print(
                f"| {n:,} | {shape} | {theirs * 1e3:,.0f} ms | {ours * 1e3:.2f} ms "
                f"| {theirs / ours:,.0f}× | {target}× "
                f"| {alone * 1e3:.2f} ms | {kde * 1e3:.2f} ms |",
                flush=True,
            )

    print("\n| A million values | Time | Peak memory | Target |\n|---|--:|--:|--:|")
    tight = random.choice([1, 4, 5], 10**6) + random.normal(0, 0.005, 10**6)
    samples = {shape: draw(10**6) for shape, draw in SHAPES.items()} | {"very tight groups": tight}
    for shape, values in samples.items():
        output = subprocess.check_output([sys.executable, "-c", MILLION], input=values.tobytes())
        elapsed, kibibytes = map(float, output.split())
        megabytes = kibibytes * 1024 / 1e6
        missed |= megabytes > TARGET_MEGABYTES
        print(f"| {shape} | {elapsed:.2f} s | {megabytes:.0f} MB | {TARGET_MEGABYTES} MB |")
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    main()
