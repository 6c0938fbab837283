import gzip
import hashlib
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import gaussian_kde, iqr, ks_2samp

from analysis.methods.as_drawn import as_drawn, as_drawn_reason
from analysis.methods.sweep import Sample
from generator.charts import CHARTS
from generator.charts.density import DensityChart
from generator.charts.dots import DotChart, stacked
from generator.charts.strip import MOST_DOTS, StripChart
from generator.depiction import Depiction
from generator.errors import InputError
from generator.frame import BOTTOM, TOP, WIDTH

NAMES = ["histogram", "density", "strip", "dots"]


def pair(n, separation=6):
    return np.random.default_rng(n).normal(size=n) + separation * (np.arange(n) % 3 == 0)


def dots_in(svg):
    """Returns the places of the dots, as a browser would read them."""
    paths = re.findall(r'<path d="(m[^"]+)"', svg)
    steps = (np.array(re.findall(r"m(-?\d+) ?(-?\d+)h0", path), int) for path in paths)
    return np.concatenate([each.cumsum(axis=0) for each in steps])


def as_values(xs, axis):
    shares = (xs / WIDTH - axis["left"]) / (axis["right"] - axis["left"])
    return axis["low"] + shares * (axis["high"] - axis["low"])


@pytest.mark.parametrize("bandwidth", [None, 0.03, 0.4, 50])
@pytest.mark.parametrize("n", [5, 300])
def test_the_density_is_scipys(n, bandwidth):
    values = pair(n)
    deviation = values.std(ddof=1)
    width = bandwidth or 0.9 * min(deviation, iqr(values) / 1.34) * n**-0.2
    places, curve = DensityChart(bandwidth=bandwidth).curve(values)
    expected = gaussian_kde(values, width / deviation)(places)
    assert curve == pytest.approx(expected, abs=0.002 * expected.max())


def test_the_drawn_curve_has_the_densitys_heights():
    values = pair(300)
    layout = DensityChart(bandwidth=0.5, y_range=[0, 0.5]).layout(values)
    line = re.search(r'fill="#2f6690" d="M([^"]+)"', layout.svg())[1]
    xs, ys = np.array(re.findall(r"-?\d+", line), int).reshape(-1, 2).cumsum(axis=0)[1:-1].T
    expected = gaussian_kde(values, 0.5 / values.std(ddof=1))(as_values(xs, layout.axis()))
    assert 0.5 * (BOTTOM - ys) / (BOTTOM - TOP) == pytest.approx(expected, abs=0.001)


def test_a_far_outlier_leaves_the_rest_of_a_density_in_the_picture():
    places, curve = DensityChart().curve(np.r_[pair(999), 1e9])
    assert curve[places < 5e8].sum() * (places[1] - places[0]) == pytest.approx(0.999, abs=1e-3)
    with pytest.raises(InputError, match="too narrow to draw"):
        DensityChart(bandwidth=0.5).layout(np.r_[pair(999), 1e9])


def test_a_strip_has_a_dot_at_each_value():
    layout = StripChart().layout(values := pair(400))
    shown = as_values(np.sort(dots_in(layout.svg())[:, 0]), layout.axis())
    assert shown == pytest.approx(np.sort(values), abs=np.ptp(values) / 4000)


def test_a_thinned_strip_keeps_the_distribution_and_the_strays():
    layout = StripChart().layout(values := np.r_[pair(99_997), -20, 15, 30])
    shown = as_values(dots_in(layout.svg())[:, 0], layout.axis())
    assert ks_2samp(shown, values, method="asymp").statistic < 0.005
    assert len(shown) < 1.01 * MOST_DOTS
    assert np.abs(shown[:, None] - values[::-97]).min(axis=0).max() < 0.25
    assert np.abs(shown[:, None] - [-20, 15, 30]).min(axis=0).max() < 0.01


def test_a_stack_takes_the_values_within_a_dot_of_its_first():
    stacks = stacked(np.array([0, 0.4, 0.9, 1.2, 2.1, 5]), (0, 10), 10)
    assert stacks.sizes.tolist() == [3, 2, 1]
    assert stacks.centers == pytest.approx([0.45, 1.65, 5])


