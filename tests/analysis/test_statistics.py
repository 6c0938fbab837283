"""The batched statistics, against the libraries and against plain loops."""

import krippendorff
import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.agreement.batched import AmongRaters, between_two
from analysis.agreement.comparison import Comparison, between_methods
from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import majority
from analysis.agreement.limits import tail_of_each_pair
from analysis.agreement.ratings import Ratings, is_tied
from analysis.agreement.resampling import Resampling
from analysis.agreement.threshold import THRESHOLDS, tune
from benchmarks import coverage, verdicts
from benchmarks.panels import Plan


def random_table(seed, blanks, raters=None, items=None):
    random = np.random.default_rng(seed)
    shape = raters or random.integers(3, 12), items or random.integers(8, 30)
    truth = random.integers(1, 5, shape[1])
    table = np.where(random.random(shape) < 0.6, truth, random.integers(1, 5, shape))
    return np.where(random.random(shape) < blanks, 0, table)


def as_table(ratings):
    table = np.zeros((ratings.raters, ratings.items), int)
    table[ratings.rater, ratings.item] = ratings.value
    return table


def alphas(table):
    table = np.where(table, table, np.nan)
    return [krippendorff.alpha(table, level_of_measurement=at) for at in ("nominal", "ordinal")]


def kappa(*rows):
    table = np.array(rows)[:, np.all(rows, axis=0)]
    return fleiss_kappa(aggregate_raters(table.T)[0]) if len(np.unique(table)) > 1 else np.nan


@pytest.mark.parametrize("blanks", [0, 0.4])
@pytest.mark.parametrize("seed", range(10))
def test_resampled_items_equal_the_libraries_on_the_same_items(seed, blanks):
    ratings = Ratings.of_table(random_table(seed, blanks), 4)
    raters = AmongRaters(1.0 * ratings.counts)
    drawn = np.random.default_rng(seed).poisson(size=ratings.items)
    for times, found in [(1, raters.values), (drawn, raters.of_weights(1.0 * drawn[None])[0])]:
        table = as_table(ratings).repeat(times, axis=1)
        assert found[1:3] == pytest.approx(alphas(table))
        if not blanks:
            assert found[0] == pytest.approx(kappa(*table))


@pytest.mark.parametrize("seed", range(10))
def test_two_raters_equal_the_libraries(seed):
    table, met = random_table(seed, 0, raters=2), np.zeros((4, 4))
    np.add.at(met, tuple(table - 1), 1)
    raw = np.mean(table[0] == table[1])
    assert between_two(met)[:4] == pytest.approx([kappa(*table), *alphas(table), raw])


