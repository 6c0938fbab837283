import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from statsmodels.datasets import fair

from analysis.methods import sweep
from analysis.methods.sweep import Sample
from analysis.methods.valleys import density, valleys
from benchmarks.labelled_columns import classic_columns, published_items, real_columns
from benchmarks.real_columns import kappa, scores
from generator.families import Blobs
from modesurvey import quantify


def groups(random, n, *centers, p=None):
    return random.choice(centers, n, p=p) + random.normal(size=n)


def heaped(random, ages):
    step = np.where(random.random(len(ages)) < 0.4, 5, 1)
    return np.round(ages / step) * step


# Each with the number of modes that it has from 3,000 values up.
SHAPES = {
    "normal": (lambda r, n: r.normal(size=n), 1),
    "flat": (lambda r, n: r.random(n), 1),
    "skewed": (lambda r, n: r.lognormal(0, 1.5, n), 1),
    "heavy tails": (lambda r, n: r.standard_cauchy(n), 1),
    "rounded": (lambda r, n: r.normal(size=n).round(1), 1),
    "dice": (lambda r, n: r.integers(6, size=n), 1),
    "logged counts": (lambda r, n: np.log1p(r.negative_binomial(3, 0.3, n)), 1),
    "differences of rounded": (lambda r, n: r.normal(size=n).round(1) - r.random(n).round(1), 1),
    "stray": (lambda r, n: np.append(r.normal(size=n), 1e6), 1),
    "heaped": (lambda r, n: heaped(r, r.normal(45, 12, n)), 1),
    "heaped pair": (lambda r, n: heaped(r, 7 * groups(r, n, 3, 9)), 2),
    "yes or no": (lambda r, n: r.integers(2, size=n), 2),
    "three levels": (lambda r, n: r.choice(3, n, p=[0.2, 0.6, 0.2]), 3),
    "three levels and a typo": (lambda r, n: np.append(r.choice([1, 4, 5], n), 55), 3),
    "polarised scale": (lambda r, n: r.choice(5, n, p=[0.35, 0.12, 0.06, 0.12, 0.35]), 2),
    "extra zeros": (lambda r, n: r.poisson(8, n) * (r.random(n) < 0.7), 2),
    "close pair": (lambda r, n: groups(r, n, 0, 3), 2),
    "small distant group": (lambda r, n: groups(r, n, 0, 9, p=[0.97, 0.03]), 2),
    "narrow whole-number groups": (lambda r, n: np.round(groups(r, n, 0, 10, 20, 30) / 2), 4),
    "twelve groups": (lambda r, n: groups(r, n, *range(0, 120, 10)), 12),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [3000, 40_000])
def test_it_finds_the_modes_that_a_sample_was_built_with(shape, n):
    draw, k = SHAPES[shape]
    assert quantify(draw(np.random.default_rng(0), n)).k == k


@pytest.mark.parametrize("shape", SHAPES)
def test_no_answer_changes_with_order_shift_scale_or_mirroring(shape):
    random = np.random.default_rng(1)
    for n in [*range(1, 20), 50, 100, 193, 200, 333, 1000, 4000]:
        values = SHAPES[shape][0](random, n).astype(float)
        result = quantify(values)
        assert quantify(random.permutation(values)) == result
        for changed in (values + 1e4, values * 0.1 - 7, values * 1e-200, values * 3e200):
            assert quantify(changed).sizes == result.sizes
        # Its own mirror image may have a value in the very middle of a valley.
        symmetric = np.ptp(np.sort(values) + np.sort(values)[::-1]) < 1e-9
        assert quantify(3 - values).sizes == (result.sizes if symmetric else result.sizes[::-1])

        states = np.digitize(values, result.breaks)
        assert tuple(np.bincount(states)) == result.sizes and min(result.sizes) > 0
        assert result.centers == pytest.approx([values[states == s].mean() for s in set(states)])


@pytest.mark.parametrize(
    "values", [[-1.7e308, 1.7e308], [1, np.nextafter(1, 2)], [0, 5e-324], [1e15, 1e15 + 1]]
)
def test_two_values_at_the_limits_of_floats_are_two_states(values):
    assert quantify(values * 20).sizes == (20, 20)


