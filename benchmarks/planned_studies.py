"""Whether the planner foretells what studies then give. Exits 1 on a miss.

The studies and the pilots come from benchmarks.panels, whose raters the planner does not know,
and the studies go through the dashboard's own results. The targets are for a pilot so large that
its own chance hardly counts. Small pilots show what that chance adds.
"""

import sys
from typing import NamedTuple

import numpy as np

from analysis.agreement.ratings import Ratings
from analysis.arrays import Floats, Ints
from analysis.planning.crowd_model import CrowdModel, StudySize
from analysis.planning.forecast import MethodPair, forecast
from analysis.planning.pilot import Pilot, PlannedStudy
from analysis.planning.planner import advise
from analysis.planning.request import PlanRequest
from analysis.study import ranking
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.result_options import Options
from analysis.study.results import Results
from benchmarks.harness import print_table
from benchmarks.panels import OPTIONS, Leaning, Plan, Population, Skilled, study

MOST_WIDTH_ERROR, MOST_POWER_ERROR = 0.15, 0.07
TRIALS, PILOTS, TABLE_STUDIES = 1000, 20, 13
BLOCK, BLOCKS = Plan(400, 100, 80), 75
SMALL_PILOTS = [Plan(20, 10, 20), Plan(100, 30, 50)]
KEYS = ["a", "b", "c", "d", "e"]


class Case(NamedTuple):
    plan: Plan
    population: Population
    accuracies: list[float]
    """Of the two methods to separate. Unless they are `primary`, three others stand beside them."""
    primary: bool = False

    @property
    def methods(self) -> list[float]:
        return self.accuracies + [0.6] * (0 if self.primary else 3)

    @property
    def size(self) -> StudySize:
        samples, raters, each, showings = self.plan
        return StudySize(samples * showings, raters, each)


CASES = [
    Case(Plan(20, 10, 20), Skilled(0.45, 0.88), [0.95, 0.35], primary=True),
    Case(Plan(40, 200, 20), Skilled(0.15, 0.96), [0.85, 0.45]),
    Case(Plan(60, 6, 60), Leaning(0.3, 0.3), [0.9, 0.45]),
    Case(Plan(100, 50, 20), Skilled(0.45, 0.7), [0.85, 0.6], primary=True),
    Case(Plan(300, 60, 20), Leaning(0.15, 0.3), [0.85, 0.68]),
    Case(Plan(30, 40, 30, 4), Skilled(0.45, 0.88), [0.9, 0.45]),
]


def results_for(ratings: Ratings, picks: Ints) -> Results:
    people = ratings.raters
    items = [
        RatedItem(str(at), at + 1, np.array([1.0 * each]), 1, {})
        for at, each in enumerate(ratings.sample)
    ]
    respondents = Respondents(
        np.ones(people, bool), np.full(people, ""), np.full(people, ""), np.ones(people, np.intp)
    )
    answers = Answers(ratings.rater, ratings.item, ratings.value, np.zeros(len(ratings.item), bool))
    own = dict(zip(KEYS, picks.tolist(), strict=False))
    options = [str(each + 1) for each in range(OPTIONS)]
    return Results(
        Dataset(items, options, respondents, answers, own_methods=own, methods=[]), Options()
    )


def observed(case: Case, trials: int) -> Floats:
    """Return the mean half-width of independent studies, and the share that separate the two."""
    random, found = np.random.default_rng(case.plan), []
    for _ in range(trials):
        results = results_for(*study(random, case.plan, case.population, case.methods))
        kappa = results.comparison.people.kappa
        pair = [rank for rank in ranking.ranking(results) if rank.key in KEYS[:2]]
        half_width = ((kappa.high or 0) - (kappa.low or 0)) / 2
        found.append([half_width, ranking.difference(results, *pair).word == ranking.SEPARATED])
    return np.asarray(np.mean(found, axis=0))


def large_pilot(case: Case, blocks: int = BLOCKS) -> tuple[Ratings, Ints]:
    """Return many panels, each with samples of its own, as one."""
    random = np.random.default_rng(1)
    parts = [study(random, BLOCK, case.population, case.methods) for _ in range(blocks)]
    rater, item, value = np.hstack(
        [
            [each.rater + at * BLOCK.raters, each.item + at * BLOCK.samples, each.value]
            for at, (each, _) in enumerate(parts)
        ]
    )
    return Ratings.of(rater, item, value, OPTIONS), np.hstack([picks for _, picks in parts])


def planned(case: Case, ratings: Ratings, picks: Ints) -> Floats:
    """Return the half-width and power that `plan` gives for this one design."""
    labels, size = {key: key for key in KEYS[: len(picks)]}, case.size
    request = PlanRequest(
        methods=KEYS[:2],
        primary=case.primary,
        items=[size.items],
        respondents=[size.respondents],
        items_each=[size.items_each],
    )
    target = PlannedStudy(size, np.array([case.plan.showings]))
    best = advise(Pilot("", True, ratings, picks, labels, 9), target, request).best
    return np.array([best.half_width, best.power])


def planned_briefly(
    case: Case, pilots: list[tuple[Ratings, Ints]], studies: int, seeds: int
) -> Floats:
    """Return both figures for each pilot and seed, from fewer simulated studies."""
    models = [CrowdModel.fitted(*each, np.array([case.plan.showings]), [0, 1]) for each in pilots]
    pair = MethodPair(0, 1, case.primary)
    found = (
        forecast(model, case.size, pair, studies, seed) for model in models for seed in range(seeds)
    )
    return np.array([[each.half_width, each.power] for each in found])


def errors(figures: Floats, truth: Floats) -> Floats:
    return np.stack([figures[..., 0] / truth[0] - 1, figures[..., 1] - truth[1]], -1)


def spread(found: Floats) -> str:
    """Return the median size of each error, and in brackets its mean with the sign."""
    size, bias = np.median(np.abs(found), axis=0) * 100, found.mean(axis=0) * 100
    return f"{size[0]:.0f}% ({bias[0]:+.0f}), {size[1]:.0f} points ({bias[1]:+.0f})"


def main() -> None:
    missed = []

    def row(case: Case) -> list[str]:
        truth, pilot = observed(case, TRIALS), large_pilot(case)
        figures, random = planned(case, *pilot), np.random.default_rng(2)
        missed.append((abs(errors(figures, truth)) > [MOST_WIDTH_ERROR, MOST_POWER_ERROR]).any())
        rough = [planned_briefly(case, [pilot], TABLE_STUDIES, PILOTS)]
        for plan in SMALL_PILOTS:
            pilots = [study(random, plan, case.population, case.methods) for _ in range(PILOTS)]
            rough.append(planned_briefly(case, pilots, 40, 1))
        return [
            " × ".join(map(str, case.size)) + ", primary" * case.primary,
            f"{figures[0]:.3f}, {truth[0]:.3f}",
            f"{figures[1]:.0%}, {truth[1]:.0%}",
            *(spread(errors(each, truth)) for each in rough),
        ]

    titles = ["Items × respondents × each", "Half-width: planned, found", "Power: planned, found"]
    small = [f"Error, pilot of {plan.samples} × {plan.raters}" for plan in SMALL_PILOTS]
    print_table([*titles, "Error in a long table", *small], map(row, CASES))
    sys.exit("A target was missed." if any(missed) else 0)


if __name__ == "__main__":
    main()
