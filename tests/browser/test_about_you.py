"""Confidence and the last page's questions, on a phone without scripts."""

import pytest
from playwright.sync_api import expect

from tests.support import records, run

STUDY = """
title = "Sure"
ask = ["count", "confidence"]
allow_skip = true
background = [
  { name = "hand", question = "Which hand?", choices = ["Left", "Right"] },
  { name = "age", question = "How old?", choices = ["Young", "Old"] },
]
items = [{ name = "a", family = "exponential", n = 30, grid.seed = [1, 2] }]
"""


@pytest.mark.further
def test_choices_survive_errors_and_going_back(browser, server, tmp_path):
    (file := tmp_path / "sure.toml").write_text(STUDY)
    assert run(server.data, "create_study", file, "--open").returncode == 0
    phone = {"viewport": {"width": 375, "height": 667}, "java_script_enabled": False}
    with browser.new_context(**phone) as context:
        page = context.new_page()

        def press(name):
            with page.expect_navigation():
                page.get_by_role("button", name=name).press("Enter")

        page.goto(server.url + "/s/sure/")
        press("Start")
        page.locator("#q1").get_by_label("2", exact=True).check()
        page.locator("#q1").get_by_label("Fairly sure").check()
        page.locator("#q2").get_by_label("Skip this one").check()
        press("Next")
        press("Finish")
        expect(page.get_by_role("alert")).to_contain_text("Which hand?")
        page.get_by_label("Left").check()
        press("Back to page 1")
        expect(page.locator("#q1").get_by_label("Fairly sure")).to_be_checked()
        page.locator("#q1").get_by_label("Very sure").check()
        press("Next")
        expect(page.get_by_label("Left")).to_be_checked()
        page.get_by_label("Prefer not to say").last.check()
        press("Finish")
    titles = "answer", "confidence", "background_hand", "background_age"
    rows = [[row[title] for title in titles] for row in records(server.export("responses", "sure"))]
    assert rows == [["2", "4", "1", "3"], ["", "", "1", "3"]]
