"""Whether repeated samples, many pairs or random answers lead to claims. Exits 1 on a miss."""

import sys
from itertools import combinations

import numpy as np

from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from benchmarks.coverage import ACCURACIES, PLANS, POPULATIONS, TRIALS, figures
from benchmarks.harness import print_table
from benchmarks.panels import OPTIONS, Plan, Population, study

MOST_CHANGE, MOST_FALSE, METHODS = 0.1, 0.06, 10
ONCE, EIGHT_TIMES = Plan(16, 30, 16), Plan(16, 30, 128, 8)


def widths(found: Comparison) -> list[float]:
    _, low, high = np.array(figures(found), np.float64).T
    return list(high - low)


def change_of_widths(resampling: Resampling, trials: int) -> float:
    """Return the most that a width changes when each item, with its answers, is there 8 times."""
    random, shown, changes = np.random.default_rng(0), np.arange(ONCE.samples).repeat(8), []
    for _ in range(trials):
        ratings, picks = study(random, ONCE, POPULATIONS["moderate"], ACCURACIES)
        table = ratings.value.reshape(ratings.raters, -1)[:, shown]
        often = Comparison(Ratings.of_table(table, OPTIONS, shown), picks[:, shown], resampling)
        changes.append(np.divide(widths(often), widths(Comparison(ratings, picks, resampling))) - 1)
    return float(np.abs(changes).max())


def change_when_answered_anew(trials: int) -> float:
    """Return the most that a mean width changes when the 8 showings are answered independently."""
    random, means = np.random.default_rng(0), []
    for plan in (ONCE, EIGHT_TIMES):
        studies = (study(random, plan, POPULATIONS["moderate"], ACCURACIES) for _ in range(trials))
        means.append(np.mean([widths(Comparison(*each, Resampling())) for each in studies], axis=0))
    return float(np.abs(means[1] / means[0] - 1).max())


def separated(plan: Plan, population: Population, accuracies: list[float], trials: int) -> float:
    """Return the share of studies in which any simultaneous interval leaves out 0."""
    random, pairs, count = np.random.default_rng(plan), range(len(accuracies)), 0
    for _ in range(trials):
        found = Comparison(*study(random, plan, population, accuracies), Resampling())
        gaps = (found.difference(*pair) for pair in combinations(pairs, 2))
        count += any(gap.among_all.excludes_zero for gap in gaps)
    return count / trials


def winners_by_chance(plan: Plan, trials: int) -> float:
    """Return the share of studies with random answers in which any method beats chance."""
    random, count = np.random.default_rng(plan), 0
    for _ in range(trials):
        table = random.integers(OPTIONS, size=(plan.raters, plan.samples)) + 1
        picks = study(random, plan, POPULATIONS["moderate"], [0.7] * METHODS)[1]
        found = Comparison(Ratings.of_table(table, OPTIONS), picks, Resampling())
        count += any(map(found.beats_chance, range(METHODS)))
    return count / trials


def main() -> None:
    rows = [
        (
            "Change of width, with the same answers",
            change_of_widths(Resampling(), 100),
            MOST_CHANGE,
        ),
        ("Change of mean width, answered anew", change_when_answered_anew(TRIALS), MOST_CHANGE),
    ]
    for plan in [Plan(8, 10, 8), *PLANS[::3], PLANS[7]]:
        for accuracy in (0.5, 0.8):
            share = separated(plan, POPULATIONS["moderate"], [accuracy] * METHODS, TRIALS)
            rows.append((f"Any separation: {plan}, accuracy {accuracy}", share, MOST_FALSE))
    for plan in (Plan(8, 3, 8), Plan(20, 10, 20), Plan(200, 10, 200)):
        rows.append(
            (f"A winner on random answers: {plan}", winners_by_chance(plan, TRIALS), MOST_FALSE)
        )
    print_table(["", "Measured", "Most"], [[name, f"{a:.1%}", f"{b:.0%}"] for name, a, b in rows])
    sys.exit("A target was missed." if any(found > most for _, found, most in rows) else 0)


if __name__ == "__main__":
    main()
