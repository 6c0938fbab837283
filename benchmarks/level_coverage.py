"""How often the intervals of differences between two charts hold the truth, in simulated studies.

Exits 1 if any covers less than 90%. The second chart hides a gap for longer, and is noisier. The
truth comes from one very large study. A majority depends on the number of voters, so for a method's
κ with it, the truth is the mean of the estimates.
Arguments: the number of studies in each row, and the rows to run.
"""

import sys
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.levels.level_comparison import compared_factors
from analysis.study.result_options import Options
from analysis.study.results import Results
from benchmarks.harness import print_table

SEPARATIONS, CHARTS = (1, 2, 2.5, 3, 3.5, 4, 5), ("histogram", "strip")
CENTRES, NOISES, LAPSES, METHOD_POINT = (2.7, 3.1), (0.4, 0.7), 0.04, 2.8
PEOPLE_DIFFER, SAMPLES_DIFFER, LESS_BY_CHART = 0.5, 0.3, 0.4
"""Standard deviations in σ. Each person and sample also differs by chart, by this share of them."""
STUDIES, LEAST = 200, 0.90


class ChartStudy(NamedTuple):
    dealing: str
    """It is between, all, or once: each sample in one of its charts."""
    same_samples: bool
    people: int
    replicates: int


SCENARIOS = [
    ChartStudy("between", True, 40, 4),
    ChartStudy("between", False, 40, 4),
    ChartStudy("between", True, 12, 2),
    ChartStudy("between", True, 100, 10),
    ChartStudy("all", True, 20, 4),
    ChartStudy("all", False, 20, 4),
    ChartStudy("once", True, 40, 4),
]


def study(scenario: ChartStudy, random: np.random.Generator) -> Dataset:
    people, samples = scenario.people, len(SEPARATIONS) * scenario.replicates
    chart, cell = np.divmod(np.arange(2 * samples), samples)
    sample = cell if scenario.same_samples else np.arange(2 * samples)
    separation = np.repeat(SEPARATIONS, scenario.replicates)[cell]
    drawn = separation + random.normal(0, SAMPLES_DIFFER, 2 * samples)[sample]
    seen = drawn + random.normal(0, SAMPLES_DIFFER * LESS_BY_CHART, 2 * samples)
    habit = random.normal(0, 1, (people, 1)) + random.normal(0, LESS_BY_CHART, (people, 2))
    own = (CENTRES + PEOPLE_DIFFER * habit)[:, chart]
    answers = 1 + (seen + random.normal(0, 1, own.shape) * np.take(NOISES, chart) > own)
    answers = np.where(random.random(own.shape) < LAPSES, random.integers(1, 5, own.shape), answers)
    level = np.arange(people)[:, None] % 2
    shown = {"between": level == chart, "once": (level + cell) % 2 == chart, "all": answers > 0}
    who, item = np.nonzero(shown[scenario.dealing])
    items = [
        RatedItem(
            str(at),
            at + 1,
            np.full(1, sample[at], np.float64),
            20,
            {"separation": each},
            chart=CHARTS[chart[at]],
        )
        for at, each in enumerate(separation.tolist())
    ]
    blank = np.full(people, "")
    return Dataset(
        items,
        list("1234"),
        Respondents(np.ones(people, bool), blank, blank, np.zeros(people, np.intp)),
        Answers(who, item, answers[who, item], np.zeros(len(who), bool)),
        own_methods={"method": (1 + (drawn > METHOD_POINT)).tolist()},
        methods=[],
    )


def differences(dataset: Dataset) -> Floats:
    """Return the value and limits for people's κ, their share, the turning point and the method."""
    [factor] = compared_factors(Results(dataset, Options()))
    found = [each.verdict.gap.alone for each in factor.differences]
    rows = [[each.value, each.low, each.high] for each in found]
    return np.array(rows if len(rows) == 4 else [*rows[:2], [None] * 3, rows[2]], np.float64)


def main() -> None:
    studies, *chosen = [*map(int, sys.argv[1:])] or [STUDIES]
    random = np.random.default_rng(0)
    truth, rows, misses = differences(study(ChartStudy("all", True, 2000, 60), random))[:, 0], [], 0
    for at in chosen or range(len(SCENARIOS)):
        scenario, random = SCENARIOS[at], np.random.default_rng([1, at])
        found = [differences(study(scenario, random)) for _ in range(studies)]
        value, low, high = np.transpose(found, (2, 0, 1))
        truth[-1] = np.nanmean(value[:, -1])
        covered = ((low <= truth) & (truth <= high)).sum(axis=0) / (~np.isnan(low)).sum(axis=0)
        misses += int((covered < LEAST).sum())
        rows.append(
            [
                *scenario[:3],
                len(SEPARATIONS) * scenario.replicates,
                *(f"{each:.1%}" for each in covered),
            ]
        )
    design = ["Dealing", "Same samples", "People", "Items a chart"]
    print_table([*design, "People’s κ", "Share", "Turning point", "A method’s κ"], rows)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
