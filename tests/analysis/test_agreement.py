import krippendorff
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.agreement import agreement_of_counts, band, count_table, majority


def of_ratings(ratings):
    ratings = np.array(ratings)
    return agreement_of_counts(count_table(ratings, max(1, ratings.max())))


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_equal_the_libraries(seed):
    random = np.random.default_rng(seed)
    ratings = random.integers(1, 5, (random.integers(3, 12), random.integers(5, 30)))
    assert of_ratings(ratings).kappa == pytest.approx(fleiss_kappa(aggregate_raters(ratings.T)[0]))
    ratings[random.random(ratings.shape) < 0.3] = 0
    expected = krippendorff.alpha(
        np.where(ratings, ratings, np.nan), level_of_measurement="nominal"
    )
    assert of_ratings(ratings).alpha == pytest.approx(expected)


def test_unequal_raters_use_gwets_form():
    # Observed agreement is (1 + 1/3) / 2; the shares are 5/9 and 4/9 over all three items.
    result = agreement_of_counts(np.array([[2, 0], [2, 1], [0, 1], [0, 0]]))
    assert result.kappa == pytest.approx((2 / 3 - 41 / 81) / (1 - 41 / 81))
    assert result.items == 2


def test_narrow_integers_do_not_overflow():
    counts = np.array([[900, 100], [100, 900]], dtype=np.int16)
    assert agreement_of_counts(counts).alpha == pytest.approx(0.64, abs=1e-3)


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        ([[0, 0]], "no answers"),
        ([[1, 2]], "no item has two answers"),
        ([[1, 0], [0, 2]], "no item has two answers"),
        ([[2, 2], [2, 2]], "every answer is the same"),
    ],
)
def test_an_undefined_coefficient_has_its_reason(ratings, reason):
    result = of_ratings(ratings)
    assert (result.kappa, result.alpha) == (None, None)
    assert reason in result.reason


def test_alpha_alone_can_be_undefined():
    result = of_ratings([[1, 2], [1, 0]])
    assert (result.kappa, result.alpha) == (1, None)
    assert "paired" in result.reason


def test_a_tied_majority_goes_to_the_smaller_answer():
    answers, tied = majority(np.array([[0, 2, 2], [0, 1, 3], [0, 0, 0]]))
    assert (answers.tolist(), tied.tolist()) == ([2, 3, 0], [True, False, False])


def test_bands_follow_landis_and_koch():
    assert list(map(band, [-0.01, 0, 0.2, 0.21, 0.6000000000000001, 0.61, 0.81, 1, None])) == [
        *("poor", "slight", "slight", "fair", "moderate", "substantial"),
        *("almost perfect", "almost perfect", "undefined"),
    ]


@pytest.mark.parametrize(
    ("name", "kappa", "alpha", "digits"),
    [
        ("zapf2016_casestudy", 0.5625, 0.5647, 4),
        ("krippendorff2011_4x12", 0.761, 0.743, 3),
        ("crowd_face", 0.4946, 0.4949, 4),
    ],
)
def test_reference_values(shared, name, kappa, alpha, digits):
    table = pd.read_csv(shared / f"reference/agreement/{name}.csv", index_col=0).to_numpy()
    result = of_ratings(pd.factorize(table.ravel())[0].reshape(table.shape) + 1)
    assert (round(result.kappa, digits), round(result.alpha, digits)) == (kappa, alpha)
