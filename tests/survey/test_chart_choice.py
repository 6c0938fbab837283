import gzip
import io
import zipfile

import numpy as np
import pytest
from pydantic import Field

import modesurvey
from generator.charts import CHARTS
from generator.charts.chart import Chart
from generator.charts.layout import Area, Layout
from generator.frame import Frame
from generator.progress import unwatched
from survey.design import corrections
from survey.design.english import english_of
from survey.design.pictures import make_items
from survey.design.problems import DesignError
from survey.design.validation import check
from tests.support import form_of, package_from, pictures_in, take_part, text_of

FOUR = ["histogram", "density", "strip", "dots"]
PAIR = {"name": "p", "family": "pair", "n": 200, "separation": 6}
STUDY = "/admin/studies/small/"
MIXED = """
title = "Charts"
[[items]]
name = "p"
family = "pair"
n = 120
separation = 7
grid = { chart = ["histogram", "density", "strip", "dots"], bandwidth = [0.5, 9] }
"""


def design_of(*entries, **settings):
    return check({"title": "t", "items": [PAIR | each for each in entries], **settings}, "t")


def items_of(*entries, **settings):
    return make_items(design_of(*entries, **settings), {}, unwatched)


def test_a_setting_varies_only_the_charts_that_have_it():
    items = items_of({"grid": {"chart": FOUR, "bins": [5, 9], "bandwidth": [0.2, 1]}})
    assert [(item.name, item.bins, item.look) for item in items] == [
        ("p chart=histogram bins=5", 5, {}),
        ("p chart=histogram bins=9", 9, {}),
        ("p chart=density bandwidth=0.2", 0, {"bandwidth": 0.2}),
        ("p chart=density bandwidth=1", 0, {"bandwidth": 1}),
        ("p chart=strip", 0, {}),
        ("p chart=dots", 0, {}),
    ]
    assert len({item.data for item in items}) == 1 and len({item.picture for item in items}) == 6
    assert len({(item.axis["low"], item.axis["high"]) for item in items}) == 1
    assert [item.bins for item in items_of({"bins": 7, "grid": {"chart": FOUR}})] == [7, 0, 0, 0]


def test_a_grid_varies_the_axes():
    items = items_of({"grid": {"x_range": [[], [-9, 20]], "axes": ["both", "none"]}})
    assert [item.look for item in items][::3] == [{}, {"x_range": [-9, 20], "axes": "none"}]
    assert len({item.bars_digest for item in items}) == 4


