from fractions import Fraction
from itertools import combinations, pairwise

import ckmeans
import diptest
import numpy as np
import pytest
from sklearn.metrics import silhouette_samples, silhouette_score

from analysis.methods import branch_and_bound
from analysis.methods.branch_and_bound import bounded_search
from analysis.methods.sweep import sweep

SHAPES = {
    "normal": lambda random, n: random.normal(size=n),
    "flat": lambda random, n: random.random(n),
    "groups": lambda random, n: random.choice([1, 4, 5], n) + random.normal(0, 0.2, n),
    "skewed": lambda random, n: random.lognormal(0, 1.2, n),
    "heavy": lambda random, n: random.standard_t(2, n),
    "rounded": lambda random, n: random.normal(size=n).round(1),
    "counts": lambda random, n: random.poisson(3, n).astype(float),
}


def cost(groups):
    return sum(((group - group.sum() / len(group)) ** 2).sum() for group in groups)


def groups_of(values, partition):
    return np.split(np.sort(values), np.cumsum(partition.sizes)[:-1])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("outliers", [[], [1e12], [-1e9, 1e18]])
def test_partitions_equal_brute_force_in_exact_arithmetic(shape, outliers):
    for n in range(1, 9):
        values = np.append(SHAPES[shape](np.random.default_rng(n), n), outliers)
        exact = np.array([Fraction(value) for value in sorted(values)])
        partitions = sweep(values).partitions
        assert [each.k for each in partitions] == list(range(1, len(set(values)) + 1))
        for partition in partitions:
            every = combinations(range(1, len(values)), partition.k - 1)
            best = min(cost(np.split(exact, cuts)) for cuts in every)
            assert cost(groups_of(exact, partition)) <= best * (1 + Fraction(1, 10**9))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [30, 200, 1500, 20_000])
def test_narrowing_is_as_good_as_ckmeans(shape, n, monkeypatch):
    monkeypatch.setattr(branch_and_bound, "MOST_CELLS", 1000)  # so that it never hands over
    for seed in range(3):
        values = np.sort(SHAPES[shape](np.random.default_rng([seed, n]), n))
        distinct, weights = np.unique(values, return_counts=True)
        found = bounded_search(distinct, weights, min(10, len(distinct)))
        for k, edges in enumerate(found, 2):
            groups = [distinct[a:b].repeat(weights[a:b]) for a, b in pairwise(edges)]
            assert len(groups) == k
            assert cost(groups) == pytest.approx(cost(ckmeans.ckmeans(values, k)), rel=1e-10)


def test_a_search_that_does_not_narrow_still_ends_exactly(monkeypatch):
    values = np.random.default_rng(0).normal(size=5000)
    expected = sweep(values)
    monkeypatch.setattr(branch_and_bound, "MOST_CELLS", 0)
    assert sweep(values) == expected


@pytest.mark.parametrize("n", [150, 1000, 5000])
def test_a_far_outlier_leaves_the_other_clusters_exact(n):
    values = np.random.default_rng(n).normal(size=n)
    plain, with_outlier = sweep(values), sweep(np.append(values, 999_999_999_999))
    for without, beside in zip(plain.partitions, with_outlier.partitions[1:], strict=False):
        assert beside.sizes == (*without.sizes, 1)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [12, 100, 600])
def test_scores_equal_scikit_learn_and_the_papers_formulas(shape, n):
    values = SHAPES[shape](np.random.default_rng(n), n)
    result, mean = sweep(values), values.mean()
    assert (result.partitions[0].sc, result.partitions[0].ncdc) == (0, 1)
    assert (result.dip, result.dip_p) == pytest.approx(diptest.diptest(values), abs=1e-9)
    for partition in result.partitions[1:]:
        labels = np.digitize(values, partition.breaks)
        centers = np.array([values[labels == label].mean() for label in range(partition.k)])
        ncd = (abs(values - centers[labels]).sum() + abs(centers - mean).sum()) / sum(
            abs(values - mean)
        )
        sc = silhouette_score(values[:, None], labels)
        assert partition.sc == pytest.approx(sc, abs=1e-9)
        assert partition.centers == pytest.approx(centers, abs=1e-9)
        assert (partition.ncd, partition.ncdc) == pytest.approx((ncd, partition.k * ncd), abs=1e-9)


def test_a_value_alone_in_its_cluster_scores_zero():
    values = np.array([0.0, 1.0, 10.0])
    scores = silhouette_samples(values[:, None], [0, 0, 1])
    assert [each.sc for each in sweep(values).partitions] == pytest.approx([0, scores.mean(), 0])


def test_the_dip_is_undefined_for_three_values():
    assert sweep([1, 2, 9]).dip_p is None


def test_the_dip_of_old_faithful_is_the_published_one(shared):
    values = np.loadtxt(shared / "reference/modality/faithful_eruptions.csv", skiprows=1)
    assert sweep(values).dip == pytest.approx(0.0924, abs=5e-5)
