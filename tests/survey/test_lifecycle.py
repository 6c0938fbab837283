import tomllib
from datetime import date, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from survey.models import Answer, Design, Item, Study
from tests.support import code_on, form_of, take_part, text_of

STUDY = "/admin/studies/small/"


def finish(client):
    client.post("/s/small/1/", {"q1": 1, "q2": 1})
    return client.post("/s/small/2/", {"q3": 1}, follow=True)


def test_a_quota_closes_the_study_and_those_under_way_overshoot(make_study, admin_client):
    make_study("quota = 2")
    people = [Client() for _ in range(3)]
    for person in people:
        person.post("/s/small/")
    finish(people[0])
    assert Client().get("/s/small/").status_code == 200
    finish(people[1])
    assert Client().post("/s/small/").status_code == 403
    assert "Thank you" in finish(people[2]).text
    assert "finished 3 over the quota 1" in text_of(admin_client.get(STUDY))
    response = admin_client.post(STUDY + "change/", {"action": "open"}, follow=True)
    assert "quota of 2 is reached" in response.text

    for person in people[:2]:
        person.post("/s/small/withdraw/", {"code": code_on(person.get("/s/small/thanks/"))})
    assert Answer.objects.count() == 3
    assert Client().post("/s/small/").status_code == 403, "a withdrawal does not reopen it"


def test_a_study_closes_after_its_last_day(make_study, admin_client, client, monkeypatch):
    today = timezone.localdate()
    make_study(f"last_day = {today}")
    assert client.post("/s/small/").status_code == 302
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert "It has closed" in Client().post("/s/small/").text
    assert "Thank you" in finish(client).text
    page = text_of(admin_client.get(STUDY))
    assert "Closed" in page and "after the last day 1" in page


def test_the_limits_of_a_frozen_study_can_change(study, client, admin_client):
    take_part(client)
    form = {"action": "closing", "last_day": "2999-01-01", "quota": "0"}
    assert "equal to 1, not 0" in admin_client.post(STUDY + "manage/", form).text
    admin_client.post(STUDY + "manage/", form | {"quota": "1"})
    assert Client().get("/s/small/").status_code == 403
    admin_client.post(STUDY + "manage/", form | {"quota": ""})
    admin_client.post(STUDY + "change/", {"action": "open"})
    assert Client().get("/s/small/").status_code == 200 and Answer.objects.count() == 3
    file = tomllib.loads(admin_client.get(STUDY + "design/study.toml").text)
    assert file["last_day"] == date(2999, 1, 1) and "quota" not in file


@pytest.mark.parametrize("typed", ["", "Small", "other"])
def test_deleting_says_what_goes_and_needs_the_name(study, make_study, admin_client, typed):
    make_study(slug="other")
    for slug in ("small", "small", "other"):
        take_part(Client(), slug)
    assert "6 answers and 2 respondents will go" in text_of(admin_client.get(STUDY + "delete/"))
    assert "Nothing was deleted" in admin_client.post(STUDY + "delete/", {"name": typed}).text
    assert Answer.objects.count() == 9
    admin_client.post(STUDY + "delete/", {"name": "small"})
    assert [model.objects.count() for model in (Study, Design, Item, Answer)] == [1, 1, 3, 3]


def test_an_opened_study_is_a_draft_again_until_someone_starts(study, client, admin_client):
    def press(action):
        return text_of(admin_client.post(STUDY + "change/", {"action": action}, follow=True))

    assert "Opening freezes the attention checks" in press("draft")
    assert client.post("/s/small/").status_code == 403
    assert "Back to draft" in press("open")
    client.post("/s/small/")
    refused = press("draft")
    assert "Someone has started" in refused and "Back to draft" not in refused
    assert Study.objects.get().state == "open"


def test_a_study_at_its_cap_says_so_and_can_be_closed(make_study, client, admin_client):
    make_study("max_starts = 1")
    client.post("/s/small/")
    page = text_of(admin_client.get(STUDY))
    assert "At its cap" in page and "Close study" in page and "Open study" not in page


def test_removing_simulated_respondents_asks_first(study, command, admin_client):
    command("simulate", "small", "--respondents", 3)
    assert "Remove 3 simulated" in text_of(admin_client.get(STUDY + "simulated/remove/"))
    assert Answer.objects.count() == 9
    admin_client.post(STUDY + "simulated/remove/")
    assert not Answer.objects.exists() and not Study.objects.get().simulated


def test_a_form_sent_twice_is_handled_once(study, admin_client):
    form = form_of(admin_client.get(STUDY + "manage/")) | {"action": "copy", "slug": "again"}
    for _ in range(2):
        assert admin_client.post(STUDY + "manage/", form).url == "/admin/studies/again/design/"
    for action, state in [("close", "closed"), ("open", "open"), ("close", "closed")]:
        admin_client.post(STUDY + "change/", form | {"action": action})
        assert Study.objects.get(slug="small").state == state


@pytest.mark.parametrize("public", ["", "https://study.example.org"])
def test_a_link_that_no_one_else_can_open_says_so(study, admin_client, settings, public):
    settings.PUBLIC_URL = public
    for path in ("/admin/", STUDY, STUDY + "share/"):
        page = text_of(admin_client.get(path, headers={"host": "127.0.0.1:8000"}))
        assert ("Only this computer" in page) == (not public)
        assert f"{public or 'http://127.0.0.1:8000'}/s/small/" in page


def test_an_old_manage_tab_keeps_a_limit_that_was_set_since(study, admin_client):
    old, new = (form_of(admin_client.get(STUDY + "manage/")) for _ in range(2))
    admin_client.post(STUDY + "manage/", new | {"action": "closing", "quota": 7})
    admin_client.post(STUDY + "manage/", old | {"action": "closing", "max_starts": 9})
    assert Study.objects.values_list("quota", "max_starts").get() == (7, 9)
