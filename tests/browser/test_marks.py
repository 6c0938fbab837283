"""Marking splits by touch, by keyboard and without scripts. PICTURES=FOLDER keeps the picture."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.phones import Firefox, firefox, wait_until
from tests.support import run, serving

pytestmark = pytest.mark.further

CHARTS = ["histogram", "density", "strip", "dots"]
ITEMS = f"""
[[items]]
name = "trio"
family = "blobs"
n = 900
centers = [100, 106, 114]
std = 1.1
grid.chart = {CHARTS}

[[items]]
name = "wide labels"
family = "uniform"
n = 100_000
blocks = [[0, 1]]
bins = 1
axes = "y"
"""
STUDIES = {"alone": 'ask = ["splits"]', "both": 'ask = ["splits", "count"]\nlanguage = "he"'}
# The second tap of a double tap finds new controls out of reach for a moment.
PAUSE = "document.getAnimations().forEach(each => each.finish())"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("marks") / "data"
    for slug, settings in STUDIES.items():
        file = data.with_name(f"{slug}.toml")
        file.write_text(f'title = "t"\nitems_per_page = 5\n{settings}\n{ITEMS}')
        assert run(data, "create_study", file, "--open").returncode == 0
    with serving(data) as server:
        yield server


@pytest.fixture
def query(server):
    with closing(sqlite3.connect(server.data / "modesurvey.sqlite3", isolation_level=None)) as base:
        base.execute("DELETE FROM survey_answer")
        yield lambda sql: [list(map(json.loads, row)) for row in base.execute(sql)]


@pytest.fixture
def axes(query):
    return [axis for [axis] in query("SELECT axis FROM survey_item ORDER BY id LIMIT 5")]


@pytest.fixture
def stored(query):
    """Gives each item's marks as shares of its axis."""
    sql = "SELECT marks, axis FROM survey_answer JOIN survey_item i ON item_id = i.id ORDER BY i.id"
    return lambda: [
        [(mark - axis["low"]) / (axis["high"] - axis["low"]) for mark in marks]
        for marks, axis in query(sql)
    ]


def near(*shares):
    return pytest.approx(list(shares), abs=0.01)


class Card:
    """An item, and a finger. Places are shares of the axis, as the picture draws it."""

    def __init__(self, page, number, axis):
        self.page, self.axis, self.all = page, axis, page.locator(f"#q{number}")
        self.picture, self.sliders = self.all.get_by_role("img"), self.all.get_by_role("slider")
        self.touches = page.context.new_cdp_session(page)

    @property
    def places(self):
        return [float(each.input_value()) / 100 for each in self.sliders.all()]

    def point(self, share, on=None):
        self.all.evaluate(f"card => {{ card.scrollIntoView(); {PAUSE} }}")
        picture, row = self.picture.bounding_box(), (on or self.picture).bounding_box()
        across = self.axis["left"] + share * (self.axis["right"] - self.axis["left"])
        return picture["x"] + across * picture["width"], row["y"] + row["height"] / 2

    def tap(self, share):
        self.page.touchscreen.tap(*self.point(share))

    def drag(self, start, end, on=None, up=0):
        (x, y), (last, _) = self.point(start, on), self.point(end, on)
        for step in range(7):
            point = {"x": x + (last - x) * step / 6, "y": y - up * step / 6}
            self.touch("touchMove" if step else "touchStart", point)
        self.page.wait_for_timeout(120 if up else 0)  # or the page would go on gliding
        self.touch("touchEnd")

    def touch(self, kind, *points):
        self.touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def press(self, name):
        self.page.evaluate(PAUSE)
        self.all.get_by_role("checkbox", name=name).tap()


@pytest.fixture
def start(browser, server, axes):
    contexts = []

    def begin(slug="alone", scripts=True, width=375, **options):
        screen = {"viewport": {"width": width, "height": 667}, "has_touch": True, "is_mobile": True}
        contexts.append(browser.new_context(java_script_enabled=scripts, **screen, **options))
        page = contexts[-1].new_page()
        page.goto(f"{server.url}/s/{slug}/")
        page.get_by_role("button").click()
        page.wait_for_url("**/1/")
        return page, [Card(page, number, axis) for number, axis in enumerate(axes, 1)]

    yield begin
    for context in contexts:
        context.close()


def finish(page, then="**/thanks/"):
    page.get_by_role("button", name="Finish").click()
    page.wait_for_url(then)


def assert_accessible(page):
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()


def test_a_tap_adds_a_mark_and_a_drag_moves_it(start, stored):
    page, cards = start()
    for card in cards:
        for share in (0.913, 0.287, 0.287, 0.55):  # one of them is a double tap
            card.tap(share)
        card.drag(0.57, 0.662)  # it keeps its distance from the finger
        card.drag(0.287, 0.2, card.sliders.nth(1))
        card.press("Remove mark 1")
    finish(page)
    assert stored() == [near(0.2, 0.642)] * 5


