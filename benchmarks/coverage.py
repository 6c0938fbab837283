"""How often the default 95% interval holds the truth, for simulated raters. Exits 1 on a miss.

Each item has its own shares of answers. Each rater follows those with a personal skill, and
otherwise gives a favourite answer. The truth is the agreement of two raters of that population.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from analysis.agreement.batched import COEFFICIENTS
from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from benchmarks.harness import print_table
from modesurvey import agreement

TARGET, TRIALS, METHOD_TRIALS = 0.9, 400, 200
PREVALENCE = np.array([0.35, 0.35, 0.2, 0.1])
# How far an item's answers scatter, and the raters' mean skill.
POPULATIONS = {"moderate": (0.45, 0.88), "high": (0.15, 0.96)}
# Items, raters, and items for each rater.
DESIGNS = [(20, 10, 20), (20, 30, 20), (20, 100, 20), (200, 10, 200), (200, 50, 20)]

Design = tuple[int, int, int]


def truth(scatter: float, skill: float) -> list[float]:
    """κ, α and ordinal α of the population, from the moments of the Dirichlet distribution."""
    independent = np.outer(PREVALENCE, PREVALENCE)
    same_item = (scatter * independent + np.diag(PREVALENCE)) / (scatter + 1)
    joint = skill**2 * same_item + (1 - skill**2) * independent
    ranks = np.cumsum(PREVALENCE) - PREVALENCE / 2
    distances = 1 - np.eye(4), 1 - np.eye(4), (ranks[:, None] - ranks) ** 2
    return [float(1 - (joint * each).sum() / (independent * each).sum()) for each in distances]


def table(
    random: np.random.Generator, design: Design, scatter: float, skill: float
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The answers, and each item's most likely one."""
    items, raters, each = design
    shares = random.dirichlet(scatter * PREVALENCE, items)
    seen = (random.random((raters, items, 1)) > shares.cumsum(axis=1)[:, :-1]).sum(axis=2)
    skills = random.beta(10 * skill, 10 * (1 - skill), (raters, 1))
    favourite = random.choice(4, (raters, 1), p=PREVALENCE)
    answers = np.where(random.random(seen.shape) < skills, seen, favourite)
    # Balanced subsets: everyone takes the next items of a deck that is shuffled when used up.
    deck = np.concatenate([random.permutation(items) for _ in range(raters * each // items)])
    dealt = np.zeros(seen.shape, dtype=bool)
    dealt[np.arange(raters).repeat(each), deck] = True
    return np.where(dealt, answers, np.nan), shares.argmax(axis=1)


def among_people(design: Design, population: tuple[float, float]) -> tuple[float, list[float]]:
    """The true κ, and the coverage of each coefficient."""
    random, true, covered = np.random.default_rng(design), truth(*population), np.zeros(3)
    for trial in range(TRIALS):
        found = vars(agreement(table(random, design, *population)[0], seed=trial))
        limits = ((found[f"{key}_low"], found[f"{key}_high"]) for key in COEFFICIENTS)
        covered += [covers(*each, value) for each, value in zip(limits, true, strict=True)]
    return true[0], (covered / TRIALS).tolist()


def of_a_method(design: Design, population: tuple[float, float]) -> list[float]:
    """For one that is mostly right. The truth is the mean over all the simulated studies."""
    random, found = np.random.default_rng(design), []
    for trial in range(METHOD_TRIALS):
        answers, commonest = table(random, design, *population)
        picks = np.where(
            random.random(design[0]) < 0.8, commonest, random.integers(4, size=design[0])
        )
        ratings = Ratings.of_table(np.nan_to_num(answers + 1).astype(np.intp), 4)
        each = Comparison(ratings, picks[None] + 1, Resampling(seed=trial), by_person=True)
        found.append(
            [each.with_majority[0].kappa, each.typical_person[0].kappa, each.lead_over_person(0)]
        )
    shares = []
    for column in zip(*found, strict=True):
        mean = np.mean([each.value for each in column if each.value is not None])
        shares.append(float(np.mean([covers(each.low, each.high, mean) for each in column])))
    return shares


def covers(low: float | None, high: float | None, value: float) -> bool:
    return low is not None and high is not None and low <= value <= high


def main() -> None:
    rows, lowest = [], 1.0
    for population in POPULATIONS.values():
        for design in DESIGNS:
            true, shares = among_people(design, population)
            shares += of_a_method(design, population)
            lowest = min(lowest, *shares)
            rows.append([*design, f"{true:.2f}", *(f"{share:.1%}" for share in shares)])
    titles = ["Items", "Raters", "Answers each", "True κ", "κ", "α", "Ordinal α"]
    print_table([*titles, "Method and majority", "Typical person", "Lead over them"], rows)
    sys.exit(f"A coverage is below {TARGET:.0%}." if lowest < TARGET else 0)


if __name__ == "__main__":
    main()
