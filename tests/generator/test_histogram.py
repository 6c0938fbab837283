import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from generator.charts.bars import BarChart
from generator.frame import Frame
from generator.histogram import bin_values
from generator.ticks import ticks_between

HISTOGRAM = bin_values(np.array([0, 0, 0, 0, 1.5, 3, 3]), 3)


def picture(histogram, tallest):
    return BarChart().layout_of(histogram, tallest).svg()


def test_the_outline_has_the_bars_heights():
    outline = re.search(r'fill="#2f6690" d="([^"]+)"', picture(HISTOGRAM, 8))[1]
    xs, ys = np.array(re.findall(r"h(\d+)v(-?\d+)", outline), dtype=int).cumsum(axis=0).T
    assert ys / ys[0] == pytest.approx([1, 1 / 4, 2 / 4, 0], abs=1e-3)
    assert np.ptp(np.diff(xs)) <= 1


def test_a_picture_is_small_and_holds_no_text_or_metadata():
    drawn = picture(bin_values(np.random.default_rng(0).normal(size=5000), 20), 700)
    tags = {node.tag.split("}")[1] for node in ElementTree.fromstring(drawn).iter()}
    assert tags == {"svg", "defs", "g", "path", "use"} and "<!--" not in drawn
    assert set(re.findall(r'href="#(\w+)"', drawn)) == set(re.findall(r'id="(\w+)"', drawn))
    assert len(drawn) < 3000


def test_a_users_matplotlib_settings_change_nothing():
    plain = picture(HISTOGRAM, 4)
    with matplotlib.rc_context({"axes.grid": True, "axes.autolimit_mode": "round_numbers"}):
        assert picture(HISTOGRAM, 4) == plain


def test_a_label_stands_at_its_value():
    frame = Frame((-1.2, 3.4), (0, 1.05), 1)
    placed = re.findall(rf'href="#{ord("2")}" x="(\d+)"', frame.around(""))
    assert [int(x) + 64 for x in placed] == pytest.approx(frame.x([2]), abs=1)  # half a digit


@pytest.mark.parametrize("values", [[3.0], [0, 1e-320], [1, 1 + 4e-16], [-1e100, 1e100]])
def test_extreme_values_still_show_their_bar(values):
    assert re.search(
        r'd="M0 \d+h\d+v-2\d{3}h4\d{3}v',
        picture(bin_values(np.array(values), 1), 2 - (len(values) == 1)),
    )


def test_ticks_are_those_of_matplotlib():
    differing = 0
    random, axes = np.random.default_rng(0), Figure().add_subplot()
    BarChart().layout_of(HISTOGRAM).draw(axes)
    axes.ticklabel_format(scilimits=(-4, 6))
    for _ in range(500):
        width = 10 ** random.uniform(-9, 9)
        low = width * random.choice([-1, 1]) * 10 ** random.uniform(-2, 7)
        tallest = 1.05 * int(10 ** random.uniform(0, 5))
        axes.set(xlim=(low, low + width), ylim=(0, tallest))
        for axis, options in (axes.xaxis, (5,)), (axes.yaxis, (4, True)):
            start, end = axis.get_view_interval()
            values, formatter = axis.get_majorticklocs(), axis.get_major_formatter()
            labels = np.array(formatter.format_ticks(values))
            shown = (start <= values) & (values <= end)
            ticks = ticks_between(start, end, *options)
            assert list(ticks.labels) == pytest.approx(values[shown], rel=1e-12)
            expected = " ".join([*labels[shown], formatter.get_offset()]).replace("−", "-")
            differing += " ".join([*ticks.labels.values(), ticks.note]) != expected
            factor, offset = re.fullmatch(r"(1e-?\d+)?(.*)", ticks.note).groups()
            read = np.float64([*ticks.labels.values()]) * float(factor or 1) + float(offset or 0)
            assert read == pytest.approx(values[shown], abs=(end - start) * 1e-6)
    # Where an end tick is a round number, rounding error gives matplotlib another offset.
    assert differing <= 25
