"""The planner's numerics, against panels that it does not know."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from analysis.planning import forecast as forecasting
from analysis.planning.crowd_model import CrowdModel, StudySize
from analysis.planning.forecast import MethodPair, forecast
from analysis.planning.item_shares import ItemShares
from analysis.planning.pilot import PlannedStudy
from analysis.planning.plan_words import limit_in_words
from analysis.planning.planner import Bottleneck
from analysis.planning.request import PlanRequest
from analysis.planning.sizes import sizes_to_try
from analysis.study import ranking
from benchmarks import planned_studies
from benchmarks.panels import Leaning, Plan, Skilled, study
from generator.errors import InputError

ALONE = np.array([1])


def pilot(plan, population=Skilled(0.45, 0.88), accuracies=(0.9, 0.4)):  # noqa: B008
    return study(np.random.default_rng(0), plan, population, list(accuracies))


def plain(ratings, picks, showings=1):
    """A model whose respondents are all alike."""
    return CrowdModel(ratings, picks, np.array([showings]), ItemShares.fitted(ratings, picks[:0]))


def kappa(ratings):
    return Comparison(ratings, np.empty((0, ratings.items), int), Resampling()).people.kappa.value


def test_a_pilot_of_three_does_not_overstate_agreement():
    ratings, picks = pilot(Plan(200, 3, 200), Skilled(1.5, 0.9))
    model = replace(plain(ratings, picks), leaning=0.5, unevenness=0.5)
    new, _ = next(model.studies(StudySize(1000, 2000, 20), 1, 0))
    assert kappa(ratings) < 0.4  # its own vote shares would give over a third more of the rest
    assert kappa(new) == pytest.approx(kappa(ratings), abs=0.03)


@pytest.mark.further
def test_a_method_keeps_its_lead_though_the_pilot_has_few_votes():
    ratings, picks = pilot(Plan(1000, 6, 1000), accuracies=[0.9, 0.4])
    model = replace(plain(ratings, picks), shares=ItemShares.fitted(ratings, picks))
    new = next(model.studies(StudySize(5000, 6, 5000), 1, 0))
    then, now = (
        Comparison(*each, Resampling()).difference(0, 1).alone.value
        for each in [(ratings, picks), new]
    )
    assert now == pytest.approx(then, abs=0.02)


def test_respondents_differ_as_the_pilots_do():
    alike, leaning = (
        CrowdModel.fitted(*pilot(Plan(60, 40, 60), Leaning(each, 0.3)), ALONE) for each in (0, 0.3)
    )
    # A leaning as large as the noise has the weight √½.
    assert alike.leaning < 0.2 and leaning.leaning == pytest.approx(0.5**0.5, abs=0.1)


@pytest.mark.parametrize("size", [StudySize(30, 7, 20), StudySize(17, 50, 3), StudySize(8, 4, 8)])
def test_simulated_studies_have_the_size_and_the_repeated_samples(size):
    ratings, picks = pilot(Plan(6, 5, 12, 2))
    for new, picked in plain(ratings, picks, 3).studies(size, 3, 0):
        assert (new.items, new.raters, new.samples) == (*size[:2], -(-size.items // 3))
        assert len(set(zip(new.rater, new.item, strict=True))) == size.answers
        assert np.ptp(new.counts.sum(axis=1)) <= 1
        assert len(set(zip(new.sample, *picked, strict=True))) == new.samples


@pytest.mark.parametrize("primary", [False, True])
def test_the_power_counts_the_dashboards_verdicts(primary, monkeypatch):
    monkeypatch.setattr(forecasting, "COUNTED_STUDIES", 0)
    model = plain(*pilot(Plan(100, 10, 100), accuracies=[0.4, 0.9, 0.6, 0.6, 0.6]))
    size, verdicts = StudySize(30, 5, 30), []
    for ratings, picks in model.studies(size, 8, 0):
        results = planned_studies.results_for(ratings, picks[: 2 if primary else None])
        pair = [each for each in ranking.ranking(results) if each.key in "ab"]
        verdicts.append(ranking.difference(results, *pair).word == ranking.SEPARATED)
    assert 0 < forecast(model, size, MethodPair(0, 1, primary), 8).power == np.mean(verdicts) < 1


def test_an_in_sample_method_cannot_win():
    model, size = plain(*pilot(Plan(100, 10, 100))), StudySize(200, 5, 200)
    powers = [
        forecast(model, size, MethodPair(0, 1, in_sample=marks), 3).power
        for marks in [(True, False), (False, True)]
    ]
    assert powers == pytest.approx([0, 1], abs=0.01)


@pytest.mark.further
def test_items_with_the_same_values_narrow_nothing():
    ratings, picks = pilot(Plan(100, 10, 100))
    once = plain(ratings, picks)
    few = forecast(once, StudySize(15, 30, 15), None, 8).half_width
    often = replace(once, showings=np.array([8]))
    assert forecast(often, StudySize(120, 30, 120), None, 8).half_width > 0.8 * few
    assert forecast(often, StudySize(24, 30, 24), None, 3).half_width is None


@pytest.mark.further
def test_a_pilot_in_full_agreement_still_gives_a_width():
    ratings = Ratings.of_table(np.tile([1, 2, 3, 1, 2], (3, 1)), 4)
    model = CrowdModel.fitted(ratings, np.ones((0, 5), int), ALONE)
    assert 0 < forecast(model, StudySize(20, 5, 20), None, 3).half_width < 0.2


@pytest.mark.parametrize(
    ("own", "others", "other", "limit"),
    [
        (0.22, 300, 0.2, "items"),
        (0.2, 300, 0.1, "people"),
        (0.1, 3, 0.12, "items"),
        (0.1, 3, 0.3, "people"),
    ],
)
def test_the_limit_is_what_brings_more_of_the_variance(own, others, other, limit):
    assert Bottleneck(StudySize(20, 30, 20), own, others, other).limit == limit


@pytest.mark.parametrize(
    ("others", "other", "said"),
    [(300, 0.21, "hardly change"), (300, 0.19, "give ±0.190"), (3, 0.3, "give ±0.300")],
)
def test_more_respondents_are_never_said_to_widen_the_interval(others, other, said):
    study = PlannedStudy(size := StudySize(20, 30, 20), np.ones(20, int))
    assert f"would {said}" in limit_in_words(Bottleneck(size, 0.2, others, other), study)


@pytest.mark.parametrize("items", [1, 3, 20, 333, 1000])
def test_any_study_gets_a_table_within_the_limits(items):
    sizes = sizes_to_try(PlanRequest(), StudySize(items, 30, items))
    assert len(sizes) >= 9 and all(5 <= each.items <= 1000 and each.votes >= 3 for each in sizes)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"power": 80}, "Power: give 0.01 to 0.99"),
        ({"half_width": float("nan")}, "Half-width: give"),
        ({"items": [20, 1001]}, "Items: give 5 to 1,000"),
        ({"methods": ["a", "a"]}, "two different"),
        ({"items": [1000], "respondents": [10]}, "under 3 answers"),
        ({"items": [1000], "respondents": [99_999], "items_each": [99]}, "at most 5,000,000"),
        ({"items": range(5, 30)}, "at most 60"),
    ],
)
def test_what_cannot_be_planned_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        sizes_to_try(PlanRequest(**asked), StudySize(60, 30, 20))


@pytest.mark.further
def test_the_forecast_is_what_independent_studies_give():
    case = planned_studies.CASES[2]
    half_width, power = planned_studies.observed(case, 150)
    found = planned_studies.planned_briefly(case, [planned_studies.large_pilot(case, 8)], 100, 1)
    assert found[0, 0] == pytest.approx(half_width, rel=0.15)
    assert found[0, 1] == pytest.approx(power, abs=0.12)
