from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import EVERYTHING, log_in, records, run

RESULTS = [
    f"studies/published-simulated/{path}"
    for path in (
        "",
        "items/7/",
        "methods/",
        "results/items/",
        "results/subgroups/",
        "results/quality/",
        "results/curves/",
    )
]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def answer_all(page, label):
    press(page, "Start")
    while not page.get_by_role("heading", name="Thank you").count():
        heading = page.get_by_role("heading", level=1).inner_text()
        for group in page.get_by_role("group").all():
            group.get_by_label(label, exact=True).check()
        page.get_by_role("button").first.click()
        expect(page.get_by_role("heading", level=1)).not_to_have_text(heading)


@pytest.mark.further
def test_a_researcher_runs_a_grid_study_without_leaving_the_admin(browser, server, tmp_path):
    page = browser.new_page()
    log_in(page, server)
    press(page, "New study", "link")
    page.get_by_label("Title").fill("Spread")
    press(page, "Create draft")
    page.get_by_role("link", name="blobs Equal normal").click()
    for label, text in [
        ("Name", "pair"),
        ("Std", "0.2, 0.5, 1, 2"),
        ("n", "100, 1000"),
        ("Seed", "1, 2"),
    ]:
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Show chart")
    expect(page.get_by_role("heading", name="A grid of 16 items")).to_be_visible()
    expect(page.get_by_alt_text("Histogram of pair")).to_have_count(12)
    press(page, "Save")
    expect(page.locator(".entry img")).to_have_count(16, timeout=60_000)

    press(page, "Settings", "link")
    page.get_by_label("Order").select_option("random")
    page.get_by_label("Items per respondent").fill("8")
    press(page, "Save")
    press(page, "Preview", "link")
    answer_all(page, "3")
    press(page, "Leave preview", "link")
    press(page, "Open study")
    expect(page.locator(".counts dd")).to_have_text(["0", "0", "16"])

    link = page.locator(".overview a").first.inner_text()
    for _ in range(2):
        respondent = browser.new_context(java_script_enabled=False).new_page()
        respondent.goto(link)
        answer_all(respondent, "2")
    press(page, "Close study")
    expect(page.locator(".badge")).to_have_text("Closed")
    with page.expect_download() as download:
        press(page, "items.csv", "link")
    items = records(Path(download.value.path()).read_text())
    assert [(row["votes_2"], row["votes_3"]) for row in items] == [("1", "0")] * 16

    (table := tmp_path / "form.csv").write_text("Time" + ",How many?" * 16 + "\nt" + ",1" * 16)
    press(page, "Import", "link")
    page.get_by_label("File").set_input_files(table)
    press(page, "Check the file")
    page.get_by_label("All items in order").select_option("#2")
    press(page, "Check again")
    press(page, "Import 1 respondent")
    expect(page.locator(".counts dd")).to_have_text(["3", "3", "1", "16"])


@pytest.mark.further
def test_researchers_pages_fit_a_phone_and_pass_axe_and_the_policy(browser, server, tmp_path):
    (source := tmp_path / "full.toml").write_text(EVERYTHING, encoding="utf-8")
    assert run(server.data, "create_study", source).returncode == 0
    page = browser.new_context(viewport={"width": 375, "height": 667}).new_page()
    blocked = []
    page.on("console", lambda said: blocked.append(said.text) if "Policy" in said.text else None)
    log_in(page, server)
    paths = [
        "design/",
        "design/2/",
        "design/3/",
        "design/settings/",
        "design/questions/",
        "import/",
        "manage/",
        "ethics/",
    ]
    paths += ["preview/", "preview/1/", "preview/thanks/", "preview/withdraw/"]
    for path in [
        "new/",
        "quantify/",
        "clusters/",
        *(f"studies/full/{path}" for path in paths),
        *RESULTS,
    ]:
        assert page.goto(server.announced["Dashboard"] + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 375, path
        assert blocked == [], path
        found = Axe().run(page)
        assert found.violations_count == 0, path + found.generate_report()
