"""Choosing a study's questions in the builder."""

import re

import pytest

from survey.design.study_file import stored_content
from survey.models import Study
from tests.support import form_of, take_part, text_of

STUDY = "/admin/studies/small/"
PAGE = STUDY + "design/questions/"
HAND = 'background = [{ name = "hand", question = "Wich hand?", choices = ["Left", "Right"] }]\n'


@pytest.fixture
def send(admin_client):
    def call(path="", form=None, **changes):
        form = form or form_of(admin_client.get(PAGE + path))
        return text_of(admin_client.post(PAGE + path, form | changes, follow=True))

    return call


def stored(key):
    return stored_content(Study.objects.get()).get(key)


def test_ticks_merge_and_need_a_count(study, admin_client, send):
    assert "Results need a count" in send(count="", confidence="on")
    stale = form_of(admin_client.get(PAGE))
    send(confidence="on")
    send(form=stale, splits="on")
    assert set(Study.objects.get().kinds) == {"count", "splits", "confidence"}


def test_up_to_five_are_added_and_one_is_removed_once(study, admin_client, send):
    new = form_of(admin_client.get(PAGE + "add/")) | {"question": "Which?", "choices": "a\r\nb"}
    for name in "abcd":
        send("add/", new, name=name)
    assert "give each question a different name" in send("add/", new, name="A")
    send("add/", new, name="e")
    assert "can have 5 background" in send("add/", new, name="f")

    editing = form_of(admin_client.get(PAGE + "2/"))
    link = re.search(r'href="([^"]+/1/remove/[^"]+)"', admin_client.get(PAGE).text)[1]
    for _ in range(2):
        admin_client.post(link)
    send("1/", question="Which one?")
    send("2/", editing, choices="x\r\ny")
    assert [each["name"] for each in stored("background")] == list("bcde")
    assert stored("background")[0] == {"name": "b", "question": "Which one?", "choices": ["x", "y"]}
    send("1/", name="renamed")
    assert "renamed or removed elsewhere" in send("2/", editing, choices="y\r\nz")


def test_after_an_answer_only_the_wording_changes(make_study, client, admin_client, send):
    study = make_study(HAND)
    ticks, edit, new = (form_of(admin_client.get(PAGE + path)) for path in ("", "1/", "add/"))
    link = re.search(r'href="([^"]+/remove/[^"]+)"', admin_client.get(PAGE).text)[1]
    take_part(client)
    before = stored_content(study)
    assert "Nothing was saved" in send(form=ticks, confidence="on")
    assert "Nothing was saved" in send("1/", edit, choices="Right\r\nLeft")
    assert "Nothing was saved" in send("add/", new, name="a", question="A?", choices="a\r\nb")
    admin_client.post(link)
    assert stored_content(study) == before

    assert "The correction is listed" in send("1/", question="Which hand?")
    assert study.answers.filter(item=None).count() == 1
    sheet = text_of(admin_client.get(STUDY + "ethics/"))
    assert "The background questions About you Prefer not to say The last page" in sheet
    assert sheet.index("Your answers about yourself") < sheet.index("The items Page 1")
    assert "Which hand? Left · Right · Prefer not to say" in sheet and "fewer than five" in sheet
