"""The batched statistics, against the libraries and against plain loops."""

from itertools import combinations

import krippendorff
import numpy as np
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.agreement import persons, resampling
from analysis.agreement.batched import among_raters, between_two
from analysis.agreement.comparison import Comparison
from analysis.agreement.persons import Persons
from analysis.agreement.ratings import Ratings, is_tied, majority
from analysis.agreement.resampling import Resampling
from analysis.agreement.threshold import THRESHOLDS, tune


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
@pytest.mark.parametrize("seed", range(20))
def test_resampled_items_equal_the_libraries_on_the_same_items(seed, blanks):
    ratings = Ratings.of_table(random_table(seed, blanks), 4)
    batch = next(Resampling("items", 100, seed).batches(ratings))
    for items in (np.ones(ratings.items), batch.items[0]):
        found = among_raters(batch.counts[0], batch.squares[0], items)
        table = as_table(ratings).repeat(items.astype(int), axis=1)
        assert found[1:] == pytest.approx(alphas(table))
        if not blanks:
            assert found[0] == pytest.approx(kappa(*table))


@pytest.mark.parametrize("seed", range(20))
def test_two_raters_equal_the_libraries(seed):
    table, met = random_table(seed, 0, raters=2), np.zeros((4, 4))
    np.add.at(met, tuple(table - 1), 1)
    assert between_two(met) == pytest.approx([kappa(*table), *alphas(table)])


@pytest.mark.parametrize("seed", range(10))
def test_a_rater_drawn_twice_does_not_agree_with_their_copy(seed):
    ratings = Ratings.of_table(random_table(seed, 0.3), 4)
    batch, table = next(Resampling(seed=seed).batches(ratings)), as_table(ratings)
    agreeing, shares = [], []
    for column in table.T:
        drawn = [who for who in batch.drawn[0] if column[who]]
        if pairs := [column[a] == column[b] for a, b in combinations(drawn, 2) if a != b]:
            agreeing.append(np.mean(pairs))
        if drawn:
            shares.append(np.bincount(column[drawn], minlength=5) / len(drawn))
    chance = np.sum(np.mean(shares, axis=0) ** 2)
    found = among_raters(batch.counts[0], batch.squares[0], np.ones(ratings.items))
    assert found[0] == pytest.approx((np.mean(agreeing) - chance) / (1 - chance))


def test_sparse_and_dense_resamples_are_the_same(monkeypatch):
    ratings = Ratings.of_table(random_table(0, 0.5), 4)
    dense = next(Resampling().batches(ratings))
    monkeypatch.setattr(resampling, "DENSE_CELLS", 0)
    assert np.array_equal(next(Resampling().batches(ratings)).squares, dense.squares)


@pytest.mark.parametrize("seed", range(15))
def test_the_means_over_people_equal_a_loop_in_a_resample(seed):
    ratings = Ratings.of_table(random_table(seed, 0.3), 4)
    picks = np.random.default_rng(seed).integers(1, 5, (1, ratings.items))
    batch = next(Resampling(seed=seed).batches(ratings))
    drawn, columns = batch.drawn[0], np.arange(ratings.items).repeat(batch.items[0].astype(int))
    table, pick, scores = as_table(ratings)[:, columns], picks[0, columns], []
    for who in drawn:
        rest = table[drawn[drawn != who]]
        others = majority((rest[..., None] == [1, 2, 3, 4]).sum(axis=0)) * (table[who] > 0)
        scores.append([kappa(pick, table[who]), kappa(pick, others), kappa(table[who], others)])
    found = Persons(ratings, picks).resampled(batch)[0, :, 0]
    assert found == pytest.approx(
        np.ma.masked_invalid(scores).mean(axis=0).filled(np.nan), nan_ok=True
    )


