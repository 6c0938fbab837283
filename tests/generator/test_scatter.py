import gzip
import re
from urllib.parse import quote

import numpy as np
import pytest
from matplotlib.figure import Figure

from generator.charts.overplotting import MOST_DOTS
from generator.charts.scatter import ScatterChart
from generator.families.plane import Moons

RANDOM = np.random.default_rng(0)
EVENLY = np.argwhere(np.ones((88, 88)))


def dots_in(layout):
    """Returns the markers' places in the item's units, as a reader of the axes would."""
    svg, axis = layout.svg(), layout.axis()
    size = np.array(re.search(r'viewBox="0 0 (\d+) (\d+)', svg).groups(), int)
    *corner, step = map(int, re.search(r"translate\((\d+) (\d+)\)scale\((\d+)", svg).groups())
    moves = []
    for row in re.search(r'marker-mid="url\(#dot\)" d="M0 0l(.*?)h1"', svg)[1].split("l"):
        run, rise, *rest = map(int, re.split("[ h]", row))
        moves += [(run, rise), *((each, 0) for each in rest)]
    x, y = ((corner + step * np.cumsum(moves, axis=0)) / size).T
    across = np.interp(x, [axis["left"], axis["right"]], [axis["low"], axis["high"]])
    return np.c_[across, np.interp(y, [axis["top"], axis["bottom"]], layout.frame.y_range[::-1])]


def farthest(points, dots):
    return np.abs(points[:, None] - dots).max(axis=2).min(axis=1).max()


@pytest.mark.parametrize("seed", range(12))
def test_every_point_has_its_dot_on_axes_of_one_scale(seed):
    random = np.random.default_rng(seed)
    scales = 10.0 ** random.integers(-6, 6) * random.uniform(0.01, 1, 2)
    points = (random.normal(size=(random.choice([1, 2, 200]), 2)) + random.normal(0, 50)) * scales
    frame = (layout := ScatterChart().layout(points)).frame
    assert np.ptp(frame.x_range) == pytest.approx(np.ptp(frame.y_range))
    assert np.ptp(frame.x(frame.x_range)) == np.ptp(frame.y(frame.y_range))
    assert len(dots := dots_in(layout)) == len(points)
    assert max(farthest(points, dots), farthest(dots, points)) < 0.0015 * np.ptp(frame.x_range)


def test_fixed_ranges_are_kept_and_the_shorter_is_widened():
    points = np.array([[1.0, 1.0], [2.0, 3.0]])
    frame = ScatterChart(x_range=[-10, 10], y_range=[-1, 5]).layout(points).frame
    assert (frame.x_range, frame.y_range) == ((-10, 10), (-8, 12))
    assert "<use" not in ScatterChart(axes="none").layout(points).svg()


def test_points_that_stand_apart_stay_dots_beside_a_crowd():
    apart = np.array([[9.0, 9.0], [-8.0, 7.0]])
    dots = dots_in(ScatterChart().layout(np.r_[RANDOM.normal(size=(99_998, 2)), apart]))
    assert len(dots) < MOST_DOTS and farthest(apart, dots) < 0.03


@pytest.mark.parametrize(
    "points",
    [
        RANDOM.random((MOST_DOTS, 2)),
        RANDOM.random((8000, 2)),
        RANDOM.random((100_000, 2)),
        Moons(n=12_000, separation=4, noise=0.2).sample(),
        np.r_[EVENLY + RANDOM.random(EVENLY.shape) / 2, RANDOM.random((1500, 2)) * 88],
        np.zeros((100_000, 2)),
    ],
)
def test_a_picture_takes_less_than_a_quarter_of_a_page(points):
    in_page = quote(ScatterChart().layout(points).svg(), safe=" =:/,;")
    assert len(gzip.compress(in_page.encode(), 6)) < 14_000


def test_a_researchers_figure_has_all_points_on_one_scale():
    points, axes = Moons(n=9000, separation=4).sample(), Figure().subplots()
    ScatterChart().layout(points).draw(axes)
    assert np.array_equal(axes.collections[0].get_offsets(), points) and axes.get_aspect() == 1
