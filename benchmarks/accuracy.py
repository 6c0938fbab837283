"""How often each method finds the number of modes that a sample of the corpus was built with.

Exits with 1 if the default misses a target. To work on a method, pass `tuning`: the report's
figures are honest only while nothing is chosen by them.
"""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.methods.registry import DEFAULT_METHOD, METHODS
from analysis.methods.sweep import Sample
from benchmarks.corpus import HARDER, HEAPED, PLAIN, Kind, Part, cases

CASES = 1000
OTHERS_CASES = 40  # the first of those; some of the other methods are slow
PLAIN_TARGET, HARDER_TARGET = 0.99, 0.9
OTHERS = [key for key in METHODS if key != DEFAULT_METHOD]


def hit_rates(kind: Kind, part: Part) -> list[float]:
    """The default's, and then the others'."""
    samples = [(Sample(values), k) for values, k in cases(kind, part, CASES)]
    default = np.mean([METHODS[DEFAULT_METHOD].pick(sample).k == k for sample, k in samples])
    hits = [
        [METHODS[key].pick(sample).k == k for key in OTHERS] for sample, k in samples[:OTHERS_CASES]
    ]
    return [float(default), *np.mean(hits, axis=0)]


def show(name: str, rates: list[float]) -> None:
    others = " | ".join(f"{rate:.0%}" for rate in rates[1:])
    print(f"| {name} | {rates[0]:.1%} | {others} |", flush=True)


def section(title: str, kinds: list[Kind], part: Part) -> dict[Kind, list[float]]:
    print(f"| **{title}** |{' |' * len(METHODS)}")
    rows = {}
    for kind in kinds:
        if part == "report" or not kind.held_out:
            rows[kind] = hit_rates(kind, part)
            show(kind.name + " †" * kind.held_out, rows[kind])
    return rows


def main() -> None:
    part: Part = "tuning" if sys.argv[1:] == ["tuning"] else "report"
    labels = " | ".join(METHODS[key].label for key in [DEFAULT_METHOD, *OTHERS])
    print(f"| Family | {labels} |\n|---|{'--:|' * len(METHODS)}")
    plain = section("Plain", PLAIN, part)
    held_out = [row for kind, row in plain.items() if kind.held_out]
    missed = False
    for name, rows in {"All plain": list(plain.values()), "All plain †": held_out}.items():
        if rows:
            means = np.mean(rows, axis=0).tolist()
            show(f"**{name}**", means)
            missed |= means[0] < PLAIN_TARGET
    harder = section("Harder", HARDER, part)
    missed |= any(rates[0] < HARDER_TARGET for rates in harder.values())
    section("Heaped", HEAPED, part)
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
