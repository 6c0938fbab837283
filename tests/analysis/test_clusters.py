import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard
from scipy.spatial.distance import cdist
from scipy.stats import chi2_contingency, fisher_exact
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score, silhouette_score

from analysis.clusters.curves import contrast_curves, contrast_index, nearest, uniform_box
from analysis.clusters.estimate import TABLE_METHODS, estimate_clusters, gather
from analysis.clusters.outcome import check_outcome
from analysis.clusters.overview import compare
from analysis.clusters.rules import gap_rule, reference_rule, regression_rule
from analysis.clusters.som import fit_maps

TRUTH = np.repeat([0, 1, 2], [60, 50, 40])
THREE = np.array([[0, 0, 0], [9, 0, 4], [0, 9, 4]])[TRUTH] + np.random.default_rng(0).normal(
    size=(150, 3)
)


def quick(table, **options):
    return estimate_clusters(table, max_k=6, **options)


def test_contrast_by_hand():
    _, own, other = nearest(np.array([[0.0], [3], [9], [11]]), np.array([[1.0], [10]]))
    assert contrast_index(own, other) == pytest.approx((10 + 7 + 8 + 10) / (1 + 2 + 1 + 1))
    assert contrast_index(own, other, "mean") == pytest.approx((10 + 3.5 + 8 + 10) / 4)


def test_a_uniform_line_has_the_contrast_of_its_geometry():
    # R + r is a cell's width, except in the two outer half cells; r averages a quarter of it.
    curves = contrast_curves(uniform_box(np.ones(1), 5000, 0), 4)
    assert np.exp(curves.log_contrast[1:]) == pytest.approx([3 + 2 / k for k in (2, 3, 4)], 0.03)


def test_the_map_fits_about_as_well_as_k_means():
    points = uniform_box(np.ones(3), 5000, 0)
    error = (cdist(points, next(fit_maps(points, [12])), "sqeuclidean").min(axis=1)).sum()
    assert error < 1.04 * KMeans(12, n_init=3, random_state=0).fit(points).inertia_


def test_the_silhouette_is_scikit_learns():
    evidence = gather(THREE, max_k=6)
    points, maps = evidence.data.points, evidence.curves.centers
    theirs = [silhouette_score(points, cdist(points, each).argmin(axis=1)) for each in maps[1:]]
    assert evidence.silhouettes[1:] == pytest.approx(theirs)


def test_the_rules_on_made_up_curves():
    line = 1 - 0.2 * np.log(np.arange(1, 13))
    peaked = line + 0.1 * (np.arange(1, 13) == 4)
    references = line + np.random.default_rng(0).normal(0, 0.01, (19, 12))
    assert regression_rule(peaked) == reference_rule(peaked, references) == 4
    assert reference_rule(line, references) == 1
    assert gap_rule(np.array([0, 0.5, 0.55, 0.9]), np.full(4, 0.1)) == 2
    assert gap_rule(np.array([0, 0.5, 0.9]), np.full(3, 0.1)) == 3


def test_every_method_finds_plain_clusters_and_the_result_can_be_pickled():
    result = pickle.loads(pickle.dumps(compare(THREE, max_k=12)))
    assert result.answers == dict.fromkeys(TABLE_METHODS, 3)
    assert result.chosen.sizes == (60, 50, 40) and (result.chosen.labels == TRUTH).all()


def test_the_papers_five_clusters():
    random = np.random.default_rng(0)
    truth = random.integers(5, size=10_000)
    table = 8 * np.eye(5, 4)[truth] + random.normal(size=(10_000, 4))
    result = estimate_clusters(table, max_k=10)
    assert result.k == 5 and adjusted_rand_score(truth, result.labels) > 0.99


def test_iris_has_setosa_and_the_rest():
    iris = load_iris()
    assert (estimate_clusters(iris.data).labels == (iris.target == 0)).all()


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.random((300, 3)),
        lambda random: random.normal(size=(300, 3)) @ random.normal(size=(3, 3)),
        lambda random: random.lognormal(size=(300, 3)),
        lambda random: random.standard_cauchy((300, 2)),
        lambda random: random.integers(1, 4, (300, 3)),
        lambda random: random.random((60, 2))[random.integers(60, size=300)],
        lambda random: random.normal(size=(60, 100)),
    ],
    ids=["uniform", "correlated", "skewed", "heavy", "ratings", "copied rows", "wide"],
)
def test_data_without_clusters_has_one(draw):
    assert quick(draw(np.random.default_rng(1))).k == 1


