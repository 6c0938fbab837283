import math

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.mixture import GaussianMixture

from analysis.methods.baselines import mixture_bic
from analysis.methods.sweep import sweep
from generator.families import Mixture
from modesurvey import quantify


@pytest.mark.parametrize("seed", range(20))
def test_dbscan_equals_scikit_learns(seed):
    random = np.random.default_rng(seed)
    centers = random.uniform(0, 20, random.integers(1, 5)).tolist()
    values = Mixture(n=int(random.integers(20, 1500)), centers=centers, seed=seed).draw()
    theirs = DBSCAN(0.1 * values.std(), min_samples=max(5, math.ceil(len(values) / 100)))
    assert quantify(values, "dbscan").k == max(1, theirs.fit_predict(values[:, None]).max() + 1)


@pytest.mark.parametrize(("centers", "n"), [([0], 500), ([0, 6], 500), ([0, 6, 13], 20_000)])
def test_gmm_bic_equals_a_search_from_random_starts_at_any_scale(centers, n):
    values = Mixture(n=n, centers=centers).draw()[:, None]
    bics = [GaussianMixture(k, random_state=0).fit(values).bic(values) for k in range(1, 6)]
    assert np.argmin(bics) + 1 == len(centers)
    assert {quantify(values * scale, "gmm_bic").k for scale in (1e-6, 1, 1e6)} == {len(centers)}


def test_sc_dip_needs_both_a_clear_silhouette_and_a_dip():
    random = np.random.default_rng(0)
    with_outliers = np.append(random.normal(size=500), [40, 41])
    assert (quantify(with_outliers, "sc_plus").k, quantify(with_outliers, "sc_dip").k) == (2, 1)
    assert quantify(Mixture(n=500, centers=[0, 10]).draw(), "sc_dip").k == 2


@pytest.mark.parametrize("seed", range(12))
def test_the_mixtures_bic_equals_scikit_learns_from_the_same_start(seed):
    recipe = Mixture(n=300, centers=[0, 4], shapes=["lognormal"], round_to=seed % 3 / 4, seed=seed)
    values = np.sort(recipe.sample())
    sizes = sweep(values).partitions[seed % 6].sizes
    groups = np.split(values, np.cumsum(sizes)[:-1])
    theirs = GaussianMixture(
        len(sizes),
        weights_init=np.divide(sizes, 300),
        means_init=[[group.mean()] for group in groups],
        precisions_init=[[[1 / (group.var() + 1e-6)]] for group in groups],
    )
    assert mixture_bic(values, sizes) == pytest.approx(
        theirs.fit(values[:, None]).bic(values[:, None])
    )
