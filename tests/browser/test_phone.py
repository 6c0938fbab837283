from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import SMALL
from tests.support import log_in, records, run

LABELS = ["1 (or none)", "2", "3", "4 or more"]


@pytest.fixture(scope="module")
def spare_link(server):
    """A second study, so that `published` holds one known respondent."""
    assert run(server.data, "create_study", "published", "--slug=spare", "--open").returncode == 0
    return server.url + "/s/spare/"


def phone(browser, scripts=False):
    size = {"width": 375, "height": 667}
    return browser.new_context(
        viewport=size, has_touch=True, java_script_enabled=scripts
    ).new_page()


def answer_page(page, label="2"):
    for group in page.get_by_role("group").all():
        group.get_by_label(label, exact=True).check()


def test_a_respondent_answers_and_a_researcher_downloads(browser, server):
    page = phone(browser)
    page.goto(server.announced["Questionnaire"])
    page.get_by_role("button", name="Start").tap()
    given = [(position * position // 3) % 4 + 1 for position in range(20)]
    for number in range(5):
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Page {number + 1} of 5")
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 4
        for group, answer in zip(
            page.get_by_role("group").all(), given[4 * number :], strict=False
        ):
            label = group.locator("label").nth(answer - 1)
            expect(label).to_have_text(LABELS[answer - 1])
            assert min(label.bounding_box()["width"], label.bounding_box()["height"]) >= 44
            label.tap()
        page.get_by_role("button").first.tap()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()

    desk = browser.new_page()
    log_in(desk, server)
    desk.locator('a[href="/admin/studies/published/"]', has_text="See results").click()
    expect(desk.locator(".counts dd")).to_have_text(["1", "1", "20"])
    with desk.expect_download() as download:
        desk.get_by_role("link", name="Agreement as CSV").click()
    assert records(Path(download.value.path()).read_text())[0]["respondents"] == "1"
    with desk.expect_download() as download:
        desk.get_by_role("link", name="ratings.csv").click()
    [row] = records(Path(download.value.path()).read_text())
    assert list(map(int, list(row.values())[1:])) == given


def test_keyboard_back_and_reload(browser, spare_link):
    page = phone(browser)
    page.goto(spare_link)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/1/")
    for key in ["Tab", "ArrowRight"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    page.wait_for_url("**/2/")
    for key in ["Tab", "Space"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    page.wait_for_url("**/3/")
    page.go_back()
    expect(page.locator('input[value="1"]:checked')).to_have_count(4)
    page.go_back()
    page.reload()
    expect(page.locator('input[value="2"]:checked')).to_have_count(4)


def test_axe_finds_nothing_on_a_respondents_pages(browser, server, spare_link):
    page = phone(browser, scripts=True)  # axe is a script

    def check(heading):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        page.wait_for_load_state()
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()

    page.goto(spare_link)
    check("What is stored")
    page.get_by_role("button").click()
    check("Page 1")
    page.get_by_role("button").first.click()
    check("not saved yet")
    for heading in ("Page 2", "Page 3", "Page 4", "Page 5", "Thank you"):
        answer_page(page)
        page.get_by_role("button").first.click()
        check(heading)
    for path, heading in [("/s/published-simulated/", "not open"), ("/s/no/", "not found")]:
        page.goto(server.url + path)
        check(heading)


def test_the_first_page_is_light_and_asks_no_other_host(browser, server, spare_link):
    page = phone(browser)
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(spare_link)
    page.get_by_role("button").click()
    page.wait_for_url("**/1/", wait_until="networkidle")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 4
    assert all(request.url.startswith(server.url) for request in requests)
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    assert 4000 < total <= 20_000, "the welcome page is counted too"


BROKEN_WORDS = """[...document.querySelectorAll("label")].flatMap(({lastChild: text}) =>
  [...text.data.matchAll(/\\S+/g)].filter(word => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


@pytest.mark.further
def test_no_label_breaks_within_a_word(browser, server, spare_link, tmp_path):
    options = 'options = ["eine Häufung", "zwei Häufungen", "drei Häufungen", "vier oder mehr"]'
    (source := tmp_path / "german.toml").write_text(options + SMALL, encoding="utf-8")
    assert run(server.data, "create_study", source, "--open").returncode == 0
    page = phone(browser)
    for link in (spare_link, server.url + "/s/german/"):
        page.goto(link)
        page.get_by_role("button").click()
        page.wait_for_url("**/1/")
        for width, size in [(375, "100%"), (375, "200%"), (320, "100%"), (1280, "100%")]:
            page.set_viewport_size({"width": width, "height": 667})
            page.evaluate(f"document.documentElement.style.fontSize = '{size}'")
            assert page.evaluate(BROKEN_WORDS) == [], (link, width, size)