def test_the_jackknife_of_a_mean_is_the_two_way_clustered_error():
    random = np.random.default_rng(0)
    table = 1 + (random.normal(size=(8, 12)) + random.normal(size=(8, 1)) > random.normal(size=12))
    ratings = Ratings.of_table(table, 2, np.arange(12) // 2)
    jackknife = Jackknife.of(
        ratings,
        lambda counts, _: np.c_[counts[:, 1] / counts.sum(axis=1), np.ones(len(counts))],
        lambda totals: totals[:, 0] / totals[:, 1],
    )
    cells = table.reshape(8, 6, 2).mean(axis=2)
    by_sample, by_rater = (stats.sem(cells.mean(axis=axis)) ** 2 for axis in (0, 1))
    by_both = cells.var(axis=0, ddof=1).sum() / 8 / 6**2
    error = np.sqrt(by_sample + by_rater - by_both)
    assert by_rater > by_both
    assert stats.t.ppf(0.975, 12) <= jackknife.margin(0.025) / error <= stats.t.ppf(0.975, 5)
    items_only = Jackknife(ratings, jackknife.by_sample, None).margin(0.025)
    assert items_only == pytest.approx(stats.t.ppf(0.975, 5) * np.sqrt(by_sample))


def test_tukeys_tail_matches_the_table_of_the_studentized_range():
    assert stats.t.isf(tail_of_each_pair(10, 21), 20) * 2**0.5 == pytest.approx(5.01, abs=0.005)


@pytest.mark.parametrize("seed", range(10))
def test_the_means_over_people_equal_a_loop(seed):
    table = random_table(seed, 0.2, raters=6, items=30)
    pick, scores = np.random.default_rng(seed).integers(1, 5, 30), []
    for who, own in enumerate(table):
        rest = np.delete(table, who, axis=0)
        others = majority((rest[..., None] == [1, 2, 3, 4]).sum(axis=0)) * (own > 0)
        scores.append([kappa(pick, own), kappa(pick, others), kappa(own, others)])
    found = Comparison(Ratings.of_table(table, 4), pick[None], Resampling())
    means = found.with_person(0), found.with_others(0), found.typical_person
    assert [each.kappa.value for each, _ in means] == pytest.approx(np.mean(scores, axis=0))


def test_other_respondents_could_have_another_majority():
    table = np.array([[1, 2] * 10] * 3 + [[2, 1] * 10] * 2)
    lows = [
        Comparison(Ratings.of_table(table, 4), table[:1], Resampling(way))
        .with_majority[0]
        .kappa.low
        for way in ("items", "both")
    ]
    assert 1 > lows[0] > 0.5 and lows[1] < 0


def test_differences_are_paired_and_their_simultaneous_interval_is_wider():
    ratings = Ratings.of_table(random_table(0, 0, raters=9, items=60), 4)
    random, best = np.random.default_rng(0), majority(ratings.counts)
    first = np.where(random.random(60) < 0.5, best, random.integers(1, 5, 60))
    second = np.where(np.arange(60) < 18, best % 4 + 1, first)
    found = Comparison(ratings, np.array([first, second, best]), Resampling())
    better, worse, _ = (each.kappa for each in found.with_majority)
    alone, among_all = found.difference(0, 1)
    assert better.low < worse.high and alone.low > 0
    assert among_all.low < alone.low < alone.high < among_all.high


def test_a_majority_needs_three_votes_and_a_tie_goes_to_the_smaller_answer():
    counts = np.array([[0, 2, 2], [0, 1, 2], [0, 2, 0], [0, 0, 0]])
    assert majority(counts).tolist() == [2, 3, 0, 0]
    assert is_tied(counts).tolist() == [True, False, False, False]


@pytest.mark.parametrize("showings", [1, 3])
def test_a_tuned_threshold_is_scored_on_samples_that_it_has_not_seen(showings):
    # Each sample is right only at thresholds that no other sample is right at.
    samples = np.arange(6).repeat(showings)
    answers = samples % 2 + 1
    right = np.minimum(THRESHOLDS * 6, 5).astype(int)[:, None] == samples
    picks = np.where(right, answers, 3 - answers)
    tuning = tune(Ratings.of_table(np.array([answers] * 3), 2, samples), picks, Resampling())
    assert tuning.curve[tuning.best].value == pytest.approx(kappa(answers, picks[tuning.best]))
    assert tuning.cross_validated.value == pytest.approx(-1)


@pytest.mark.parametrize("seed", range(12))
def test_every_interval_has_a_width_and_holds_its_estimate(seed):
    random = np.random.default_rng(seed)
    table = random_table(seed, [0, 0.3, 0.6][seed % 3]).clip(0, random.integers(2, 5))
    ratings = Ratings.of_table(table, 4)
    picks = np.array([np.maximum(table[0], 1)] * 2 + [np.ones(table.shape[1], int)])
    picks[:2, ratings.item_ids] = np.maximum(majority(ratings.counts), 1)
    found = Comparison(ratings, picks, Resampling())
    means = found.typical_person, found.with_person(0), found.with_others(2)
    estimates = [*found.difference(0, 1), *found.difference(0, 2), *found.lead_over_person(0)]
    for each in (found.people, *found.with_majority, *(mean for mean, _ in means)):
        estimates += [*each.estimates, each.raw_agreement, each.ac1]
    for each in estimates:
        assert each.low is None or each.low <= round(each.value, 10) <= each.high > each.low + 0.05


def test_a_mean_over_people_is_undefined_where_it_would_drop_those_who_agree():
    item = np.arange(60) % 3
    ratings = Ratings.of(np.arange(60), item, np.where(np.arange(60) < 3, 4, item + 1), 4)
    found = Comparison(ratings, np.array([[1, 2, 3]]), Resampling())
    for each, _ in (found.typical_person, found.with_person(0)):
        assert each.kappa.value is None and "too few" in each.kappa.reason


@pytest.mark.parametrize("items", [5, 8, 20, 200])
def test_a_few_samples_never_separate_two_methods(items):
    ratings = Ratings.of_table(np.tile(np.arange(items) % 4 + 1, (11, 1)), 4)
    picks = np.tile(majority(ratings.counts), (2, 1))
    picks[1, :2] += 1
    found = Comparison(ratings, picks, Resampling()).difference(0, 1).alone
    assert found.low <= 0 < found.value < found.high


@pytest.mark.parametrize("interval", ["both", "items"])
def test_showing_every_sample_eight_times_narrows_no_interval(interval):
    assert verdicts.change_of_widths(Resampling(interval), trials=1) < 0.02
    first, second = np.random.default_rng(0).integers(1, 4, (2, 16))
    once, often = (
        between_methods(first[each], second[each], each, Resampling(interval)).kappa
        for each in (np.arange(16), np.arange(16).repeat(8))
    )
    assert (once.low, once.high) == pytest.approx((often.low, often.high))


@pytest.mark.further
@pytest.mark.parametrize("plan", [Plan(20, 4, 20), Plan(200, 50, 20), Plan(16, 10, 128, 8)])
def test_intervals_are_calibrated(plan):
    covered, width = coverage.measured(plan, coverage.POPULATIONS["moderate"], trials=200)
    assert covered.min() > 0.89 and covered.mean() < 0.975
    assert width[: coverage.AMONG_PEOPLE].max() < coverage.WIDEST


@pytest.mark.further
def test_equally_good_methods_are_seldom_separated():
    population = coverage.POPULATIONS["moderate"]
    assert verdicts.separated(Plan(60, 10, 60), population, [0.7] * 10, trials=200) <= 0.06
