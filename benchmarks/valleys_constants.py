"""Sets the constants of Valleys: each in turn takes the best of a few values, until none moves.

The best has the least loss, which is what the targets are missed by, plus a tenth of all errors.
Real columns count twice. Prints what each value gives, and exits with 1 if the constants that
it ends at are not those of `Rule`.
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np

from analysis.methods.sweep import Sample
from analysis.methods.valleys import RULE, Rule, valleys
from benchmarks import corpus
from benchmarks.accuracy import HARDER_TARGET, PLAIN_TARGET
from benchmarks.harness import print_table
from benchmarks.labelled_columns import Labelled, classic_columns, published_items, real_columns
from benchmarks.real_columns import ONE_TARGET, SEVERAL_TARGET

VALUES = {
    "depth": (3 / 4, 5 / 6, 9 / 10),
    "sharp": (1 / 45, 1 / 32, 1 / 23),
    "tall": (1 / 6, 1 / 3, 1 / 2),
    "share": (0.01, 0.02, 0.04),
    "roots": (0.4, 0.6, 0.8),
    "errors": (2, 2.1, 2.2, 2.3, 2.4),
}
LEAST_GAIN = 0.01  # a few cases' worth; less is noise


def _drawn(kinds: list[corpus.Kind], count: int) -> list[Labelled]:
    cases = (case for kind in kinds for case in corpus.cases(kind, "tuning", count))
    return [Labelled(Sample(values), k, k) for values, k in cases]


@cache
def groups() -> dict[str, tuple[list[Labelled], float, int]]:
    """Returns each group of cases with its target and its weight."""
    columns, drawn = real_columns(), dict.fromkeys(corpus.HARDER, HARDER_TARGET) | corpus.SMALL
    return {
        "real, one mode": ([each for each in columns if each.fewest == 1], ONE_TARGET, 2),
        "real, several": ([each for each in columns if each.fewest > 1], SEVERAL_TARGET, 2),
        "published": (published_items(), 0.95, 1),
        "classic": (classic_columns(), 1, 1),
        "plain": (_drawn(corpus.PLAIN, 40), PLAIN_TARGET, 1),
    } | {kind.name: (_drawn([kind], 300), target, 1) for kind, target in drawn.items()}


@cache
def rates(rule: Rule) -> list[float]:
    return [
        float(np.mean([case.allows(valleys(case.sample, rule).k) for case in cases]))
        for cases, _, _ in groups().values()
    ]


def loss(rule: Rule) -> float:
    pairs = zip(rates(rule), groups().values(), strict=True)
    return sum(weight * (max(aim - rate, 0) + (1 - rate) / 10) for rate, (_, aim, weight) in pairs)


def neighbours(rule: Rule) -> dict[str, Rule]:
    return {
        f"{name} = {value:.3g}": replace(rule, **{name: value})
        for name, values in VALUES.items()
        for value in values
    }


def main() -> None:
    rule = RULE
    while loss(best := min(neighbours(rule).values(), key=loss)) < loss(rule) - LEAST_GAIN:
        rule = best
    rows = (
        [name, f"{loss(each):.3f}", *(f"{rate:.1%}" for rate in rates(each))]
        for name, each in neighbours(rule).items()
    )
    print_table(["Constant", "Loss", *groups()], rows)
    print(rule)
    sys.exit(0 if rule == RULE else "These are not the constants in use.")


if __name__ == "__main__":
    main()
