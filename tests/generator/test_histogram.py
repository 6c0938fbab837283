import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from generator.histogram import bin_values
from generator.picture import picture

HISTOGRAM = bin_values(np.array([0, 0, 0, 0, 1.5, 3, 3]), 3)


def test_the_outline_has_the_bars_heights():
    outline = re.search(r'<path d="([^"]+)"[^>]+fill: #2f6690', picture(HISTOGRAM, 8))[1]
    heights = np.array(re.findall(r"[\d.]+", outline), dtype=float)[1::2]
    heights = (heights[0] - heights)[1:-1:2]
    assert heights / heights[0] == pytest.approx([1, 1 / 4, 2 / 4])


def test_a_picture_holds_no_text_or_metadata():
    tags = {node.tag.split("}")[1] for node in ElementTree.fromstring(picture(HISTOGRAM, 4)).iter()}
    assert tags <= {"svg", "defs", "style", "g", "path", "use", "clipPath", "rect"}
    assert "<!--" not in picture(HISTOGRAM, 4)


def test_a_users_matplotlib_settings_change_nothing():
    plain = picture(HISTOGRAM, 4)
    with matplotlib.rc_context({"axes.grid": True, "axes.facecolor": "black"}):
        assert picture(HISTOGRAM, 4) == plain
