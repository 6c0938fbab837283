"""The table methods on scatter items, without a database."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from analysis.clusters.estimate import TABLE_METHODS, estimate_clusters
from analysis.clusters.in_view import DIGESTS, was_in_view
from analysis.clusters.plane_methods import PLANE_METHODS, as_shown, pick_in_plane
from analysis.methods.supplied import MethodError, run_supplied
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.figures.scatter_figures import scatter_sheet
from analysis.study.picks import method_runs
from analysis.study.picks.method_runs import Analysis
from analysis.study.picks.scatter_runs import coloured_rows
from analysis.study.result_options import Options
from analysis.study.results import Results

RANDOM = np.random.default_rng(0)


def groups(count, rows=12):
    centers = 12 * np.array([divmod(at, 3) for at in range(count)])
    return np.random.default_rng(count).normal(centers.repeat(rows, axis=0))


def item_of(points):
    return RatedItem("a", 1, np.array(points, float), 0, {"family": "points"}, chart="scatter")


def analysis_of(item, keys=PLANE_METHODS):
    return Analysis.of_item(item, method_runs.completed(item, "methods", {}, keys), keys)


def results_of(*items, methods=()):
    none = np.array([], np.intp)
    people = Respondents(none > 0, none.astype(str), none.astype(str), none)
    answers = Answers(none, none, none, none > 0)
    return Results(Dataset(items, ["1", "2"], people, answers, methods=methods), Options())


@pytest.mark.further
@pytest.mark.parametrize("count", [1, 3, 8])
def test_picks_are_those_of_the_table_methods_without_scaling(count):
    found = analysis_of(item_of(points := groups(count)))
    assert list(found.ks) == list(TABLE_METHODS) and found.ks["contrast"] == count
    for key, clusters in found.clusters.items():
        labels = estimate_clusters(points, key, scaling="none").labels
        assert (clusters.labels == labels[coloured_rows(len(points))]).all(), key
        means = [points[labels == each].mean(axis=0) for each in range(clusters.k)]
        assert np.allclose(clusters.centers, means), key


def test_a_curve_is_the_one_behind_the_pick():
    pick = pick_in_plane("silhouette", as_shown(points := groups(3)))
    assert np.argmax(pick.reason.heights) == 2
    assert max(pick.reason.heights) == pytest.approx(silhouette_score(points, pick.labels), 1e-3)


def test_a_gap_too_thin_to_see_is_not_stretched_into_view():
    rows = np.c_[RANDOM.normal(0, 100, 60), RANDOM.normal(np.arange(60) % 2, 0.02)]
    assert estimate_clusters(rows).k == 2
    assert analysis_of(item_of(rows), ["contrast"]).ks == {"contrast": 1}


@pytest.mark.parametrize(
    "points",
    [
        [[1, 2]],
        [[1, 2]] * 30,
        [[0, 0], [1, 1]] * 6,
        np.outer(RANDOM.normal(size=5), [1, 2]),
        RANDOM.normal(size=(4, 2)) * 1e300,
        RANDOM.normal(size=(4, 2)) * [1e200, 1e-200],
    ],
)
def test_degenerate_points_get_a_pick_and_a_figure(points):
    found = analysis_of(item := item_of(points))
    assert all(1 <= k <= len(np.unique(points, axis=0)) for k in found.ks.values())
    sheet = scatter_sheet(item, found)
    places = np.concatenate([line for lines in sheet.lines.values() for line in lines])
    assert ((places >= 0) & (places <= (sheet.width, sheet.height))).all()


def test_a_sample_is_the_same_points_in_any_order():
    item = item_of(points := groups(2))
    assert item_of(points[::-1]).sample_digest == item.sample_digest
    repaired = item_of(np.c_[points[:, 0], points[::-1, 1]])
    rising = item_of([[1, 2], [3, 4]])
    assert repaired.sample_digest != item.sample_digest
    assert rising.sample_digest != replace(rising, values=rising.values.ravel()).sample_digest


def test_a_dataset_cannot_pool_the_two_kinds():
    item = item_of(groups(1))
    with pytest.raises(ValueError, match="one kind"):
        results_of(item, replace(item, values=item.values[:, 0]))


def test_the_default_is_in_sample_on_the_tables_that_it_was_developed_on(shared):
    files = (shared / "reference/expert-clusters").glob("*.csv.gz")
    tables = (np.genfromtxt(each, delimiter=",", names=True) for each in files)
    items = [
        item_of(np.transpose([each[name] for name in names]))
        for each in tables
        if len(names := [name for name in each.dtype.names if name[0] == "x"]) == 2
    ]
    assert len(items) == len(DIGESTS.split())
    assert all(was_in_view(each.sample_digest) for each in items)
    assert results_of(items[0], methods=PLANE_METHODS).in_sample == {"contrast"}
    assert not results_of(item_of(groups(2)), methods=PLANE_METHODS).in_sample


def test_a_function_returns_a_number_or_labels():
    points = groups(3)
    for function, k in [
        (lambda points: points.shape[1], 2),
        (KMeans(3, n_init=1).fit_predict, 3),
        (lambda points: np.arange(len(points)) % 3 - 1, 2),
        (lambda points: [-1] * len(points), 1),
    ]:
        assert run_supplied("mine", function, points).k == k
    for function in (lambda points: [0.5, 2.5], lambda points: points, lambda points: "2"):
        with pytest.raises(MethodError, match="neither a number of clusters"):
            run_supplied("mine", function, points)
