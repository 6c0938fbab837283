"""Withdrawal codes, and one person after another in the same browser."""

import re

import pytest
from django.test import Client

from survey.models import Answer, Respondent, Study
from tests.support import code_on, form_of, take_part, text_of

WITHDRAW, NEXT = "/s/small/withdraw/", "/s/small/next/"


def strict_run(browser, **options):
    return take_part(browser, **options, **form_of(browser.get("/s/small/")))


def test_a_code_withdraws_its_own_answers_from_any_device(study, make_study, client, admin_client):
    make_study(slug="other")
    code = code_on(take_part(client, choose=lambda _: 4))
    take_part(Client())
    assert code.replace("-", "").lower() not in str(list(Respondent.objects.values())).lower()
    admin_client.post("/admin/studies/small/change/", {"action": "close"})
    for slug, wrong in [("small", ""), ("small", code[:-1]), ("other", code)]:
        refused = Client().post(f"/s/{slug}/withdraw/", {"code": wrong}, follow=True)
        assert refused.redirect_chain, "or else Back could send it again, for the next person"
        assert "No answers have" in refused.text and code[:-1] not in refused.text
    typed = " " + code.lower().replace("-", " ").replace("0", "o")
    assert "are deleted" in Client().post(WITHDRAW, {"code": typed}, follow=True).text
    assert list(Answer.objects.values_list("value", flat=True)) == [2, 2, 2]
    assert "started 1 finished 1 withdrew 1" in text_of(admin_client.get("/admin/studies/small/"))


@pytest.mark.parametrize(
    "digits", ["٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "०१२३४५६७८९", "０１２３４５６７８９"]
)
def test_a_code_may_be_typed_in_other_digits(study, client, digits):
    code = code_on(take_part(client)).translate(str.maketrans("0123456789", digits))
    Client().post(WITHDRAW, {"code": f"\u200f{code}\u200e"})
    assert not Respondent.objects.exists()


def test_someone_under_way_can_withdraw_or_go_on(study, client):
    take_part(client, pages=1)
    page = client.get(WITHDRAW)
    assert 'href="/s/small/2/">Back to page 2' in page.text
    done = client.post(WITHDRAW, form_of(page), follow=True)
    assert 'href="/s/small/">Back to the study' in done.text
    assert not Respondent.objects.exists() and not Answer.objects.exists()


def test_a_second_tap_is_told_from_a_code_that_is_gone(study, client):
    code, elsewhere = code_on(take_part(client)), Client()
    form = form_of(elsewhere.get(WITHDRAW)) | {"code": code}
    for _ in range(2):
        assert "are deleted" in elsewhere.post(WITHDRAW, form, follow=True).text
    assert Study.objects.get().withdrawals == 1
    form = form_of(elsewhere.get(WITHDRAW)) | {"code": code}
    assert "No answers have" in elsewhere.post(WITHDRAW, form, follow=True).text


def test_a_browsers_next_respondent_has_another_code(study):
    browser = Client(enforce_csrf_checks=True)
    first = code_on(strict_run(browser))
    Client().post(WITHDRAW, {"code": first})
    assert code_on(strict_run(browser)) != first
    Client().post(WITHDRAW, {"code": first})
    assert Answer.objects.count() == 3


@pytest.mark.parametrize(("setting", "people"), [("true", 2), ("false", 1)])
def test_the_next_person_on_a_shared_device(make_study, setting, people):
    make_study(f"shared_device = {setting}")
    browser, codes = Client(enforce_csrf_checks=True), set()
    for _ in range(2):
        codes.add(code_on(last := strict_run(browser)))
        form = form_of(last) or form_of(browser.get(WITHDRAW))
        for _ in range(2):
            assert browser.post(NEXT, form, follow=True).status_code == 200
    assert len(codes) == Respondent.objects.filter(finished=True).count() == people


def test_an_unfinished_run_ends_only_beside_its_code(make_study, client):
    make_study("shared_device = true")
    take_part(client, pages=1)
    asked = client.post(NEXT)
    assert "not finished" in asked.text and client.get("/s/small/").url == "/s/small/2/"
    assert "What is stored" in client.post(NEXT, form_of(asked), follow=True).text
    Client().post(WITHDRAW, {"code": code_on(asked)})
    assert not Answer.objects.exists()


def test_an_earlier_persons_open_tabs_change_nothing(make_study):
    make_study("shared_device = true\nallow_skip = true")
    browser = Client(enforce_csrf_checks=True)
    page = strict_run(browser, pages=0)
    theirs = form_of(page) | dict.fromkeys(re.findall(r'name="(q\w+)"', page.text), 4)
    browser.post(NEXT, leaving := form_of(browser.get(NEXT)))
    strict_run(browser, pages=0)
    for path, form in [("/s/small/1/", theirs), (NEXT, leaving)]:
        shown = browser.post(path, form, follow=True).text
        assert "Page 1" in shown and "checked" not in shown
    assert not Answer.objects.exists() and Respondent.objects.count() == 2