@pytest.mark.parametrize("n", [1, 30, 900, 100_000])
@pytest.mark.parametrize("room", [1, 3.7])
def test_the_y_axis_counts_the_values_in_a_stack(n, room):
    values = np.arange(n) % 7 // 3 * 1.0
    layout = DotChart().layout(values, room * DotChart().layout(values).height)
    xs, ys = dots_in(layout.svg()).T
    per_dot = int(layout.frame.key.removeprefix("● = ") or 1)
    sizes = np.unique(values, return_counts=True)[1]
    assert np.unique(xs, return_counts=True)[1] * per_dot == pytest.approx(sizes, abs=per_dot / 2)
    tallest = (BOTTOM - ys.min()) / (BOTTOM - TOP) * layout.frame.y_range[1] + per_dot / 2
    assert tallest == pytest.approx(sizes.max(), abs=0.55 * per_dot) and ys.min() > TOP


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "values",
    [[3], [7] * 500, [0, 1e-90], [-1e100, 1e100], [*pair(50), 1e12], pair(50) + 1e12],
    ids=["one", "equal", "tiny", "huge", "outlier", "offset"],
)
def test_awkward_values_are_drawn_inside_the_axis(name, values):
    chart, values = CHARTS[name](), np.array(values, float)
    layout = chart.layout(values)
    assert not re.search("nan|inf", layout.svg())
    assert layout.axis()["low"] < values.min() and values.max() < layout.axis()["high"]
    assert chart.seen(values).heights.sum() > 0.5 * len(values)
    sample = Sample(values, Depiction(getattr(chart, "bins", 0), name))
    assert sum(as_drawn(sample).sizes) == len(values) and max(as_drawn_reason(sample).heights) > 0


@pytest.mark.parametrize("name", NAMES)
def test_what_cannot_be_drawn_truly_is_refused(name):
    for values in [0, np.inf], [1, 1 + 2e-16]:
        with pytest.raises(InputError, match=r"beyond|too close"):
            CHARTS[name]().layout(np.array(values))
    with pytest.raises(InputError, match="cut off what is drawn, which reaches from -1 to 9"):
        CHARTS[name](x_range=[0, 5]).layout(np.array([-1.0, 0, 5, 9]))
    if name != "strip":
        with pytest.raises(InputError, match="cut off what is drawn, which reaches from 0 to"):
            CHARTS[name](y_range=[0, 0.01]).layout(pair(30))
        with pytest.raises(InputError, match="would not show"):
            CHARTS[name](y_range=[0, 1e100]).layout(pair(30))


@pytest.mark.parametrize("name", NAMES)
def test_axes_can_be_fixed_and_hidden(name):
    def drawn(**settings):
        return CHARTS[name](x_range=[-10, 30], **settings).layout(pair(60))

    shown, hidden = drawn(), drawn(axes="none")
    assert (shown.axis()["low"], shown.axis()["high"]) == (-10, 30)
    assert hidden.axis() == shown.axis() and shown.shape.svg(shown.frame) in hidden.svg()
    labels = {each: drawn(axes=each).svg().count("<use") for each in ("both", "x", "y", "none")}
    assert labels["both"] == labels["x"] + labels["y"] and labels["x"] > labels["none"] == 0
    assert (labels["y"] == 0) == (name == "strip")
    shown.draw(axes := Figure().add_subplot())
    assert axes.get_xlim() == (-10, 30) and len([*axes.patches, *axes.collections]) == 1


@pytest.mark.parametrize("name", NAMES)
def test_a_picture_is_small_and_follows_from_the_values_alone(name):
    values = np.random.default_rng(0).uniform(size=100_000)
    svg = CHARTS[name]().layout(values).svg()
    assert len(gzip.compress(svg.encode())) < 12_000
    assert CHARTS[name]().layout(values[::-1]).svg() == svg


def test_a_histogram_keeps_its_bytes_and_its_digest():
    layout = CHARTS["histogram"](bins=3).layout(np.array([0, 0, 0, 0, 1.5, 3, 3]))
    assert hashlib.sha256(layout.svg().encode()).hexdigest()[:12] == "3b5ebb796454"
    assert layout.digest[:12] == "d7f4b87bb4cf"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("n", [600, 60_000])
def test_as_drawn_cuts_in_the_valley_of_every_chart(name, n):
    drawn = Depiction(20 * (name == "histogram"), name, {"x_range": [-8, 12]})
    assert as_drawn(Sample(pair(n), drawn)).breaks == pytest.approx([3.1], abs=0.7)
    assert as_drawn(Sample(pair(n, 0), drawn)).k == 1
    assert as_drawn_reason(Sample(pair(n), drawn)).span == (-8, 12)
