import re
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.test import Client

from survey.models import Answer, Item, Respondent, Study
from survey.respondent import saving, visits
from tests.support import form_of, pictures_in

FIRST, SECOND = {"q1": "1", "q2": "2"}, {"q3": "4"}


@pytest.fixture
def started(study, client):
    client.post("/s/small/")
    return client


def stored():
    return list(Answer.objects.order_by("item__position").values_list("value", flat=True))


def checked(response):
    return dict(re.findall(r'name="(q\d+)_\w+" value="(\w+)" checked', response.text))


def test_opening_the_link_stores_nothing(study, client, django_assert_num_queries):
    client.get("/s/small/")
    with django_assert_num_queries(1):
        page = client.get("/s/small/").text
    assert "3 histograms" in page and "What is stored" in page
    for path in ("", "1/", "thanks/"):
        client.head(f"/s/small/{path}", follow=True)
    assert client.post("/s/small/1/", FIRST).url == "/s/small/"
    assert not Respondent.objects.exists()


def test_pages_are_saved_one_by_one(started):
    assert started.post("/s/small/1/", FIRST).url == "/s/small/2/"
    assert stored() == [1, 2] and not Respondent.objects.get().finished
    assert "Thank you" in started.post("/s/small/2/", SECOND, follow=True).text
    assert stored() == [1, 2, 4] and Respondent.objects.get().finished


def test_a_double_click_on_start_is_one_respondent(study):
    browser = Client(enforce_csrf_checks=True)
    form = form_of(browser.get("/s/small/"))
    for _ in range(2):
        browser.cookies.pop("respondent", None)  # the first reply has not arrived
        assert browser.post("/s/small/", form).url == "/s/small/1/"
    assert Respondent.objects.count() == 1


def test_two_browsers_are_two_respondents(started):
    Client().post("/s/small/")
    assert Respondent.objects.count() == 2


def test_going_back_shows_and_changes_the_saved_answers(started):
    started.post("/s/small/1/", FIRST)
    started.post("/s/small/1/", FIRST)
    assert checked(started.get("/s/small/1/")) == FIRST
    started.post("/s/small/1/", FIRST | {"q2": "3"})
    assert stored() == [1, 3]


def test_a_return_goes_on_where_it_stopped(started):
    started.post("/s/small/1/", FIRST)
    assert started.cookies["respondent"]["max-age"] > 30 * 86400
    assert started.get("/s/small/").url == "/s/small/2/"


@pytest.mark.parametrize("path", ["2/", "0/", "99/"])
def test_no_page_can_be_jumped(started, path):
    assert started.post(f"/s/small/{path}", SECOND).url == "/s/small/1/"
    assert started.get("/s/small/thanks/").url == "/s/small/1/"
    assert stored() == []


def test_a_finished_browser_is_thanked_and_changes_nothing(started):
    started.post("/s/small/1/", FIRST)
    started.post("/s/small/2/", SECOND)
    for path in ("", "1/", "3/"):
        assert started.post(f"/s/small/{path}", FIRST).url == "/s/small/thanks/"
    late = started.post("/s/small/1/", {"q1": 3, "q2": 2}, follow=True)
    assert "came after you had finished, and was not saved" in late.text
    assert "not saved" not in started.post("/s/small/2/", SECOND, follow=True).text
    assert stored() == [1, 2, 4] and Respondent.objects.count() == 1


@pytest.mark.parametrize("bad", ["", "0", "5", "-1", "2.0", "٢", "skip", "<b>", "\0", "9" * 5000])
def test_a_bad_answer_brings_the_page_back(started, bad):
    response = started.post("/s/small/1/", {"q1": "3", "q2": bad}, follow=True)
    assert checked(response) == {"q1": "3"}
    assert 'id="q2-problem"' in response.text and 'id="q1-problem"' not in response.text
    assert stored() == []


def test_skipping_where_it_is_allowed(make_study, client):
    make_study("allow_skip = true")
    client.post("/s/small/")
    client.post("/s/small/1/", {"q1": "2"})
    client.post("/s/small/1/", {})  # a stale second tab
    assert stored() == [2, None]
    client.post("/s/small/1/", {"q1": "skip", "q2": "1"})
    assert stored() == [None, 1]
    client.post("/s/small/2/", {"q3": "skip"})
    assert stored() == [None, 1, None]


def test_a_page_without_any_choice_is_not_skipped(make_study, client):
    make_study("allow_skip = true")
    form = form_of(client.post("/s/small/", follow=True))
    assert "needs an answer" in client.post("/s/small/1/", form, follow=True).text
    assert stored() == []


