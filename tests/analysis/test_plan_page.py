"""The Plan tab and the command, and applying a design."""

import io
import json

import pytest
from django.contrib.auth.models import User

from analysis.models import OwnMethod
from analysis.planning import crowd_model, item_shares, planner
from generator.errors import InputError
from survey import cache
from survey.design import resizing
from survey.models import Cached, Job, Study
from tests.support import form_of, records, text_of

DRAFT = """
title = "Draft"
methods = ["sc_plus", "ncd"]
items = [
  { name = "two", family = "blobs", n = 40, std = 1, grid.centers = [[0], [0, 9]], replicates = 2 },
  { name = "flat", family = "uniform", n = 40, blocks = [[0, 1]] },
  { name = "wave", family = "harmonic", n = 40, frequency = 1 },
  { name = "try", family = "exponential", n = 40, role = "practice" },
]
"""
PAGE = "/admin/studies/draft/plan/"
ASKED = {"hourly_rate": 30, "half_width": 0.25, "items": "6 48", "respondents": "10"}
ONE = ["--items", 12, "--respondents", 10]


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    for name in ("TABLE_EFFORT", "CHECK_EFFORT", "LIMIT_EFFORT"):
        monkeypatch.setattr(planner, name, 0)
    monkeypatch.setattr(crowd_model, "HALVINGS", 1)
    monkeypatch.setattr(item_shares, "DRAWS_IN_ALL", 0)


@pytest.fixture
def draft(make_study, admin_user):
    make_study(text=DRAFT, slug="draft").members.add(admin_user)
    Study.objects.update(state="draft")
    return Study.objects.get()


@pytest.fixture
def plan(command):
    return lambda *options: json.loads(command("plan", "draft", "--json", *options))


@pytest.fixture
def answered(make_study, import_table):
    """Another study, whose three respondents agree fully, at 2, 4 and 900 seconds an item."""
    other = make_study(text=DRAFT, slug="other")
    names = ",".join(f'"{each.name}"' for each in other.main_items)
    import_table("\n".join([names, *["1,1,2,2,1,2"] * 3]), slug="other")
    for person, seconds in zip(other.respondents.all(), (2, 4, 900), strict=True):
        other.respondents.filter(pk=person.pk).update(pages=[[1, 2]], seconds=[2 * seconds])
    return other


def test_the_page_the_command_and_the_csv_agree(draft, admin_client, plan):
    found = plan("--items", 6, 48, "--respondents", 10, "--half-width", 0.25, "--hourly-rate", 30)
    small, large = found["designs"]
    assert small["half_width"] > 0.25 > large["half_width"] == found["half_width"]
    # A minute for the instructions, and 9 seconds for each item and the practice item.
    assert (large["minutes"], large["cost"]) == (pytest.approx(8.35, abs=0.051), 41.75)
    text = text_of(admin_client.get(PAGE, ASKED, follow=True))
    assert "±0.25. The cheapest design that reaches the goal has 48 items and 10 resp" in text
    assert f"±{large['half_width']:.3f}" in text and "rests on simulated respondents" in text
    rows = records(admin_client.get(PAGE, ASKED | {"csv": 1}).text)
    assert [float(row["half_width"]) for row in rows] == [small["half_width"], found["half_width"]]
    assert rows[0]["simulated"] == "true" and not draft.respondents.exists()
    assert Job.objects.filter(title="Planning draft").count() == 1


@pytest.mark.further
def test_it_says_when_no_design_is_enough_and_applies_none(draft, command):
    asked = ["plan", "draft", "--items", 6, 12, "--respondents", 10, "--half-width", 0.01]
    assert "None of these designs reaches the goal" in command(*asked)
    with pytest.raises(InputError, match="No design reaches"):
        command(*asked, "--apply", "--yes")


def test_real_answers_and_their_times_are_the_pilot(draft, answered, plan, command):
    found = plan(*ONE, "--pilot", "other", "--primary")
    assert (found["pilot"], found["simulated"], found["verdict"]) == ("other", False, "primary")
    assert found["minutes"] == round(1 + 13 * 4 / 60, 1)
    own = json.loads(command("plan", "other", "--json", *ONE))
    assert not own["simulated"] and own["half_width"] == found["half_width"]
    with pytest.raises(InputError, match="draft cannot be the pilot"):
        command("plan", "other", "--pilot", "draft")


