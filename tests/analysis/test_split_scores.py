"""The numerics of splits, against scikit-learn and against plain loops."""

from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from analysis.splits import item_scores
from analysis.splits.item_scores import ItemScores
from analysis.splits.standing import AMONG_PEOPLE, NEEDS_ANSWERS, NO_MARKS, MarkedItem, Standing
from analysis.study.report import recompute_splits

TEN = np.arange(11.0)


def rand(values, first, second):
    return adjusted_rand_score(np.digitize(values, first), np.digitize(values, second))


def closeness(marks, breaks, values=TEN):
    scores = ItemScores.of(values, marks, [breaks])
    return MarkedItem(scores, np.arange(len(marks)), 0).closeness


def random_marks(random, count, most=4):
    """On a coarse grid, so that marks meet values, each other and the ends."""
    return [sorted(random.integers(-2, 26, random.integers(most)) / 2) for _ in range(count)]


def study(marks, breaks, samples=None, other_raters=True):
    """`marks` is by item and person, and `breaks` by item and method."""
    items = [
        MarkedItem(ItemScores.of(TEN, own, its), np.arange(len(own)), sample)
        for own, its, sample in zip(marks, breaks, samples or range(len(marks)), strict=True)
    ]
    return Standing(items, len(breaks[0]), other_raters)


@pytest.mark.parametrize("size", [1, 2, 3, 9, 40, 5000])
def test_the_index_is_scikit_learns(size):
    random = np.random.default_rng(size)
    values = random.integers(0, 12, size) * 1.0
    marks, breaks = [[], *random_marks(random, 3, 6)], [[], [*np.arange(12) + 0.5], [4.0]]
    for at, row in enumerate(ItemScores.of(values, marks, breaks).rand):
        others = [rand(values, marks[at], each) for each in marks[:at] + marks[at + 1 :]]
        expected = [*(rand(values, marks[at], each) for each in breaks), np.mean(others)]
        assert row == pytest.approx(expected, abs=1e-12)


def test_one_value_apart_among_a_million_loses_no_digits():
    values = np.arange(1e6)
    found = ItemScores.of(values, [[0.5]], [[1.5]]).rand[0, 0]
    assert found == pytest.approx(rand(values, [0.5], [1.5]), abs=1e-12)


@pytest.mark.parametrize(
    ("marks", "breaks", "expected"),
    [
        ([], [], (1, None, 0, 0)),
        ([], [4.5], (0, None, 0, 1)),
        ([4.5], [], (0, None, 1, 0)),
        ([-1, 0, 10.5], [], (1, None, 0, 0)),  # all values lie on one side of each
        ([5], [4.5], (1, 0.05, 0, 0)),  # the value 5 goes above its mark
        ([4.1, 4.9], [4.5], (1, 0, 0, 0)),  # both are in one gap
    ],
)
def test_the_stated_rules(marks, breaks, expected):
    found, people = closeness([marks], breaks)
    assert (found.rand.value, found.distance, found.missed, found.extra) == pytest.approx(expected)
    assert people.rand.value is None


def test_partners_are_each_others_nearest():
    def partners(first, second):
        def nearest(places, to):
            return min(places, key=lambda each: abs(each - to))

        met = [(at, nearest(second, at)) for at in first if second]
        return [abs(at - other) for at, other in met if nearest(first, other) == at]

    random = np.random.default_rng(0)
    for _ in range(20):
        breaks, *marks = (
            sorted(random.choice(10, random.integers(1, 5), replace=False) + 0.5) for _ in range(5)
        )
        pairings = [[(breaks, each) for each in marks], list(permutations(marks, 2))]
        for found, pairs in zip(closeness(marks, breaks), pairings, strict=True):
            apart = [each for pair in pairs for each in partners(*pair)]
            extra, missed = np.mean([[*map(len, pair)] for pair in pairs], 0) - len(apart) / len(
                pairs
            )
            expected = np.mean(apart) / 10, missed, extra
            assert (found.distance, found.missed, found.extra) == pytest.approx(expected)


def test_panels_stay_near_all_pairs_in_any_order_and_leave_methods_exact(monkeypatch):
    random = np.random.default_rng(0)
    values = random.normal(size=500)
    marks = [sorted(random.normal(size=random.integers(3))) for _ in range(600)]
    exact = ItemScores.of(values, marks, [[0.0]])
    monkeypatch.setattr(item_scores, "MOST_DIFFERENT", 100)
    dealt, turned = (ItemScores.of(values, each, [[0.0]]) for each in (marks, marks[::-1]))
    assert dealt.in_panels and not exact.in_panels
    assert (dealt.rand[:, 0] == exact.rand[:, 0]).all()
    assert dealt.means == pytest.approx(exact.means, abs=0.005)
    assert dealt.means == pytest.approx(turned.means, abs=1e-12)


def test_the_packages_script_deals_the_same_panels(monkeypatch):
    for module in (item_scores, recompute_splits):
        monkeypatch.setattr(module, "MOST_DIFFERENT", 10)
        monkeypatch.setattr(module, "PANEL", 9)
    random = np.random.default_rng(0)
    values, marks = random.integers(0, 12, 30) * 1.0, random_marks(random, 40)
    found = dict(recompute_splits.on_item(values, dict(enumerate(marks)), {"m": [3, 8]}, 3))
    expected = ItemScores.of(values, marks, [[3, 8]]).means.T
    assert np.array([found["m"], found["people"]]) == pytest.approx(expected, abs=1e-12)


def test_full_agreement_and_equal_methods_have_intervals_of_some_width():
    found = study([[[4.5]] * 30] * 20, [[[4.5], [4.6], []]] * 20)
    estimates = [each.rand for each in found.closeness] + [found.difference(0, 1).alone]
    assert [each.value for each in estimates] == [1, 1, 0, 1, 0]
    assert all(each.high - each.low > 0.1 for each in estimates)
    assert found.score_alike(0, 1) and found.distinct == 2
    assert found.is_above_zero(0) and not found.is_above_zero(2)


def test_a_verdict_needs_samples_answers_and_a_split():
    marks, breaks = [[[4.5], [3.5], []]] * 6, [[[4.5]]] * 6
    assert study(marks, breaks).missing == ""
    assert study([each[:2] for each in marks], breaks).missing == NEEDS_ANSWERS
    assert study([[[]] * 3] * 6, breaks).missing == NO_MARKS
    few = study(marks, breaks, [0, 0, 1, 1, 2, 3])
    assert few.missing == NEEDS_ANSWERS and few.closeness[0].rand.low is None
    alone = study([[[4.5]]], [[[4.5]]])
    assert alone.closeness[0].rand.value is alone.difference(0, AMONG_PEOPLE).alone.value is None


def test_showing_samples_again_narrows_nothing_and_respondents_widen():
    random = np.random.default_rng(1)
    marks = [[*random_marks(random, 2), *[[at % 3 + 4.5]] * 4] for at in range(30)]
    breaks = [[[4.5]]] * 30

    def limits(*given, **options):
        return np.array(
            [(each.rand.low, each.rand.high) for each in study(*given, **options).closeness]
        )

    both = limits(marks, breaks)
    assert limits(marks * 2, breaks * 2, [*range(30)] * 2) == pytest.approx(both)
    assert (np.diff(both) > 1.5 * np.diff(limits(marks, breaks, other_raters=False))).all()
