import tomllib
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from generator.factors import factors_of
from generator.families.plane import CloudMixture, Clouds, Moons, Rings
from generator.stimuli import values_of
from survey.design.problems import DesignError
from survey.design.study_file import read_study, study_file
from survey.design.validation import check
from survey.questions.registry import KINDS
from survey.simulated_scatter import groups_seen
from tests.support import form_of, text_of

DESIGN = "/admin/studies/small/design/"
TABLE = "name,age,height,pets\na,30,1.7,0\nb,,1.8,2\nc,41,1.6,2\nd,55,1.9,1\n"
MIXED = """
title = "Mixed"
items = [
  { name = "line", family = "values", values = [1, 2.5] },
  { name = "plane", family = "points", values = [[1, 2], [3, 4.5]] },
  { name = "far", family = "clouds", n = 200, groups = 3, separation = 12 },
]
"""


def checked(*entries, **settings):
    named = [{"name": f"i{at}"} | each for at, each in enumerate(entries)]
    return check({"title": "t", "items": named} | settings, "t")


def test_a_mixed_study_is_stored_exported_and_simulated(make_study, export, command):
    study = make_study(text=MIXED)
    assert [item.chart for item in study.items.all()] == ["histogram", "scatter", "scatter"]
    rows = [list(row.values()) for row in export("stimuli")]
    assert rows[1:4] == [["line", "2.5", ""], ["plane", "1.0", "2.0"], ["plane", "3.0", "4.5"]]
    far = np.array([row[1:] for row in rows[4:]], float)
    assert np.array_equal(far, Clouds(n=200, groups=3, separation=12).sample())
    command("simulate", "small", "--respondents", 20)
    assert Counter((row["item"], row["answer"]) for row in export("responses"))["far", "3"] >= 17


def test_replicates_of_a_grid_have_points_of_their_own():
    entry = {"family": "rings", "n": 20, "replicates": 2, "grid": {"separation": [4, 8]}}
    assert len({item.values.tobytes() for item in checked(entry).items}) == 4


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"family": "pair", "n": 9, "separation": 3, "chart": "scatter"}, 'family = "clouds"'),
        ({"family": "mixture", "n": 9, "centers": [0], "chart": "scatter"}, '"cloud_mixture"'),
        ({"family": "mixture", "n": 9, "centers": [[0, 1]], "chart": "scatter"}, '"cloud_mixture"'),
        ({"family": "lognormal", "n": 9, "chart": "scatter"}, "families clouds, cloud_mixture"),
        ({"family": "moons", "n": 9, "separation": 3, "chart": "dots"}, "choose from scatter"),
        ({"family": "moons", "n": 9, "separation": 3, "bins": 9}, "bins: is only for histogram"),
        ({"family": "moons", "n": 100_001, "separation": 3}, "n: should be less than"),
        ({"family": "moons", "n": 100_000, "separation": 3, "replicates": 51}, "10,000,000 values"),
        ({"family": "points", "values": [[1, 2, 3]]}, "at most 2 items"),
        ({"family": "points", "values": [[1, 2]], "replicates": 2}, "has no noise"),
        ({"family": "points", "values": [[1, 2e200]]}, "go beyond"),
        ({"family": "points", "values": [[1, 2]], "y_range": [-1, 1]}, "y_range: would cut off"),
    ],
)
def test_a_mistake_names_its_fix(entry, cause):
    with pytest.raises(DesignError, match=cause):
        checked(entry)


def test_splits_are_not_asked_of_a_scatter_plot():
    with pytest.raises(DesignError, match=r"ask: splits are marked along one axis, and item 1"):
        checked({"family": "points", "values": [[1, 2]]}, ask=["count", "splits"])


def test_a_study_keeps_two_columns_of_a_file_without_the_file(make_study, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    entry = 'title = "T"\nitems = [{{ name = "own", file = "t.csv", {} }}]'.format
    with pytest.raises(DesignError, match=r'points takes columns = \["a", "b"\]'):
        make_study(text=entry('column = ["age", "height"]'))
    with pytest.raises(DesignError, match="Name the two columns"):
        make_study(text=entry('chart = "scatter"'))
    study = make_study(text=entry('columns = ["height", 2]'))
    assert "Left out 1 of 4 rows for blanks in age" in study.items.get().recipe["source"]
    (tmp_path / "t.csv").unlink()
    again = make_study(text=study_file(study).replace('"small"', '"again"'), slug="again")
    assert values_of(again.items.get()).tolist() == [[1.7, 30], [1.6, 41], [1.9, 55]]


def test_the_builder_takes_two_columns_of_an_upload_and_then_corrections(study, admin_client):
    def send(page, **changes):
        return admin_client.post(DESIGN + "add/points/", form_of(page) | changes)

    file = SimpleUploadedFile("t.csv", TABLE.encode())
    page = send(admin_client.get(DESIGN + "add/points/"), file=file, column="age", show="")
    assert "Name both columns" in text_of(page)
    page = send(page, column_y="height", show="")
    assert "Left out 1 of 4 rows" in text_of(page)
    typed = form_of(page)["values"].replace("41.0", "NA")
    assert send(page, values=typed, standardize="on", save="").status_code == 302
    entry = tomllib.loads(study_file(study))["items"][-1]
    assert entry["values"] == [[30, 1.7], [55, 1.9]]
    assert values_of(study.items.last()).tolist() == [[-1, -1], [1, 1]]
    assert "Left out 1 of 3 lines for blanks: 2" in text_of(admin_client.get(DESIGN))


@pytest.mark.parametrize(
    ("family", "groups"),
    [
        (Clouds(n=300, separation=1.5), 1),
        (Clouds(n=300, groups=4, separation=7, noise=0.1), 4),
        (CloudMixture(n=300, centers=[[0, 0]], stretches=[5]), 1),
        (Rings(n=600, groups=1, separation=0), 1),
        (Rings(n=600, separation=10), 2),
        (Moons(n=400, separation=7), 2),
        (Clouds(n=1, separation=9), 1),
    ],
)
def test_simulated_respondents_mostly_see_plain_groups_of_any_shape(family, groups):
    assert groups_seen(family.sample(), 4).count(groups) >= 3


def test_the_built_in_design_takes_three_minutes():
    design = read_study("scatter")[1]
    assert {item.recipe.chart.name for item in design.items} == {"scatter"}
    assert design.settings.items_per_respondent * KINDS["count"].seconds == 180


def test_a_switch_is_a_factor_of_two_words_as_the_tables_spell_them():
    drawn = {"values": [1], "bins": 0, "chart": "scatter", "look": {}}
    items = [SimpleNamespace(recipe={"standardize": on}, **drawn) for on in (True, False)]
    assert factors_of(items) == {"standardize": ["true", "false"]}
