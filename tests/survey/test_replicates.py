import numpy as np
import pytest

from generator.families import Pair
from survey.design.problems import DesignError
from survey.design.study_file import stored_content
from survey.design.validation import check
from tests.support import form_of

PAIR = {"name": "p", "family": "pair", "n": 50}


def drawn(**entry):
    items = check({"title": "t", "items": [PAIR | entry]}, "file").items
    return {each.recipe.name: each.values for each in items}


def test_a_pair_has_its_separation_weight_and_widths():
    values = Pair(n=20_000, separation=30, weight=0.2, width_ratio=2).sample()
    first, second = values[values < 10], values[values > 10]
    assert len(second) == 4000
    found = [first.mean(), first.std(), second.mean(), second.std()]
    assert found == pytest.approx([0, 1, 30, 2], abs=0.08)


def test_every_replicate_of_every_cell_has_noise_of_its_own():
    grid = {"separation": [1, 2], "bins": [10, 20]}
    assert len({values[0] for values in drawn(grid=grid).values()}) == 1, "as in 0.2.0"
    items = drawn(grid=grid, replicates=3)
    assert len({values[0] for values in items.values()}) == 12
    assert list(items)[1] == "p separation=1 bins=10 replicate=2"


def test_a_cell_keeps_its_values_when_the_design_grows_but_not_under_another_seed():
    name = "p separation=2 replicate=2"
    before = drawn(grid={"separation": [2, 3]}, replicates=2)[name]
    grown = drawn(grid={"separation": [1, 2.0, 3]}, replicates=4, weight=0.5, seed=0)
    assert np.array_equal(before, grown[name])
    assert before[0] != drawn(grid={"separation": [2, 3]}, replicates=2, seed=1)[name][0]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"separation": 1, "replicates": 0}, "replicates: should be greater"),
        ({"separation": 1, "replicates": "3"}, "replicates: should be an integer"),
        ({"separation": 1, "replicates": 10**12}, "replicates: should be less"),
        ({"grid": {"separation": [1, 2]}, "replicates": 600}, "this makes 1,200 items"),
        ({"separation": 1, "grid": {"replicates": [1, 2]}}, "cannot be in a grid"),
        ({"family": "harmonic", "frequency": 1, "replicates": 2}, "has no noise"),
    ],
)
def test_faulty_replicates_are_refused(entry, message):
    with pytest.raises(DesignError, match=message):
        drawn(**entry)


def test_the_builder_makes_replicates_of_a_pair(study, admin_client):
    path = "/admin/studies/small/design/add/pair/"
    typed = {"name": "p", "n": "40", "separation": "1, 4", "replicates": "2", "save": ""}
    page = admin_client.post(path, form_of(admin_client.get(path)) | typed, follow=True)
    assert "a grid of 4 items" in page.text
    assert stored_content(study)["items"][-1]["replicates"] == 2