def test_rescoring_part_of_a_large_panel_gives_nearly_the_same_interval(monkeypatch):
    ratings = Ratings.of_table(random_table(1, 0, raters=400, items=20), 4)

    def limits():
        found = Comparison(ratings, majority(ratings.counts)[None], Resampling(), by_person=True)
        return [found.typical_person[0].kappa.low, found.typical_person[0].kappa.high]

    partly = limits()
    monkeypatch.setattr(persons, "LEAST_RESCORED", 400)
    monkeypatch.setattr(persons, "MOST_RESCORED", 400)
    assert partly == pytest.approx(limits(), abs=0.015)


def test_the_majority_is_found_anew_when_respondents_are_resampled():
    ratings, picks = (
        Ratings.of_table(np.array([[1, 2] * 10] * 3 + [[2, 1] * 10] * 2), 4),
        np.array([[1, 2] * 10]),
    )
    lows = [
        Comparison(ratings, picks, Resampling(way)).with_majority[0].kappa.low
        for way in ("items", "both")
    ]
    assert lows[0] == 1 and lows[1] < 0


def test_differences_are_paired():
    ratings = Ratings.of_table(random_table(0, 0, raters=9, items=60), 4)
    random = np.random.default_rng(0)
    first = np.where(random.random(60) < 0.5, majority(ratings.counts), random.integers(1, 5, 60))
    second = np.where(np.arange(60) < 18, majority(ratings.counts) % 4 + 1, first)
    found = Comparison(ratings, np.array([first, second]), Resampling("items"))
    better, worse = (each.kappa for each in found.with_majority)
    assert better.low < worse.high and found.difference(0, 1).low > 0


def test_a_tied_majority_goes_to_the_smaller_answer():
    counts = np.array([[0, 2, 2], [0, 1, 3], [0, 0, 0]])
    assert (majority(counts).tolist(), is_tied(counts).tolist()) == (
        [2, 3, 0],
        [True, False, False],
    )


def test_a_tuned_threshold_is_scored_on_items_that_it_has_not_seen():
    # Each item is right only at thresholds that no other item is right at.
    answers = np.array([1, 2, 1, 2])
    right = np.minimum(THRESHOLDS * 4, 3).astype(int)[:, None] == np.arange(4)
    picks, ratings = np.where(right, answers, 3 - answers), Ratings.of_table(answers[None], 2)
    tuning = tune(ratings, picks, np.arange(4), Resampling())
    assert tuning.curve[tuning.best].value == pytest.approx(kappa(answers, picks[tuning.best]))
    assert tuning.cross_validated.value == -1 < tuning.curve[tuning.best].value


@pytest.mark.parametrize("seed", range(3))
def test_an_interval_holds_its_estimate_where_few_people_answer_each_item(seed):
    ratings = Ratings.of_table(random_table(seed, 0.9, raters=50, items=200), 4)
    picks = np.ones((1, 200), int)
    picks[0, ratings.item_ids] = majority(ratings.counts)
    picks[0, :20] = 1
    found = Comparison(ratings, picks, Resampling(resamples=200), by_person=True)
    agreements = found.with_majority[0], found.with_others(0)[0], found.typical_person[0]
    for each in (*(agreement.kappa for agreement in agreements), found.lead_over_person(0)):
        assert each.low < each.value < each.high <= 1


def test_a_mean_over_people_is_undefined_where_it_would_drop_those_who_agree():
    item = np.arange(60) % 3
    ratings = Ratings.of(np.arange(60), item, np.where(np.arange(60) < 3, 4, item + 1), 4)
    found = Comparison(ratings, np.array([[1, 2, 3]]), Resampling(), by_person=True)
    for each, _ in (found.typical_person, found.with_person(0)):
        assert each.kappa.value is None and "too few" in each.kappa.reason


@pytest.mark.parametrize("seed", range(10))
def test_one_item_never_separates_two_methods(seed):
    ratings = Ratings.of_table(random_table(seed, 0, raters=11, items=20), 4)
    picks = np.tile(majority(ratings.counts), (2, 1))
    picks[1, 0] = picks[1, 0] % 4 + 1
    found = Comparison(ratings, picks, Resampling()).difference(0, 1)
    assert found.low <= 0 < found.value < found.high
