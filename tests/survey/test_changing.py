"""Changing a study that people have started or answered."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from survey.design import pictures
from survey.design.change import Change
from survey.design.study_file import stored_content
from survey.design.validation import check
from survey.models import Answer, Design, Item, Study
from tests.support import form_of, take_part, text_of

DESIGN = "/admin/studies/small/design/"


@pytest.fixture
def save(admin_client):
    """Sends a form as a browser does, without its disabled boxes, and returns the next page."""

    def send(path, **changes):
        page = admin_client.get(DESIGN + path)
        form = {key: value for key, value in form_of(page).items() if key not in disabled(page)}
        return text_of(admin_client.post(DESIGN + path, form | changes | {"save": ""}, follow=True))

    return send


def disabled(page):
    return set(re.findall(r'name="(\w+)"[^>]* disabled', page.text))


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("settings/", {}),
        ("settings/", {"quota": 5}),
        ("settings/", {"title": "New", "instructions": "Look.", "completion_code": "C1"}),
        ("settings/", {"allow_skip": "on"}),
        ("words/", {"next": "On"}),
        ("1/", {"question": "How many?"}),
        ("1/", {"name": "level", "tags": "even"}),
    ],
)
def test_those_on_the_first_page_go_on(study, client, save, path, changes):
    page = take_part(client, pages=0)
    items = list(study.items.values_list("pk"))
    told = save(path, **changes)
    assert " saved." in told and "must start again" not in told
    now = Study.objects.get()
    assert now.starts == 1 and (now.revision != study.revision) == bool(changes)
    answers = dict.fromkeys(re.findall(r'type="radio" name="(.+?)"', page.text), 1)
    assert client.post("/s/small/1/", form_of(page) | answers).url == "/s/small/2/"
    assert list(study.items.values_list("pk")) == items and study.design.corrections == []


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("settings/", {"items_per_page": 1}),
        ("settings/", {"highest_option": 5}),
        ("settings/", {"consent": "I agree."}),
        ("settings/", {"record_seconds": "on"}),
        ("1/", {"bins": 5}),
        ("1/", {"role": "practice"}),
    ],
)
def test_the_researcher_is_told_who_starts_again(study, admin_client, save, path, changes):
    for _ in range(2):
        Client().post("/s/small/")
    assert "2 respondents are on the first page" in text_of(admin_client.get(DESIGN + path))
    assert "2 respondents on the first page must start again" in save(path, **changes)
    assert (study.respondents.count(), Study.objects.get().starts) == (0, 0)


def test_a_lowered_quota_closes_the_study(study, client, save):
    take_part(client)
    assert "is closed" in save("settings/", quota=1)
    assert (Study.objects.get().state, Design.objects.get().corrections) == ("closed", [])


def test_wording_is_corrected_after_an_answer_and_listed(make_study, client, save, monkeypatch):
    make_study('instructions = "Please cuont the peaks here."\nconsent = "I agre."\n')
    take_part(client, pages=1, consent="yes")
    assert "cuont" in Client().get("/s/small/").text
    stimuli = Item.objects.values_list("pk", "picture", "bars_digest")
    Item.objects.update(bars_digest="")  # as those of version 0.1 are
    before = list(stimuli.all())
    monkeypatch.setattr(pictures, "picture", None)

    save("settings/", instructions="Please count the peaks here.", consent="I agree.")
    save("settings/", title="Peaks", language="de", excluded_code="X1", shared_device="on")
    save("words/", finish="Fertig")
    listed = save("3/", question="Wie viele?")

    assert "Please count" in Client().get("/s/small/").text
    page = client.get("/s/small/2/").text
    assert "Fertig" in page and "Wie viele?" in page
    assert list(stimuli.all()) == before and Answer.objects.count() == 2
    assert Study.objects.get().starts == 1 and len(Design.objects.get().corrections) == 8
    for correction in [
        "the instructions (“Please cuont the” became “Please count the”)",
        "the code for the excluded",
        "a phrase on the pages (“Finish” became “Fertig”)",
        "the question of trio (none became “Wie viele?”)",
    ]:
        assert f"{timezone.now().date()}: {correction}" in listed


def test_all_else_is_shown_disabled_and_refused(make_study, client, admin_client, save):
    study = make_study('allow_skip = true\nconsent = "I agree."\n')
    take_part(client, consent="yes")
    page = admin_client.get(DESIGN + "settings/")
    assert disabled(page) == {
        *("highest_option", "options", "allow_skip", "items_per_page", "order", "repeats"),
        *(
            "items_per_respondent",
            "between",
            "each_sample_once",
            "share_y_axis",
            "record_seconds",
            "max_failed_checks",
        ),
        *("min_consistency", "min_seconds_per_item"),
    }
    page = admin_client.get(DESIGN + "1/")
    assert page.context["form"].fields.keys() - disabled(page) == {"question"}
    assert "cannot be removed" in save("settings/", consent=" ")
    assert "are saved" in save("settings/", title="New") and Study.objects.get().allow_skip
    old = stored_content(study)
    for change in [{"consent": ""}, {"repeats": 1}, {"items": old["items"][::-1]}]:
        with pytest.raises(ValueError, match="has answers"):
            Change(study, old, check(old | change, "t"))


def test_a_form_from_before_the_first_answer_keeps_its_wording(study, client, admin_client):
    typed = {"consent": "I agree.", "order": "random", "title": "New"}
    form = form_of(admin_client.get(DESIGN + "settings/")) | typed
    take_part(client)
    refused = admin_client.post(DESIGN + "settings/", form)
    assert refused.context["form"].errors.keys() == {"consent", "order"}
    admin_client.post(DESIGN + "settings/", form_of(refused))
    assert Study.objects.values_list("title", "order", "consent").get() == ("New", "fixed", "")


def test_simulated_answers_make_no_change_a_correction(study, command, save):
    command("simulate", "small", "--respondents", 2)
    assert "are saved" in save("settings/", title="New")
    assert study.respondents.count() == 2 and Design.objects.get().corrections == []
