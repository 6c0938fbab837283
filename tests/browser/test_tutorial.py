"""docs/tutorial.md, step by step. With PICTURES=docs/pictures it renews the tutorial's pictures."""

import os
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_builder import answer_all, press
from tests.support import log_in, serving

ITEM = {
    "Name": "pair",
    "Centers": "0, 4",
    "Std": "0.4, 0.8, 1.2, 1.6",
    "n": "100, 1000",
    "Seed": "1, 2",
}


@pytest.mark.further
def test_the_tutorial(browser, tmp_path):
    pictures = Path(os.environ.get("PICTURES", tmp_path))
    page = browser.new_page(viewport={"width": 1100, "height": 760})
    page.set_default_timeout(120_000)
    with serving(tmp_path / "data") as server:
        log_in(page, server)
        press(page, "New study", "link")
        page.get_by_label("Title").fill("Spread")
        press(page, "Create draft")
        page.get_by_role("link", name="blobs Equal normal").click()
        for label, text in ITEM.items():
            page.get_by_label(label, exact=True).fill(text)
        press(page, "Show chart")
        expect(page.get_by_role("heading", name="A grid of 16 items")).to_be_visible()
        page.screenshot(path=pictures / "grid.png")
        press(page, "Save")
        press(page, "Settings", "link")
        page.get_by_label("Order").select_option("random")
        press(page, "Save")

        press(page, "Results", "link")
        press(page, "add simulated respondents", "link")
        press(page, "Add simulated respondents")
        page.get_by_text("The 95% intervals are over samples and respondents").wait_for()
        page.reload()
        page.screenshot(path=pictures / "findings.png")
        page.get_by_role("link", name="Remove simulated").click()
        press(page, "Remove them")

        press(page, "Open study")
        phone = browser.new_page(viewport={"width": 375, "height": 560})
        phone.goto(server.url + "/s/spread/")
        press(phone, "Start")
        phone.get_by_label("2", exact=True).first.check()
        phone.screenshot(path=pictures / "phone.png")
        phone.context.clear_cookies()
        phone.goto(server.url + "/s/spread/")
        answer_all(phone, "2")

        press(page, "Close study")
        press(page, "Replication package", "link")
        with page.expect_download() as download:
            press(page, "Download", "link")
    assert {"report.html", "recompute.py"} < set(zipfile.ZipFile(download.value.path()).namelist())