@pytest.mark.parametrize(("button", "step"), [("back", "1/"), ("withdraw", "withdraw/")])
def test_the_other_buttons_keep_choices_without_finishing(started, button, step):
    started.post("/s/small/1/", FIRST)
    assert started.post("/s/small/2/", SECOND | {"go": button}).url == f"/s/small/{step}"
    started.post("/s/small/1/", FIRST | {"q2": "3", "go": "withdraw"})
    assert stored() == [1, 3] and not Respondent.objects.get().finished
    assert checked(started.get("/s/small/2/")) == SECOND


def test_a_page_is_saved_whole_or_not_at_all(started, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(saving, "_exclusion", Mock(side_effect=OperationalError))  # the last step
        response = started.post("/s/small/1/", FIRST | {"PROLIFIC_PID": "marked"})
    assert response.status_code == 503 and "not saved" in response.text
    assert stored() == [] and Respondent.objects.get().pages_saved == 0
    assert "marked" not in response.text
    assert started.post("/s/small/1/", form_of(response)).url == "/s/small/2/"
    assert stored() == [1, 2]


@pytest.mark.parametrize("state", ["draft", "closed"])
def test_only_those_under_way_can_answer_a_study_that_is_not_open(started, state):
    Study.objects.update(state=state)
    assert Client().post("/s/small/").status_code == 403
    started.post("/s/small/1/", FIRST)
    assert stored() == [1, 2] and Respondent.objects.count() == 1


def test_nothing_sent_gives_away_a_recipe(started):
    response = started.get("/s/small/1/")
    pictures = pictures_in(response.text)
    assert pictures == list(Item.objects.values_list("picture", flat=True)[:2])
    for each in (response.text, *pictures):
        assert not re.search(r"\b(flat|pair|uniform|blobs|std|seed|ncdc|script)\b", each, re.I)


def test_a_form_without_its_cookie_is_told_why(study):
    response = Client(enforce_csrf_checks=True).post("/s/small/")
    assert response.status_code == 403 and "Allow cookies" in response.text


def test_a_page_outlives_its_token_but_needs_its_run(started):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies = started.cookies
    form = form_of(started.get("/s/small/1/")) | FIRST | {"csrfmiddlewaretoken": "x" * 64}
    assert browser.post("/s/small/1/", FIRST).status_code == 403
    for forged in ("", "0" * 12):
        browser.post("/s/small/1/", form | {"run": forged})
    assert stored() == []
    browser.post("/s/small/1/", form)
    assert stored() == [1, 2]


def test_other_expired_forms_come_back_undone(study):
    browser, expired = Client(enforce_csrf_checks=True), {"csrfmiddlewaretoken": "x" * 64}
    browser.get("/s/small/")
    again = browser.post("/s/small/", expired)
    assert "had expired" in again.text and not Respondent.objects.exists()
    browser.post("/s/small/", form_of(again))
    form = form_of(browser.get("/s/small/withdraw/"))
    again = browser.post("/s/small/withdraw/", form | expired, follow=True)
    assert "had expired" in again.text and "no-store" in again["Cache-Control"]
    assert Respondent.objects.exists()
    browser.post("/s/small/withdraw/", form_of(again))
    assert not Respondent.objects.exists()


def test_a_page_costs_a_fixed_few_queries(started, django_assert_max_num_queries):
    started.get("/s/small/1/")
    with django_assert_max_num_queries(1):
        started.get("/s/small/1/")
    started.post("/s/small/1/", FIRST)
    started.get("/s/small/2/")
    with django_assert_max_num_queries(5):  # two are the transaction's
        started.post("/s/small/2/", SECOND)


def test_every_save_is_counted(started):
    for saves, (page, form) in enumerate([(1, FIRST), (1, FIRST), (2, SECOND)], 1):
        started.post(f"/s/small/{page}/", form)
        assert Respondent.objects.get().saves == saves


def test_a_stored_picture_stays_inside_its_attribute(started):
    svg = """<svg a="#é%41" b='&amp;'>"><script>\n</script></svg>"""
    Item.objects.update(picture=svg)
    page = started.get("/s/small/1/").text
    assert pictures_in(page) == [svg] * 2 and "<script" not in page


def test_a_cookie_counts_only_in_its_own_study(started, make_study):
    make_study(slug="other")
    assert started.post("/s/other/1/", FIRST).url == "/s/other/" and stored() == []


def test_error_pages_know_a_study_that_this_process_never_served(make_study, client, monkeypatch):
    make_study('language = "de"\nwords.not_saved = "Nicht gespeichert"\n')
    visits.see_open_studies()
    monkeypatch.setattr(visits, "find", Mock(side_effect=OperationalError))
    assert "Nicht gespeichert" in client.post("/s/small/1/", FIRST).text
