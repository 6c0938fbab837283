import numpy as np
import pytest

from analysis.clusters.column import contrast, gap
from analysis.methods.sweep import Sample
from tests.analysis.test_sweep import SHAPES

both = pytest.mark.parametrize("method", [contrast, gap])


@both
@pytest.mark.parametrize("n", [300, 50_000])
def test_plain_groups_become_states(method, n):
    random = np.random.default_rng(0)
    truth = random.choice(3, n, p=[0.5, 0.3, 0.2])
    states = method(Sample(np.array([0, 20, 35])[truth] + random.normal(size=n)))
    assert states.sizes == pytest.approx(np.bincount(truth), abs=n / 5000)
    assert states.centers == pytest.approx([0, 20, 35], abs=0.4)


@pytest.mark.parametrize("shape", [each for each in SHAPES if each != "groups"])
def test_contrast_sees_one_mode_as_one(shape):
    random = np.random.default_rng(0)
    assert sum(contrast(Sample(SHAPES[shape](random, 500))).k == 1 for _ in range(10)) >= 9


def test_a_very_heavy_tail_is_no_cluster_but_a_small_far_group_is():
    random = np.random.default_rng(0)
    assert contrast(Sample(random.pareto(1, 10_000))).k == 1
    far = np.r_[random.normal(size=2000), random.normal(1000, 1, 15)]
    assert contrast(Sample(far)).sizes == (2000, 15)


@both
@pytest.mark.parametrize("shape", SHAPES)
def test_units_and_mirroring_change_nothing(method, shape):
    for n in (7, 20, 6001):
        values = SHAPES[shape](np.random.default_rng(n), n)
        sizes = method(Sample(values)).sizes
        assert method(Sample(values * 0.1 + 1013)).sizes == sizes
        assert method(Sample(values * -1e300)).sizes in (sizes, sizes[::-1])


@both
@pytest.mark.parametrize("values", [[5], [0.1] * 50, [1, 2], [1, 2, 9], [-1.7e308, 1.7e308]])
def test_constant_and_tiny_input_is_one_state(method, values):
    assert method(Sample(values)).sizes == (len(values),)


@both
def test_exact_groups_even_of_neighbouring_floats(method):
    assert method(Sample([1, 4, 5] * 30)).breaks == (2.5, 4.5)
    assert method(Sample([1, np.nextafter(1, 2)] * 30)).sizes == (30, 30)
