"""From a draft through Plan and Preregister to Curves. PICTURES=FOLDER keeps the pictures."""

import hashlib
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_builder import press
from tests.support import log_in, serving

DRAFT = """
title = "Apart"
methods = ["sc", "ncdc", "sc_plus"]
[[items]]
name = "apart"
family = "pair"
n = 200
replicates = 2
grid = { separation = [1, 2, 3, 4, 5, 6] }
"""


@pytest.mark.further
def test_from_a_draft_through_plan_and_preregister_to_curves(browser, tmp_path):
    page = browser.new_page()
    page.set_default_timeout(120_000)

    def look(name):
        for width in (375, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            if folder := os.environ.get("PICTURES"):
                page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)

    with serving(tmp_path / "data") as server:
        log_in(page, server)
        press(page, "New study", "link")
        (file := tmp_path / "apart.toml").write_text(DRAFT)
        page.locator("[type=file]").set_input_files(file)
        press(page, "Create draft")

        press(page, "Plan", "link")
        page.get_by_text("Try sizes of your own").click()
        for label, size in [("Items", 24), ("Respondents", 20), ("Items for each respondent", 24)]:
            page.get_by_label(label, exact=True).fill(str(size))
        press(page, "Find the cheapest design")
        page.get_by_text("This plan rests on simulated respondents").wait_for()
        look("plan")
        press(page, "Apply to the draft…", "link")
        page.get_by_role("button", name="Apply").click()

        press(page, "Plan", "link")
        press(page, "Preregister", "link")
        expect(page.get_by_label("Sample size")).to_have_value("20")
        page.get_by_label("Compare").select_option("SC+")
        page.get_by_label("With").select_option("SC")
        look("preregister")
        press(page, "Preview the document")
        expect(page.get_by_text("The study has 24 histograms to analyse")).to_be_visible()
        look("preview")
        press(page, "Confirm and preregister")
        with page.expect_download() as download:
            press(page, "Download", "link")
        digest = hashlib.sha256(download.value.path().read_bytes()).hexdigest()

        press(page, "Results", "link")
        press(page, "add simulated respondents", "link")
        page.get_by_role("spinbutton").first.fill("20")
        press(page, "Add simulated respondents")
        page.locator("#primary").wait_for()
        expect(page.locator(".lead").first).to_contain_text("Preregistered, with departures")
        expect(page.locator("#preregistration")).to_contain_text(digest)
        expect(page.locator("#preregistration li")).to_have_text(["The respondents are simulated."])
        look("findings")

        press(page, "Curves", "link")
        page.get_by_text("see more than one at separation =").wait_for()
        expect(page.get_by_text("This page is exploratory")).to_be_visible()
        look("curves")
