"""The methods kde, silverman and excess_mass, against R 4 and its package multimode 1.5."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gaussian_kde

from analysis.methods import mode_tests
from analysis.methods.mode_tests import critical_density, excess_mass, silverman, silverman_p
from analysis.methods.smoothing import KernelDensity, critical_bandwidth, sheather_jones
from analysis.methods.sweep import Sample, sweep, unrounded_dip_p
from analysis.methods.taut_string import exceeds, excess_mass_of
from modesurvey import quantify

KEYS = ("kde", "silverman", "excess_mass")
STEPS = np.arange(1, 61.0)
WAVY = np.sort(STEPS / 12 + np.sin(STEPS**2) / 2 + np.sin(STEPS / 3) / 3)


def groups(centers, n, seed=0):
    return np.random.default_rng(seed).normal(np.repeat(centers, n))


def reference(shared, name):
    table = pd.read_csv(shared / f"reference/modality/{name}.csv")
    return np.sort(table.get("flipper_length_mm", table.iloc[:, 0]).dropna().to_numpy(float))


def test_bandwidths_and_excess_masses_are_those_of_r():
    """By bw.SJ(x, nb = 1e5, tol = 1e-9), bw.crit(x, k) and excessmass(x, k)."""
    assert sheather_jones(WAVY) == pytest.approx(0.5868706, rel=1e-3)
    critical = [critical_bandwidth(WAVY, k) for k in (1, 2, 3)]
    assert critical == pytest.approx([0.6686478, 0.4266357, 0.3799133], rel=0.01)
    masses = [excess_mass_of(WAVY, k) / len(WAVY) for k in (1, 2, 3, 4)]
    assert masses == pytest.approx([0.09612531, 0.07610902, 0.07179603, 0.06371835], rel=1e-3)


@pytest.mark.parametrize(
    ("name", "bandwidth", "its_modes", "critical", "published"),
    [
        ("acidity", 0.17783, 4, 0.63501, 2),
        ("faithful_eruptions", 0.13968, 2, 0.83060, 2),
        ("faithful_waiting", 2.49688, 2, 8.06859, 2),
        ("iris_petal_length", 0.19181, 5, 1.23109, 2),
        ("iris_sepal_width", 0.13371, 1, 0.09888, 1),
        ("penguins_full_with_NA", 2.66250, 2, 7.24990, 2),
    ],
)
def test_the_reference_files(shared, name, bandwidth, its_modes, critical, published):
    values = reference(shared, name)
    assert sheather_jones(values) == pytest.approx(bandwidth, rel=1e-3)
    assert KernelDensity(values, bandwidth).modes == its_modes
    assert critical_bandwidth(values, 1) == pytest.approx(critical, rel=0.005)
    assert quantify(values, "silverman").k == quantify(values, "excess_mass").k == published


def test_the_eruptions_excess_mass_is_twice_their_published_dip(shared):
    values = reference(shared, "faithful_eruptions")
    assert excess_mass_of(values, 1) / len(values) == pytest.approx(2 * 0.0924, abs=1e-4)


def by_definition(ordered, most):
    """Returns the excess masses against 1 … `most` modes, over a fine grid of levels."""
    levels = np.geomspace(0.02, 200, 4000)[:, None] * len(ordered) / np.ptp(ordered)
    walks = np.arange(len(ordered)) - levels * ordered
    best, totals = np.zeros_like(walks), []
    for _ in range(most + 1):
        opened = np.maximum.accumulate(np.pad(best, [(0, 0), (1, 0)])[:, :-1] - walks, axis=1)
        best = np.maximum.accumulate(opened + walks + 1, axis=1)
        totals.append(best[:, -1])
    return np.diff(totals, axis=0).max(axis=1)


def test_the_string_gives_the_excess_mass_of_the_definition():
    rows = np.sort([groups([0, 4, 8, 14], [5, 12, 4, 3], seed) for seed in range(4)])
    expected = np.array([by_definition(row, 3) for row in rows])
    for k, masses in enumerate(expected.T, 1):
        assert [excess_mass_of(row, k) for row in rows] == pytest.approx(masses, rel=0.005)
        assert exceeds(rows, k, np.median(masses)).tolist() == list(masses > np.median(masses))


def test_the_density_is_scipys_however_far_a_stray_lies():
    values = np.append(WAVY, 1e9)
    density = KernelDensity(values, 0.3)
    expected = gaussian_kde(WAVY, 0.3 / WAVY.std(ddof=1))(density.positions[:250])
    assert density.heights[:250] / density.heights.max() == pytest.approx(
        expected / expected.max(), abs=1e-3
    )
    assert density.modes == KernelDensity(WAVY, 0.3).modes + 1 and len(density.heights) < 500


def test_the_p_values_are_those_of_plain_resampling(monkeypatch):
    monkeypatch.setattr(mode_tests, "ALPHA", 0.3)  # near these p, so that resampling goes on
    random, critical = np.random.default_rng(0), critical_density(WAVY, 1)
    h, mass = critical.bandwidth, excess_mass_of(WAVY, 1)
    draws = np.sort(random.normal(random.choice(WAVY, (500, len(WAVY))), h))
    shrunk = draws / np.sqrt(1 + h**2 / WAVY.var(ddof=1))
    plain = np.mean([KernelDensity(row, h).modes > 1 for row in shrunk])
    assert silverman_p(critical, 1) == pytest.approx(plain, abs=0.06)
    plain = exceeds(draws, 1, mass).mean()
    assert mode_tests.excess_mass_p(critical, 1, mass) == pytest.approx(plain, abs=0.06)


@pytest.mark.parametrize("test", [silverman, excess_mass])
def test_every_smaller_k_is_rejected(test):
    found = test(Sample(groups([0, 12, 40], [60, 30, 50])))
    assert found.sizes == (60, 30, 50)
    assert max(found.p_values[:2]) < 0.05 <= found.p_values[2] and len(found.p_values) == 3


@pytest.mark.parametrize("key", KEYS)
def test_ties_make_no_modes_but_two_distinct_values_are_two(key):
    assert quantify(np.random.default_rng(0).binomial(12, 0.5, 400), key).k == 1
    assert quantify(np.arange(200), key).k == 1
    assert quantify([3] * 20 + [5] * 30, key).sizes == (20, 30)


@pytest.mark.parametrize("key", KEYS)
def test_a_far_stray_hides_no_valley(key):
    assert quantify([*groups([0, 10], 100), 1e300], key).sizes[0] == 100


@pytest.mark.further
@pytest.mark.parametrize("key", [*KEYS, "as_drawn"])
def test_a_million_values(key):
    assert sum(quantify(np.random.default_rng(0).standard_cauchy(10**6), key).sizes) == 10**6
    sizes = quantify(groups([0, 12], 500_000), key).sizes
    assert 500_000 in np.cumsum(sizes) and np.count_nonzero(np.array(sizes) > 5000) == 2


def test_rounding_does_not_mislead_the_dip_test_once_undone():
    random = np.random.default_rng(0)
    for _ in range(5):
        values = np.sort(random.normal(0, 3, 500).round())
        assert sweep(values).dip_p < 0.05 < unrounded_dip_p(values)
    assert unrounded_dip_p(np.sort(groups([0, 6], 250).round())) < 0.001
