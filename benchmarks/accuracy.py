"""How often each method finds the number of modes that a generated sample was built with.

Exits with 1 if the default misses a target. The figures are honest only while nothing is chosen
by them: to work on a method, use the corpus's part "tuning".
"""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.methods.registry import DEFAULT_METHOD, METHODS
from analysis.methods.sweep import Sample
from benchmarks.corpus import FURTHER, HARDER, ONE_MODE, PLAIN, SMALL, Kind, cases

CASES = 1000
OTHERS_CASES = 40  # the first of those; some of the other methods are slow
PLAIN_TARGET, HARDER_TARGET = 0.99, 0.9
OTHERS = [key for key in METHODS if key != DEFAULT_METHOD]


def hit_rates(kind: Kind) -> list[float]:
    """Returns the default's share of right answers, and then the others'."""
    samples = [(Sample(values), k) for values, k in cases(kind, "report", CASES)]
    default = np.mean([METHODS[DEFAULT_METHOD].pick(sample).k == k for sample, k in samples])
    hits = [
        [METHODS[key].pick(sample).k == k for key in OTHERS] for sample, k in samples[:OTHERS_CASES]
    ]
    return [float(default), *np.mean(hits, axis=0)]


def show(name: str, kind: Kind, rates: list[float]) -> list[float]:
    sizes = " to ".join(f"{size:,}" for size in sorted(set(kind.sizes)))
    others = " | ".join(f"{rate:.0%}" for rate in rates[1:])
    print(f"| {name} | {sizes} | {rates[0]:.1%} | {others} |", flush=True)
    return rates


def main() -> None:
    labels = " | ".join(METHODS[key].label for key in [DEFAULT_METHOD, *OTHERS])
    print(f"| Family | Values | {labels} |\n|---|--:|{'--:|' * len(METHODS)}")
    plain = [show(kind.name, kind, hit_rates(kind)) for kind in PLAIN]
    parts = {"one mode": plain[: len(ONE_MODE)], "2 to 4 groups": plain[len(ONE_MODE) :]}
    for name, rows in parts.items():
        show(f"**Plain, {name}**", PLAIN[0], np.mean(rows, axis=0).tolist())
    missed = show("**All plain**", PLAIN[0], np.mean(plain, axis=0).tolist())[0] < PLAIN_TARGET
    targets = dict.fromkeys(HARDER, HARDER_TARGET) | SMALL | dict.fromkeys(FURTHER, 0)
    for kind, target in targets.items():
        missed |= show(kind.name, kind, hit_rates(kind))[0] < target
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