def test_a_double_tap_removes_one_mark(start):
    page, [card, *_] = start()
    card.tap(0.3)
    card.tap(0.6)
    button = card.all.get_by_role("checkbox").first.bounding_box()
    card.press("Remove mark 1")
    page.evaluate(
        "document.getAnimations().forEach(each => (each.currentTime = 200, each.pause()))"
    )
    page.touchscreen.tap(button["x"] + 15, button["y"] + 22)
    assert card.places == near(0.6)


def test_a_scroll_neither_adds_a_mark_nor_moves_one(start):
    _, [card, *_] = start()
    card.tap(0.5)
    for share, on in [(0.2, None), (0.5, None), (0.2, card.sliders)]:
        card.drag(share, share + 0.03, on, up=120)
        assert card.all.bounding_box()["y"] < -50
        assert card.places == near(0.5), (share, on)


@pytest.mark.parametrize("scripts", [True, False])
def test_by_keyboard(start, stored, scripts):
    page, _ = start(scripts=scripts)
    one_mark = ["Tab", "Space", "Tab", *["PageUp"] * 4, "ArrowLeft", "ArrowLeft", "Tab"]
    for key in [*one_mark * 4, "Tab", "Tab", "Space", "Enter"]:
        page.keyboard.press(key)
    page.wait_for_url("**/thanks/")
    assert stored() == [near(0.39)] * 4 + [[]]


def test_without_scripts_a_mark_is_dragged_into_place(start, stored):
    page, cards = start(scripts=False)
    for card in cards:
        card.press("Add a mark")
        card.drag(0, 0.337, card.sliders)
    cards[0].press("Add a mark")
    finish(page, "**/?missing=1")
    expect(cards[0].all).to_contain_text("Drag each mark to a place of its own")
    assert stored() == []
    cards[0].drag(0, 0.96, cards[0].sliders.last)
    cards[1].press("Remove mark 1")
    cards[1].all.get_by_label("only one group").tap()
    finish(page)
    assert stored() == [near(0.337, 0.96), [], *[near(0.337)] * 3]


def test_in_firefox_without_scripts(server, axes, stored):
    with firefox(server.data.parent) as driver:
        phone = Firefox(driver)
        phone.go(f"{server.url}/s/alone/")
        phone.press("Start")
        for number, axis in enumerate(axes, 1):
            phone.pause()
            phone.click(f"//*[@id='q{number}']//input[@type='checkbox']")
            phone.value(f"document.getElementById('q{number}').scrollIntoView()")
            phone.pause()
            picture, slider = (
                phone.value(f"document.querySelector('#q{number} {part}').getBoundingClientRect()")
                for part in ("img", "[type=range]")
            )
            ends = axis["left"], axis["left"] + 0.81 * (axis["right"] - axis["left"])
            first, last = (round(picture["x"] + each * picture["width"]) for each in ends)
            mouse, y = driver.actions.sequence("pointer", "mouse"), round(slider["y"] + 22)
            mouse.pointer_move(first, y).pointer_down().pointer_move(last, y).pointer_up().perform()
        phone.press("Finish")
    wait_until(stored)
    assert stored() == [near(0.81)] * 5


def test_the_count_follows_the_marks_until_it_is_chosen_by_hand(start):
    page, [card, other, *_] = start("both", width=320)
    count = card.all.get_by_role("radio", checked=True)
    for share, expected in [(0.1, "2"), (0.3, "3"), (0.5, "4"), (0.7, "4")]:
        card.tap(share)
        expect(count).to_have_value(expected)
    assert card.places == near(0.1, 0.3, 0.5, 0.7), "the picture is not mirrored"
    card.all.get_by_label("2", exact=True).tap()
    card.press("Remove mark 1")
    card.press("Remove mark 1")
    expect(count).to_have_value("2")
    other.all.get_by_label("only one group").tap()
    expect(other.all.get_by_label("1 (or none)")).to_be_checked()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert_accessible(page)


def test_axe_finds_nothing_and_places_are_spoken_as_the_axis_shows_them(start):
    page, [card, *_, hidden] = start(device_scale_factor=2)
    card.tap(0.345)
    card.tap(0.655)
    if folder := os.environ.get("PICTURES"):
        card.all.screenshot(path=f"{folder}/marks.png")
    value = card.axis["low"] + card.places[0] * (card.axis["high"] - card.axis["low"])
    expect(card.sliders.first).to_have_attribute("aria-valuetext", f"{round(value, 1):g}")
    for step in range(12):
        hidden.tap(0.05 + 0.08 * step)
    expect(hidden.sliders.first).to_have_attribute("aria-valuetext", "5%")
    expect(hidden.all.get_by_text("up to 11 marks")).to_be_visible()
    finish(page, "**/?missing=*")
    assert len(hidden.places) == 11
    assert_accessible(page)