def test_replicates_keep_their_seeds_when_charts_are_added():
    [alone] = items_of({"replicates": 1})
    seeds = [item.recipe["seed"] for item in items_of({"replicates": 1, "grid": {"chart": FOUR}})]
    assert seeds[0] == alone.recipe["seed"] == 4107376411 and len(set(seeds)) == 4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"chart": "violin"}, "chart: there is no chart 'violin'; choose from histogram, density"),
        ({"chart": FOUR}, "move the list into the item's grid"),
        ({"grid": {"chart": [["dots"], 3]}}, "there is no chart 3"),
        ({"grid": {"chart": ["dots", "dots"]}}, "lists a value twice"),
        ({"bandwidth": 1}, "bandwidth: is only for density"),
        ({"grid": {"chart": ["strip", "dots"], "bins": [5, 9]}}, "bins: is only for histogram"),
        ({"chart": "density", "bandwith": 1}, "did you mean bandwidth?"),
        ({"chart": "density", "bandwidth": 0}, "bandwidth: should be greater than 0"),
        ({"x_range": [3, 1]}, "x_range: give the low end, and then a higher one"),
        ({"x_range": [0, 99]}, "x_range: would cut off"),
        ({"x_range": [0, 9], "grid": {"outliers": [[-50], [70]]}}, "from -50 to 70; widen it"),
        ({"y_range": [0, 90], "grid": {"chart": FOUR}}, "its density plot reaches only"),
        ({"y_range": [5, 99]}, "y_range: start it at 0"),
        ({"axes": False}, "axes: should be 'both', 'x', 'y' or 'none'"),
        ({"grid": {"chart": FOUR, "bins": [1] * 999, "bandwidth": [1] * 999}}, "2,000 items"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(DesignError) as raised:
        design_of(keys)
    assert message in str(raised.value)


def test_only_items_of_one_chart_share_a_y_axis():
    grid = {"chart": FOUR, "n": [30, 3000]}
    entry = {"name": "p", "family": "pair", "separation": 6, "grid": grid}
    content = {"title": "t", "items_per_page": 9, "items": [entry, PAIR | {"y_range": [0, 900]}]}
    content["items"][1]["name"] = "fixed"
    alone, shared = (
        [each.picture for each in make_items(check(own, "t"), {}, unwatched)]
        for own in (content, content | {"share_y_axis": True})
    )
    redrawn = [a != b for a, b in zip(alone, shared, strict=True)]
    assert redrawn == [True, False, True, False, False, False, True, False, False]


def test_the_english_explains_the_charts_that_there_are():
    assert english_of(design_of({"axes": "none"})) == {}
    strips = english_of(design_of({"chart": "strip"}))
    assert strips["picture"] == "Strip plot {number} of {items}"
    assert "height of a dot means nothing" in strips["instructions"]
    assert "istogram" not in str(strips)
    mixed = english_of(design_of({"grid": {"chart": FOUR[:2]}}))["instructions"]
    assert "# charts}" in mixed and "A histogram shows" in mixed and "A density plot shows" in mixed


def test_a_correction_starts_from_the_english_that_was_shown():
    design = design_of({"chart": "dots"})
    changed = design.content | {"words": {"picture": "Plot {number}"}}
    [made] = corrections.between(design.content, changed, english_of(design))
    assert made["before"] == "Dot plot {number} of {items}"


def test_each_chart_is_read_as_drawn_in_results_and_in_a_package(
    make_study, command, export, admin_client
):
    make_study(text=MIXED)
    command("simulate", "small", "--respondents", 9)
    columns = ["chart", "bins", "bandwidth", "as_drawn", "majority", "sample"]
    assert [[row[key] for key in columns] for row in export("items")] == [
        ["histogram", "20", "", "2", "2", "1"],
        ["density", "", "0.5", "2", "2", "1"],
        ["density", "", "9.0", "1", "1", "1"],
        ["strip", "", "", "2", "2", "1"],
        ["dots", "", "", "2", "2", "1"],
    ]
    page = text_of(admin_client.get(STUDY + "items/3/"))
    assert "bandwidth = 9" in page and "Density plot and chosen centres" in page
    assert "histogram" not in text_of(admin_client.get(STUDY + "ethics/")).split("A histogram")[0]


@pytest.mark.further
def test_a_package_keeps_the_charts(make_study, command, admin_client, tmp_path):
    make_study(text=MIXED)
    command("simulate", "small", "--respondents", 9)
    (path := tmp_path / "p.zip").write_bytes(package := package_from(admin_client))
    assert modesurvey.load_study(path).table("items")["as_drawn"].tolist() == [2, 2, 1, 2, 2]
    report = zipfile.ZipFile(io.BytesIO(package)).read("report.html").decode()
    assert "5 charts of 1 sample" in report and "(bandwidth: 0.5, 9)" in report


def test_the_heaviest_page_is_served_in_under_60_kb(make_study, client):
    strips = """title = "t"
    [[items]]
    name = "a"
    family = "uniform"
    blocks = [[0, 1]]
    chart = "strip"
    grid.n = [2999, 3000, 5000, 100_000]
    """
    make_study(text=strips)
    take_part(client, pages=0)
    page = client.get("/s/small/1/", headers={"Accept-Encoding": "gzip"}).content
    assert len(page) < 50_000 and len(pictures_in(gzip.decompress(page).decode())) == 4


def test_a_picture_from_before_marks_is_drawn_again_when_they_are_asked(study, admin_client):
    study.items.update(axis={}, picture="<svg/>")
    path = STUDY + "design/questions/"
    admin_client.post(path, form_of(admin_client.get(path)) | {"splits": "on"})
    assert all(item.axis and item.picture != "<svg/>" for item in study.items.all())


class PolygonChart(Chart):
    """A line through the counts of equal cells."""

    name, noun = "polygon", "frequency polygon"
    explanation = "The higher the line of a frequency polygon, the more values fall there."

    cells: int = Field(default=30, ge=2, le=500, description="How many corners it has.")

    def layout(self, values, height=None):
        counts, edges = np.histogram(values, self.cells, span := self.x_span(values))
        frame = Frame.measuring(span, (0, 1.05 * counts.max()), self.axes)
        return Layout(frame, Area((edges[:-1] + edges[1:]) / 2, counts))


def test_a_registered_chart_works_everywhere(
    monkeypatch, make_study, admin_client, command, export
):
    monkeypatch.setitem(CHARTS, "polygon", PolygonChart)
    study = make_study(text=MIXED.split("grid")[0] + 'chart = "polygon"')
    assert "1 frequency polygon." in text_of(admin_client.get("/s/small/"))
    form = form_of(admin_client.get(path := STUDY + "design/1/"))
    assert (form["chart"], form["cells"]) == ("polygon", "30")
    assert "Frequency polygon of p" in admin_client.post(path, form | {"show": ""}).text
    assert "equal to 2" in admin_client.post(path, form | {"cells": "1", "save": ""}).text
    admin_client.post(path, form | {"cells": "12, 30", "save": ""})
    assert [item.look for item in study.items.all()] == [{"cells": 12}, {"cells": 30}]
    command("simulate", "small", "--respondents", 9)
    found = [(row["cells"], row["majority"], row["as_drawn"]) for row in export("items")]
    assert found == [("12", "2", "2"), ("30", "2", "2")]
    assert "<svg" in admin_client.get(STUDY + "items/1/centers.svg").text