def test_row_order_and_units_change_nothing():
    order, expected = np.random.default_rng(0).permutation(150), quick(THREE)
    changed = quick(THREE[order] * [1e300, 1, 1e-300] + [0, 1e6, 0])
    assert (changed.labels == expected.labels[order]).all()
    assert (changed.dimension, changed.slope) == (expected.dimension, expected.slope)


def test_units_decide_only_when_asked_to():
    noise = np.random.default_rng(0).normal(0, 1e4, 150)
    table = np.c_[THREE, noise]
    found = [quick(table, method="jump", scaling=each).labels for each in ("within", "none")]
    assert [adjusted_rand_score(TRUTH, each) for each in found] == pytest.approx([1, 0], abs=0.1)


def test_clusters_in_one_column_are_not_scaled_away():
    table = np.random.default_rng(0).normal(size=(300, 6))
    table[:, 0] += np.arange(300) % 3 * 7
    assert quick(table).k == 3
    assert [quick(table, method="gap", scaling=each).k for each in ("within", "standard")] == [3, 1]


def test_one_slip_hides_no_cluster():
    table = THREE.copy()
    table[0, 0] = 1e30
    result = quick(table)
    assert result.k == 3 and "pulled in: 1." in result.notes[0]


@pytest.mark.parametrize(
    ("table", "k"),
    [
        ([[1, 2]], 1),
        (np.ones((40, 3)), 1),
        ([[1, 5], [2, 3], [4, 4]], 1),
        (np.repeat([[0, 0], [10, 10], [20, 0]], 20, axis=0), 3),
        (np.tile(THREE, (2, 1)), 3),
        (pd.DataFrame(THREE).assign(same=7), 3),
        (THREE[:, 0], 2),
        (np.r_[THREE[:6], THREE[6:12] + 40], 2),
    ],
    ids=["a row", "constant", "tiny", "points", "twice", "constant column", "a column", "few"],
)
def test_odd_tables(table, k):
    result = quick(table)
    assert result.k == k and len(result.labels) == len(table)


def test_the_dimension():
    def dimension(table):
        return estimate_clusters(table, "jump", max_k=20)

    random = np.random.default_rng(0)
    for m in (1, 2, 5):
        turned = random.random((600, m)) @ hadamard(8)[:m]
        noisy = turned + random.normal(0, 0.002, turned.shape)
        assert dimension(noisy).dimension == pytest.approx(m, abs=0.5)
    high = dimension(random.random((600, 20)))
    assert high.dimension is None and "above 12" in high.notes[-1]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([], {}, "rows and columns"),
        (np.ones((2, 2, 2)), {}, "rows and columns"),
        ([[1, 2], [3, np.nan]], {}, "NaN.*index 1"),
        ([[1, "a"]], {}, "real numbers"),
        (np.ones((2, 501)), {}, "limits"),
        (THREE, {"method": "som"}, "contrast, contrast_regression"),
        (THREE, {"scaling": "z"}, "within, standard"),
        (THREE, {"max_k": 1}, "from 2 to 64"),
        (THREE[:, 0], {"index": "mean"}, "diverges"),
    ],
)
def test_unusable_input_is_refused_with_the_cause(table, options, message):
    with pytest.raises(ValueError, match=message):
        estimate_clusters(table, **options)


def outcome_of(counts):
    cells = [(row, "ab"[column]) for (row, column), n in np.ndenumerate(counts) for _ in range(n)]
    return check_outcome(*zip(*cells, strict=True))


def test_the_chi_square_test_is_scipys():
    counts = [[30, 10], [20, 25], [8, 12]]
    ours, theirs = outcome_of(counts), chi2_contingency(counts)
    assert (ours.chi_square, ours.p, ours.degrees_of_freedom) == pytest.approx(theirs[:3])


def test_small_expected_counts_get_no_bare_p_value():
    test = outcome_of([[5, 1], [1, 5]])
    assert test.p is None and "too small" in test.verdict
    assert test.permutation_p == pytest.approx(fisher_exact([[5, 1], [1, 5]]).pvalue, abs=0.01)
    assert "No test" in outcome_of([[5, 5]]).verdict


def test_estimate_clusters_is_public_and_needs_no_django():
    script = (
        "import sys, modesurvey as m; print(m.estimate_clusters([1]).k, 'django' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"1", b"False"]