def test_the_papers_three_points_are_three_states():
    result = quantify(Blobs(n=100, centers=[1, 4, 5], std=0).draw())
    assert (result.method, result.breaks, result.centers) == ("valleys", (2.5, 4.5), (1, 4, 5))


def test_a_break_lies_in_the_valley_and_not_halfway_between_the_centres():
    random = np.random.default_rng(0)
    values = np.append(random.normal(0, 0.5, 2000), random.normal(10, 3, 2000))
    assert quantify(values).breaks == pytest.approx([2], abs=0.6)  # the density's minimum
    blocks = np.append(random.uniform(0, 10, 3000), random.uniform(11, 12, 1000))
    assert quantify(blocks).sizes == (3000, 1000)


@pytest.mark.parametrize(
    ("draw", "k", "least"),
    [
        (lambda r: np.arange(0, 40, 8).repeat(10) + r.normal(size=50), 5, 36),
        (lambda r: np.arange(0, 90, 30).repeat(4) + r.normal(size=12), 3, 36),
        (lambda r: groups(r, 100, 0, 4), 2, 26),
        (lambda r: r.normal(size=30), 1, 36),
        (lambda r: r.normal(size=150).repeat(10), 1, 36),
    ],
    ids=["five of ten", "three of four", "a pair", "one small group", "repeated rows"],
)
def test_small_samples_are_mostly_right(draw, k, least):
    random = np.random.default_rng(0)
    assert sum(quantify(draw(random)).k == k for _ in range(40)) >= least


def test_ties_and_heaps_of_real_columns_make_no_states():
    assert quantify(fair.load_pandas().data["affairs"]).k <= 2  # the zeros may be one
    assert quantify(load_diabetes(as_frame=True).data["s4"]).k == 1


def test_more_detail_never_gives_fewer_states():
    random = np.random.default_rng(0)
    for draw, _ in SHAPES.values():
        values = draw(random, 300)
        ks = [quantify(values, detail=detail).k for detail in (0.1, 0.5, 1, 2, 10)]
        assert ks == sorted(ks)
    nested = groups(random, 1000, 0, 3.5, 14, 17.5)
    assert [quantify(nested, detail=detail).k for detail in (0.3, 2)] == [2, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"detail": 0}, "0.1 to 10"),
        ({"detail": "2"}, "0.1"),
        ({"detail": 2, "method": "sc"}, "Only"),
    ],
)
def test_a_detail_that_cannot_apply_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        quantify([1, 2, 3], **options)


def test_firmness_tells_a_plain_case_from_a_close_one():
    random = np.random.default_rng(0)
    plain, close = groups(random, 400, 0, 12), groups(random, 400, 0, 3)
    assert quantify(plain).firmness.share >= 0.9
    result = quantify(close)
    firmness = result.firmness
    assert {result.k, firmness.runner_up} == {1, 2} and firmness.runner_up_share > 0.15
    assert f"; {firmness.runner_up} in {firmness.runner_up_share:.0%} of" in str(firmness)
    assert quantify(7 * random.permutation(close) - 3).firmness == firmness
    assert str(quantify([0, 1] * 50).firmness) == "2 states in every resample"


@pytest.mark.parametrize("sign", [1, -1])
def test_the_outline_is_in_the_values_own_units(sign):
    values = sign * 1000 * groups(np.random.default_rng(0), 2000, 50, 60, p=[0.8, 0.2])
    positions, heights = density(Sample(values))
    assert (np.diff(positions) > 0).all()
    assert positions[heights.argmax()] == pytest.approx(sign * 50_000, abs=300)


def test_it_is_right_on_model_labelled_real_columns_in_sample(shared):
    one, several, far_off = scores(valleys, real_columns())
    assert one >= 0.96 and several >= 0.95 and far_off <= 1


def test_it_needs_no_sweep(monkeypatch):
    monkeypatch.delattr(sweep, "sweep")
    assert quantify([1, 2, 3, 101, 102, 103]).breaks == (52,)


def test_it_agrees_with_the_published_majority_in_sample(shared):
    assert kappa(valleys, published_items()) >= 0.92


def test_it_gives_the_published_numbers_of_modes(shared):
    columns = classic_columns()
    assert [valleys(each.sample).k for each in columns] == [each.most for each in columns]
