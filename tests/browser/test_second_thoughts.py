"""Respondents who go back, reload, tap twice and share a device."""

import json
import sqlite3
import time
from contextlib import ExitStack, closing

import pytest

from tests.browser.phones import Chromium, Firefox, caddy, firefox, free_port, wait_until
from tests.support import run, serving

ITEMS = 'items = [{ name = "i", family = "exponential", n = 9, grid.seed = [0, 1, 2] }]'
STUDIES = {
    "shared": "shared_device = true\nallow_skip = true",
    "own": 'record_seconds = true\nmin_seconds_per_item = 0.5\nconsent = "It is voluntary."',
}


@pytest.fixture(scope="module")
def data(browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("thoughts") / "data"
    for slug, settings in STUDIES.items():
        (file := data.with_name(f"{slug}.toml")).write_text(
            f'title = "t"\nitems_per_page = 1\n{settings}\n{ITEMS}'
        )
        assert run(data, "create_study", file, "--open").returncode == 0
    return data


FURTHER = [pytest.param(name, marks=pytest.mark.further) for name in ("Firefox", "over HTTPS")]


@pytest.fixture(scope="module", params=["Chromium", *FURTHER])
def setting(request, data):
    """Gives the server's address, and Firefox if that is the browser."""
    with ExitStack() as running:
        url, env = f"http://127.0.0.1:{(port := free_port())}", {}
        if "HTTPS" in request.param:
            url = env["MODESURVEY_URL"] = f"https://localhost:{free_port()}"
            running.enter_context(caddy(data.parent, url, port))
        running.enter_context(serving(data, "--port", port, env=env))
        yield url, request.param == "Firefox" and running.enter_context(firefox(data.parent))


@pytest.fixture
def query(data):
    with closing(sqlite3.connect(data / "modesurvey.sqlite3", isolation_level=None)) as database:
        database.executescript("DELETE FROM survey_answer; DELETE FROM survey_respondent")
        yield lambda sql: database.execute(sql).fetchall()


@pytest.fixture
def stored(query):
    sql = "SELECT value FROM survey_answer WHERE respondent_id = {} ORDER BY item_id"
    return lambda: [
        [value for [value] in query(sql.format(who))]
        for [who] in query("SELECT id FROM survey_respondent ORDER BY id")
    ]


@pytest.fixture
def start(browser, setting, query):
    """Starts a study in a browser with no history, or again in the given one."""
    url, driver = setting
    size = {"width": 375, "height": 667}
    context = browser.new_context(
        viewport=size, java_script_enabled=False, ignore_https_errors=True
    )

    def started(slug, phone=None):
        if not phone:
            if driver:
                driver.switch_to_window(driver.open(type="tab", focus=True)["handle"])
            phone = Firefox(driver) if driver else Chromium(context)
            phone.go(url)
        phone.go(f"{url}/s/{slug}/")
        if "voluntary" in phone.text:
            phone.choose("yes")
        phone.press("Start")
        return phone

    yield started
    context.close()


def open_withdrawal(phone):
    phone.go(phone.value("new URL('../withdraw/', location).href"))


def withdraw(phone):
    open_withdrawal(phone)
    return phone.press("Delete my answers")


@pytest.mark.parametrize("slug", STUDIES)
def test_back_shows_nothing_of_the_person_before(start, stored, slug):
    phone = start(slug)
    if slug == "own":
        phone.press("Next")  # with nothing chosen
    phone.answer(4, 4, 4)
    code = phone.code
    phone.press("Start as a new") if slug == "shared" else withdraw(phone)
    start(slug, phone).answer(1)
    for _ in range(15):
        phone.back()
        if not phone.value("location.pathname.startsWith('/s/')"):
            phone.forward()
            break
        assert "4" not in phone.chosen and code not in phone.value("document.body.innerHTML")
    else:
        pytest.fail("Back never leaves the study")
    assert "Page 2 of 3" in phone.text and phone.chosen == []
    phone.press("Next")
    assert stored() == [[4, 4, 4]] * (slug == "shared") + [[1]]


@pytest.mark.parametrize("slug", STUDIES)
def test_the_next_person_has_a_code_of_their_own(start, stored, slug):
    phone = start(slug)
    phone.answer(4, 4, 4)
    code = phone.code
    withdraw(phone)
    start(slug, phone).answer(1, 2, 3)
    assert phone.code != code
    open_withdrawal(phone)
    phone.value(f"document.getElementById('code').value = '{code}'")
    phone.press("Delete my answers")
    assert "No answers have this code" in phone.text and stored() == [[1, 2, 3]]


def test_all_time_spent_counts(start, query):
    phone, began = start("own"), time.monotonic()
    time.sleep(0.8)
    phone.reload()
    phone.answer(1)
    time.sleep(0.8)
    phone.press("Back to page 1")
    phone.answer(2, 2, 2)
    spent = time.monotonic() - began
    [(seconds, excluded)] = query("SELECT seconds, excluded FROM survey_respondent")
    assert min(json.loads(seconds)[:2]) >= 0.8 and excluded == ""
    assert spent - 0.6 < sum(json.loads(seconds)) < spent + 1


def test_going_back_keeps_choices_and_corrections(start, stored):
    phone = start("own")
    phone.answer(1, 1)
    phone.choose(3)
    phone.press("Back to page 2")
    phone.choose(2)
    phone.press("Back to page 1")
    assert stored() == [[1, 2]]
    for expected in "123":
        phone.reload()
        assert phone.chosen == [expected]
        phone.press("Withdraw")
        phone.back()
        phone.press("Finish" if expected == "3" else "Next")
    phone.back()
    assert "Thank you" in phone.text and stored() == [[1, 2, 3]]


def test_a_second_tap_neither_skips_nor_fails(start, stored):
    phone = start("shared")
    phone.choose(2)
    phone.tap_at(*phone.press("Next"))
    wait_until(lambda: stored() != [[2]] or "needs an answer" in phone.text)
    assert stored() == [[2]]
    phone.answer("skip", 3)
    phone.press("Withdraw")
    # The first tap reaches the server, and its page never reaches the browser.
    phone.value("document.forms[0].target = 'unseen'")
    phone.pause()
    phone.click("//button")
    wait_until(lambda: stored() == [])
    phone.value("document.forms[0].target = ''")
    phone.press("Delete my answers")
    assert "Your answers are deleted" in phone.text
    phone.reload()
    phone.press("Back to the study")
    assert "What is stored" in phone.text


def test_a_tap_on_a_page_that_has_just_come_ends_nothing(start, stored):
    phone = start("shared")
    phone.answer(1, 2, 3)
    for final, then in [("Start as a new person", "Withdraw"), ("Delete my", "Back to the study")]:
        phone.reload()
        # However slow this machine is, the page is half a second old.
        phone.value("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 500 })")
        phone.tap_at(*phone.place_of(final))
        phone.press(then)
    assert "Thank you" in phone.text and stored() == [[1, 2, 3]]


def test_a_new_person_does_not_end_a_run_by_one_tap(start, stored):
    phone = start("shared")
    phone.answer(2)
    phone.choose(3)
    phone.tap_at(*phone.press("Start as a new person"))
    assert "You have not finished" in phone.text and len(phone.code) == 19
    phone.press("Back to page 2")
    assert phone.chosen == ["3"]
    phone.press("Start as a new person")
    phone.press("Start as a new person")
    assert "What is stored" in phone.text and stored() == [[2]]
