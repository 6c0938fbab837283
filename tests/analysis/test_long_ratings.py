"""`agreement(long=True)`, and which code gives the reported coefficients."""

import json
import tracemalloc

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from statsmodels.stats.inter_rater import fleiss_kappa

from analysis.agreement import coefficients
from modesurvey import agreement


@pytest.mark.parametrize("seed", range(5))
def test_a_long_table_gives_what_the_wide_one_gives(seed):
    random = np.random.default_rng(seed)
    wide = np.where(random.random((6, 9)) < 0.3, np.nan, random.integers(3, size=(6, 9)))
    rows = [(f"r{rater}", item, rating) for (rater, item), rating in np.ndenumerate(wide)]
    # Beside a column of floats, these ids would all be rounded to the same one.
    frame = pd.DataFrame([(int(rater[1:]), 2**60 + item, rating) for rater, item, rating in rows])
    for table in rows, iter(rows), frame:
        assert agreement(table, long=True, resamples=100) == agreement(wide, resamples=100)


def test_a_crowd_takes_memory_by_its_ratings_and_equals_the_libraries():
    random, item = np.random.default_rng(0), np.arange(20_000).repeat(5)
    rater = np.concatenate([random.choice(5000, 5, replace=False) for _ in range(20_000)])
    rating = np.where(random.random(100_000) < 0.7, item % 4, random.integers(4, size=100_000))
    tracemalloc.start()
    found = agreement(np.c_[rater, item, rating], long=True, resamples=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.raters, found.items) == (5000, 20_000) and peak < 90e6
    counts = np.eye(4)[rating].reshape(-1, 5, 4).sum(axis=1)
    assert found.kappa_low < found.kappa == fleiss_kappa(counts) < found.kappa_high
    assert found.alpha == krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert found.alpha_low < 0.7**2 < found.alpha_high < found.alpha_low + 0.03


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "x", 1), ("b", "x", 1), ("a", "x", 2)], "Row 3: 'a' has rated 'x' before"),
        ([("a", "x", 1), (None, "x", 1)], "Row 2 lacks its rater"),
        ([("a", np.nan, 1)], "Row 1 lacks its item"),
        ([("a", " ", 1)], "Row 1 lacks its item"),
        ([("a", "x", 1, 2)], "its rater, its item and the rating"),
        ([], "a row for each rating"),
        ([("a", item, item % 500) for item in range(2001)], "Items × categories is 1,000,500"),
    ],
)
def test_an_unusable_long_table_is_refused_with_the_cause(rows, message):
    with pytest.raises(ValueError, match=message):
        agreement(rows, long=True)


def test_a_sparse_array_is_pointed_to_the_long_form():
    with pytest.raises(ValueError, match="long=True"):
        agreement(sparse.eye_array(3))


def test_the_own_formula_gives_only_what_the_libraries_cannot(monkeypatch):
    equal, unequal = [[1, 2, 3], [1, 2, 2], [1, 3, 3]], [[1, 2, 3], [1, 2, 2], [None, 3, 3]]
    with monkeypatch.context() as patch:
        patch.setattr(coefficients.AmongRaters, "values", np.full(5, 0.125))
        assert 0.125 not in (agreement(equal).kappa, agreement(unequal).alpha)
        assert agreement(unequal).kappa == 0.125
    by_library = agreement(unequal)
    monkeypatch.setattr(coefficients, "MOST_LIBRARY_CELLS", 0)
    assert agreement(unequal).alpha == pytest.approx(by_library.alpha)
    assert agreement(unequal).alpha_ordinal == pytest.approx(by_library.alpha_ordinal)


def test_the_command_takes_more_raters_by_items_than_a_wide_table_may_have(command, tmp_path):
    rows = [(f"w{(at + 1) // 2}", f"t{at // 2}", at // 3 % 4) for at in range(10_000)]
    pd.DataFrame(rows, columns=["rater", "item", "rating"]).to_csv(tmp_path / "a.csv", index=False)
    found = json.loads(command("agreement", tmp_path / "a.csv", "--json", "--resamples", "100"))
    assert (found["raters"], found["items"]) == (5001, 5000)
    assert found["kappa"] == pytest.approx((2 / 3 - 1 / 4) / (3 / 4), abs=1e-3)