@pytest.mark.further
def test_categories_are_no_pilot_for_counts(draft, make_study, plan):
    make_study(text='answer_type = "categories"' + DRAFT, slug="kinds")
    with pytest.raises(InputError, match="only one study’s answers are counts"):
        plan(*ONE, "--pilot", "kinds")


def test_only_a_study_that_one_may_see_is_a_pilot(draft, answered, admin_client):
    asked = ASKED | {"pilot": "other"}
    assert "3 respondents on 6 items of other" in text_of(
        admin_client.get(PAGE, asked, follow=True)
    )
    answered.members.add(User.objects.create_user("colleague"))
    assert "No plan was made" in text_of(admin_client.get(PAGE, asked, follow=True))
    assert "other" not in text_of(admin_client.get(PAGE))
    assert Cached.objects.exists()
    cache.forget(answered)  # as a withdrawal does
    assert not Cached.objects.exists()


@pytest.mark.further
def test_mistakes_are_shown_beside_the_form(draft, admin_client):
    for mistake, message in [
        ({"items": "many"}, "Give whole numbers"),
        ({"first": "ncd"}, "Choose two different methods"),
        ({"items": "900", "items_each": "5"}, "under 3 answers"),
    ]:
        assert message in text_of(admin_client.get(PAGE, ASKED | mistake, follow=True))


def test_applying_asks_first_and_changes_only_a_draft(draft, admin_client):
    def stored():
        return Study.objects.values_list("item_count", "quota", "items_per_respondent").get()

    address = PAGE + "apply/?use_items={}&use_respondents=40&use_items_each=8"
    text = text_of(admin_client.get(address.format(11)))
    assert "from 6 to 11 items" in text and "values of flat are drawn anew" in text
    assert "no more of wave" in text and stored() == (6, None, None)
    assert "own methods" not in text
    OwnMethod.objects.create(study=draft, name="Mine", picks={})
    assert "own methods are left out" in text_of(admin_client.get(address.format(11)))
    admin_client.post(address.format(11))
    assert stored() == (11, 40, 8)
    Study.objects.update(state="open")
    assert "changes only a draft" in text_of(admin_client.post(address.format(20), follow=True))
    assert stored() == (11, 40, 8)


@pytest.mark.further
def test_a_preregistration_names_the_comparison(draft, admin_client, plan):
    address, choices = "/admin/studies/draft/preregister/", {"first": "ncd", "second": "sc_plus"}
    assert plan(*ONE)["verdict"] == "simultaneous"
    preview = admin_client.post(address, choices | {"sample_size": 9, "hypothesis": "NCD wins."})
    admin_client.post(address, form_of(preview) | {"confirm": preview.context["hash"]})
    assert "This study is preregistered" in text_of(admin_client.get(PAGE))
    found = plan(*ONE)
    assert (found["verdict"], found["methods"]) == ("primary", ["ncd", "sc_plus"])
    asking = admin_client.get(PAGE + "apply/?use_items=6&use_respondents=40&use_items_each=6")
    assert "departs from the preregistration" in text_of(asking)


@pytest.mark.further
def test_the_command_asks_too(draft, command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("no\nyes\n"))
    asked = ["plan", "draft", "--items", 6, "--respondents", 10, "--apply"]
    with pytest.raises(InputError, match="Nothing was changed"):
        command(*asked)
    assert Study.objects.get().quota is None
    command(*asked)
    assert Study.objects.get().quota == 10


def test_without_replicates_it_says_how_many_items_to_add(study, monkeypatch):
    waves = [{"name": "wave", "family": "harmonic", "grid": {"frequency": [1, 2, 3]}}]
    bins = [{"name": "bins", "family": "exponential", "grid": {"bins": [5, 50]}}]
    monkeypatch.setattr(resizing, "stored_content", lambda study: {"items": waves + bins})
    study.state = "draft"
    change = resizing.resized(study, 40, 30, 20)
    assert "Add 35 items" in change.left and change.content == {"items": waves + bins, "quota": 30}
