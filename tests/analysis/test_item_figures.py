import json
import re
import zlib

import numpy as np
import pytest

from analysis.methods.registry import METHODS
from analysis.study.dataset import RatedItem
from analysis.study.figures.item_figures import ACCENT, item_sheet
from analysis.study.picks import method_runs
from generator.booklet import booklet
from generator.colours import BARS
from generator.sketch import TEXT_HEIGHT, Pen


def analysed(values, keys=METHODS):
    item = RatedItem("item", 1, np.array(values, float), 10, {})
    stored = json.dumps(method_runs.completed(item, "methods", {}, keys), allow_nan=False)
    return item, method_runs.Analysis.of(json.loads(stored), item.depiction, keys)


def sheet_of(values, keys=METHODS):
    return item_sheet(*analysed(values, keys))


def test_the_marks_lie_where_the_axes_say():
    sheet = sheet_of([0] * 30 + [100] * 10)
    first = {text.text: text for text in reversed(sheet.texts)}
    [bars] = sheet.lines[Pen(BARS)]
    assert max(y for _, y in bars) == pytest.approx(first["30"].baseline + TEXT_HEIGHT / 2)
    # The first method is SC, which finds the centres 0 and 100.
    left, right = (triangle[-1][0] for triangle in sheet.lines[Pen(ACCENT)][:2])
    assert (left, right) == pytest.approx((bars[0][0], first["100"].x))
    # Its silhouette is 1 at K = 2.
    (ring, _), *_ = sheet.circles[Pen(ACCENT, 2)]
    assert ring == pytest.approx((first["2"].x, first["1.0"].baseline + TEXT_HEIGHT / 2))


@pytest.mark.parametrize("sign", [1, -1])
def test_each_reason_leads_to_its_pick(sign):
    values = sign * np.random.default_rng(0).normal(np.repeat([100, 112], [150, 50]))
    _, analysis = analysed(values)
    reasons = analysis.reasons
    assert list(reasons) == list(METHODS)
    best = dict.fromkeys(["sc", "sc_plus", "sc_dip", "contrast", "gap"], np.argmax)
    best |= dict.fromkeys(["ncd", "ncdc", "gmm_bic"], np.argmin)
    best |= dict.fromkeys(["silverman", "excess_mass"], lambda ps: np.argmax(np.array(ps) >= 0.05))
    for key, choose in best.items():
        assert choose(reasons[key].heights) + 1 == analysis.picks[key].k, key
    for key in reasons.keys() - best:
        positions = np.linspace(*reasons[key].span, len(heights := reasons[key].heights))
        assert positions[np.argmax(heights)] == pytest.approx(sign * 100, abs=1), key
        assert np.interp(sign * 106, positions, heights) < 0.02 * max(heights), key


def test_a_curve_has_its_breaks_where_its_axis_says():
    sheet = sheet_of([0] * 30 + [100] * 10, ["dbscan"])
    [[(place, _), _]] = sheet.lines[Pen(ACCENT, 1, (3, 2))]
    assert place == pytest.approx({text.text: text.x for text in sheet.texts}["50"], abs=0.5)


@pytest.mark.parametrize("values", [[7], [1e100, -1e100], [1e9, 1e9 + 1e-3], [0, 1e-300]])
def test_a_booklet_has_a_page_for_each_sheet_and_always_the_same_bytes(values):
    pages = [("(first) $x$", sheet := sheet_of(values)), ("峰 שלום", sheet), ("\u200f", sheet)]
    content = booklet(pages)
    assert content == booklet(pages) and b"/Count 3" in content
    streams = re.findall(rb"(?s)stream\n(.*?)endstream", content)
    texts = [text for text in map(zlib.decompress, streams) if b"(Valleys)" in text]
    assert len(texts) == 3 and rb"(\(first\) $x$)" in texts[0] and b"nan" not in texts[0]


def test_no_fill_covers_a_threshold_in_a_booklet():
    content = booklet([("a", sheet_of(range(40), ["sc_dip", "dbscan"]))])
    streams = map(zlib.decompress, re.findall(rb"(?s)stream\n(.*?)endstream", content))
    page = next(text for text in streams if b"(DBSCAN)" in text)
    assert page.rindex(b"\nf\n") < page.index(b"[1 1.65]")
