import math

import numpy as np
import pytest
from scipy import optimize, special

from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from analysis.psychometric import ogive, turning
from analysis.psychometric.axis import FactorAxis


def found(levels, yes, each=20, replicates=2, interval="both"):
    """At each level, `yes` of `each` raters see two in every replicate, and not the same ones."""
    random = np.random.default_rng(0)
    columns = [random.permutation(each) < count for count in np.repeat(yes, replicates)]
    axis = FactorAxis.of(np.repeat(np.array(levels, float), replicates))
    return turning.turning(axis, Ratings.of_table(1 + np.array(columns).T, 2), Resampling(interval))


@pytest.mark.parametrize(
    ("yes", "recorded"),
    [([3, 5, 18, 37, 52, 58, 59], 2.833), ([6, 4, 7, 12, 30, 51, 55], 3.4769)],
)
def test_the_point_is_psignifits(yes, recorded):
    """Recorded from psignifit 4.3, as benchmarks.turning_points.by_psignifit calls it."""
    point = found([1, 2, 2.5, 3, 3.5, 4, 5], yes, each=60).point
    assert point.value == pytest.approx(recorded, abs=0.02)
    assert point.low < recorded < point.high < point.low + 0.5


def test_scipy_finds_no_better_curve():
    random, places = np.random.default_rng(1), np.linspace(0, 1, 6)
    shares = 0.05 + 0.9 * special.expit(9 * (places - random.uniform(0.2, 0.8, (4, 1))))
    yes = random.binomial(40, shares).astype(float)
    for curve, own in zip(ogive.fit(places, yes, 40 - yes), yes, strict=True):

        def loss(curve, own=own):
            return -ogive.log_posterior(curve[None], places, own, 40 - own)[0]

        assert loss(curve) <= optimize.minimize(loss, ogive.PRIOR_MEAN).fun + 1e-4
        assert ogive.heights(curve[None], curve[:1]) == pytest.approx(0.5)


def test_a_falling_curve_mirrors_a_rising_one():
    levels, yes = np.arange(1, 6), [1, 4, 13, 18, 20]
    up, down = found(levels, yes), found(-levels, yes)
    assert (up.rises, down.rises) == (True, False)
    mirrored = -down.point.value, -down.point.high, -down.point.low
    assert mirrored == pytest.approx((up.point.value, up.point.low, up.point.high), abs=1e-3)


def test_levels_that_multiply_are_fitted_by_their_logarithm():
    point = found([10, 100, 1000, 10_000], [1, 5, 15, 19]).point
    assert point.value == pytest.approx(316, rel=0.01)
    assert not FactorAxis.of(np.arange(1.0, 20)).is_logarithmic


@pytest.mark.parametrize(
    ("levels", "yes", "each"),
    [([1, 2, 3, 4], [0, 0, 1, 1], 1), ([1, 2, 3, 4], [0, 0, 99, 99], 99), ([2, 3], [9, 90], 99)],
)
@pytest.mark.parametrize("interval", ["both", "items"])
def test_a_step_or_two_levels_leave_the_whole_gap_open(levels, yes, each, interval):
    point = found(levels, yes, each, 5, interval).point
    assert point.value == pytest.approx(2.5, abs=0.02)
    assert 1.5 < point.low <= 2 + 1e-9 and 3 - 1e-9 <= point.high < 3.5


@pytest.mark.parametrize(
    ("yes", "reason"),
    [
        ([0, 3, 7, 10], turning.NEVER_ABOVE),
        ([11, 15, 20, 20], turning.NEVER_BELOW),
        ([1, 18, 19, 2], turning.TURNS_BACK),
    ],
)
def test_without_one_crossing_there_is_no_point(yes, reason):
    point = found([1, 2, 3, 4], yes).point
    assert (point.value, point.reason) == (None, reason)


def test_little_evidence_gives_an_open_interval_or_none():
    assert found([1, 2, 3, 4], [0, 1, 4, 11]).point.high == math.inf
    few = found([1, 2, 3, 4], [0, 4, 16, 20], replicates=1).point
    assert few.value and few.low is None and "5 samples" in few.reason


def test_respondents_who_differ_widen_only_the_interval_that_allows_for_others():
    levels = np.repeat(np.arange(1.0, 8), 6)
    ratings = Ratings.of_table(1 + (levels > np.linspace(2, 6, 8)[:, None]), 2)
    both, items = (
        turning.turning(FactorAxis.of(levels), ratings, Resampling(kind, 100)).point
        for kind in ("both", "items")
    )
    assert both.high - both.low > 2 * (items.high - items.low) > 0


def test_any_answers_give_a_point_within_its_interval_or_a_reason():
    random = np.random.default_rng(2)
    for _ in range(12):
        levels = np.cumsum(random.uniform(0.1, 9, random.integers(2, 40)))
        each = random.integers(1, 9)
        yes = random.binomial(each, np.linspace(*random.permutation([0.1, 0.9]), len(levels)))
        point = found(levels, yes, each, 3).point
        assert point.reason if point.value is None else point.low < point.value < point.high
