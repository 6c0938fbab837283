import hashlib
import random

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats
from scipy.spatial import KDTree
from sklearn.datasets import make_moons
from sklearn.preprocessing import scale

from generator.families.plane import CloudMixture, Clouds, Moons, OwnPoints, Rings


def covariance(width, stretch, degrees):
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return width**2 * (np.eye(2) + (stretch**2 - 1) * np.outer(along, along))


def is_normal(points, mean, cov):
    whitened = np.linalg.solve(np.linalg.cholesky(cov), (points - mean).T)
    mixed = [*whitened, whitened.sum(axis=0) / np.sqrt(2)]
    return all(stats.kstest(each, "norm").pvalue > 0.001 for each in mixed)


def test_two_clouds_have_their_distance_shape_and_shares():
    points = Clouds(n=4000, separation=5, stretch=3, angle=30, weight=0.25).sample()
    assert is_normal(points[:3000], [0, 0], covariance(1, 3, 30))
    assert is_normal(points[3000:], [5, 0], covariance(1, 3, 30))


@pytest.mark.parametrize("groups", [2, 3, 4, 7])
def test_each_cloud_lies_at_the_separation_from_its_nearest(groups):
    points = Clouds(n=100 * groups, groups=groups, separation=1000).sample()
    centers = points.reshape(groups, 100, 2).mean(axis=1)
    assert KDTree(centers).query(centers, 2)[0][:, 1] == pytest.approx(1000, abs=0.5)


def test_each_cloud_of_a_mixture_has_its_own_parameters():
    own = {"widths": [1, 2], "stretches": [4, 2], "angles": [90, -45], "weights": [1, 3]}
    points = CloudMixture(n=4000, centers=[[1, 2], [-7, 3]], **own).sample()
    assert is_normal(points[:1000], [1, 2], covariance(1, 4, 90))
    assert is_normal(points[1000:], [-7, 3], covariance(2, 2, -45))


def test_rings_have_rices_radii_and_no_direction():
    x, y = Rings(n=3000, groups=3, radius=2, separation=6, weight=0.5).sample().T
    for radii, radius in zip(np.split(np.hypot(x, y), [750, 1500]), [2, 8, 14], strict=True):
        assert stats.kstest(radii, stats.rice(radius).cdf).pvalue > 0.001
    assert stats.kstest(np.arctan2(y, x), stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > 0.001


def test_moons_are_scikit_learns_with_the_separation_between_their_arcs():
    ours = np.split(Moons(n=4000, separation=5).sample(), 2)
    theirs = np.split(10 * make_moons(4000, shuffle=False, noise=0.1, random_state=1)[0], 2)
    for mine, truth in zip(ours, theirs, strict=True):
        assert stats.ks_2samp(mine, truth).pvalue.min() > 0.001
    upper, lower = np.split(Moons(n=2000, separation=1e5).sample(), 2)
    assert KDTree(upper).query(lower)[0].min() == pytest.approx(1e5, rel=0.01)


def test_rotation_turns_the_groups_anticlockwise():
    x, y = Moons(n=50, separation=5).sample().T
    assert Moons(n=50, separation=5, rotation=90).sample() == pytest.approx(np.c_[-y, x])


def test_noise_is_uniform_over_the_groups_and_a_margin():
    groups, strays = np.split(Clouds(n=4000, separation=20, noise=0.25).sample(), [3000])
    assert np.array_equal(groups, Clouds(n=3000, separation=20).sample())
    margin = np.ptp(groups[:, 0]) / 10
    for own, stray in zip(groups.T, strays.T, strict=True):
        box = stats.uniform(own.min() - margin, np.ptp(own) + 2 * margin)
        assert stats.kstest(stray, box.cdf).pvalue > 0.001


def test_any_recipe_gives_n_finite_points():
    stream = random.Random(0)
    for _ in range(200):
        family = stream.choice([Clouds, Rings, Moons])
        keys = {
            "n": stream.choice([1, 2, 3, 50]),
            "separation": stream.choice([0, 3, 1e6]),
            "noise": stream.choice([0, 0.5, 0.999]),
            "weight": stream.choice([0, 0.3, 1]),
        } | ({} if family is Moons else {"groups": stream.choice([2, 3, 100])})
        points = (recipe := family(**keys)).sample()
        assert points.shape == (keys["n"], 2) and points.size == recipe.size
        assert np.isfinite(points).all()


def test_the_same_recipes_give_the_same_points_in_every_release():
    shared = {"n": 50, "noise": 0.1, "rotation": 20, "seed": 3}
    recipes = [
        Clouds(groups=3, separation=4, stretch=2, angle=10, **shared),
        CloudMixture(centers=[[0, 0], [3, 4]], widths=[1, 2], **shared),
        Rings(separation=6, **shared),
        Moons(separation=6, **shared),
    ]
    digest = hashlib.sha256(b"".join(each.sample().astype("<f8").tobytes() for each in recipes))
    assert digest.hexdigest()[:16] == "cbc330f48e73a8e8"


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_own_points_are_standardized_in_any_unit(unit):
    points = np.random.default_rng(0).normal([5, -3], [1, 40], (30, 2))
    values = (points * unit).tolist()
    assert OwnPoints(values=values).sample().tolist() == values
    assert OwnPoints(values=values, standardize=True).sample() == pytest.approx(
        scale(points), abs=1e-7
    )
    flat = OwnPoints(values=[[0.1, 1], [0.1, 3]], standardize=True)
    assert flat.sample().tolist() == [[0, -1], [0, 1]]


def test_a_single_group_takes_no_share():
    with pytest.raises(ValidationError, match="a single group has all the points"):
        Clouds(n=9, groups=1, separation=0, weight=0.3)
