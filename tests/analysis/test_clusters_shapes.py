import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_diabetes, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from analysis.clusters.artefacts import untied
from analysis.clusters.estimate import TABLE_METHODS, estimate_clusters, gather
from analysis.clusters.mixture import Mixture
from analysis.clusters.profiles import profiles


def labels_of(table, method="contrast", **options):
    evidence = gather(table, **options)
    return TABLE_METHODS[method].pick(evidence).labels[evidence.data.rows.argsort()]


def groups(centers, rows):
    truth = np.arange(len(centers)).repeat(rows)
    places = np.array(centers)[truth]
    return places + np.random.default_rng(0).normal(size=places.shape), truth


def spirals():
    turn, truth = np.tile(np.linspace(2, 12, 150), 2), np.repeat([0, 1], 150)
    angle = turn + np.pi * truth
    return turn[:, None] * np.c_[np.cos(angle), np.sin(angle)], truth


@pytest.mark.parametrize(
    ("table", "truth"),
    [
        make_moons(200, noise=0.05, random_state=0),
        make_circles(400, noise=0.04, factor=0.5, random_state=0),
        spirals(),
        groups([[0, 0], [4, 0], [2, 4]], 150),
        groups([[0, 0], [12, 0], [0, 12]], [150, 150, 8]),
        groups([[10 * x, 10 * y] for x in range(5) for y in range(5)], 15),
    ],
    ids=["moons", "rings", "spirals", "touching", "tiny", "more than the curve has"],
)
def test_the_default_follows_any_shape(table, truth):
    labels = labels_of(table)
    assert len(set(labels)) == len(set(truth)) and adjusted_rand_score(truth, labels) > 0.85


def test_the_heaps_of_diabetes_are_no_clusters():
    assert not labels_of(load_diabetes().data).any()


def test_ties_are_spread_within_their_step():
    random = np.random.default_rng(0)
    table = np.c_[random.integers(2, size=200), random.integers(7, size=200)].astype(float)
    spread = untied(table)
    assert np.abs(spread - table).max() <= 0.5
    assert [len(set(column)) for column in spread.T] == [200, 200]


@pytest.mark.parametrize("seed", range(3))
def test_no_order_shift_or_scale_changes_a_doubtful_table(seed):
    random = np.random.default_rng(seed)
    table = (random.normal(size=(60, 3)) + 2.5 * random.integers(2, size=(60, 1))).round(1)
    table[:, 2] = random.permutation(table[:, 0])
    order = random.permutation(60)
    ours, theirs = gather(table).data, gather(table[order, ::-1] * 7 + 100).data
    assert (ours.rows == order[theirs.rows]).all()
    assert np.abs(ours.unrounded) == pytest.approx(np.abs(theirs.unrounded), abs=1e-6)


def test_reversed_columns_give_the_same_clusters(shared):
    table = pd.read_csv(shared / "awkward-files/grand-total.csv", nrows=30).select_dtypes("number")
    assert (labels_of(table) == labels_of(table.iloc[:, ::-1])).all()


def test_the_largest_k_limits_the_default():
    result = estimate_clusters(groups([[0, 0], [12, 0], [30, 0]], [60, 50, 20])[0], max_k=2)
    assert result.sizes == (70, 60) and "3 clusters were found" in result.notes[0]


def test_hdbscans_noise_joins_the_nearest_cluster_and_is_counted():
    table, truth = groups([[0, 0], [12, 0]], 40)
    result = estimate_clusters(np.r_[table, [[-20, 9]]], "hdbscan", max_k=4)
    assert (result.labels == [*truth, 0]).all()
    assert any("of 81 rows for noise" in note for note in result.notes)
    assert "found no clusters" in estimate_clusters([1, 2, 3], "hdbscan").notes[0]


def test_a_bells_density_is_scipys():
    points, covariance = np.random.default_rng(0).normal(size=(5, 2)), np.array([[2, 1], [1, 3.0]])
    ours = Mixture(np.ones(1), points[:1], covariance[None]).log_densities(points)[0]
    theirs = multivariate_normal(points[0], covariance).logpdf(points)
    assert ours - np.log(2 * np.pi) == pytest.approx(theirs)


def test_profiles_by_hand():
    found = profiles(np.array([[1, 1e308], [3, 1e308], [8, 0], [12, 0]]), np.array([0, 0, 1, 2]))
    assert found.means.tolist() == [[2, 1e308], [8, 0], [12, 0]]
    assert found.others[:, 0] == pytest.approx([10, 16 / 3, 4])
    assert found.differences[0, 1] == pytest.approx(2)
