"""Every form, sent twice at once, then reloaded, then left by Back."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from playwright.sync_api import expect

from tests.support import log_in, serving

# The browser shows only the second answer. The first goes to a tab that no one looks at.
TWICE = """button => {
  document.body.id = "left";
  button.form.target = "_blank";
  button.click();
  button.form.target = "";
  button.click();
}"""
ACTIONS = "[...document.forms].map(form => new URL(form.getAttribute('action') ?? '', location))"
TROUBLE = ".problems, .problem, .errornote, .messagelist .error"
PASSWORD = "a long and unusual password"
TABLE = "x,y\n" + "\n".join(f"{n % 2 * 50 + n % 7},{n % 2 * 50 + n % 5}" for n in range(60))


def route(url):
    return resolve(urlsplit(url).path).view_name


class Hasty:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.offered, self.sent, self.failures = set(), set(), []
        # In any tab, since a job's page may move on by itself before the second answer comes.
        page.context.on("request", self._note_request)
        page.on("response", self._note_response)

    def _note_request(self, request):
        if request.method == "POST":
            self.sent.add(route(request.url))

    def _note_response(self, response):
        if response.status >= 400:
            self.failures.append((response.status, response.url))

    def check(self):
        assert self.page.url.startswith(self.server.url), "the browser shows its own error"
        assert self.failures == [] and self.page.locator(TROUBLE).all_inner_texts() == []
        self.offered |= set(map(route, self.page.evaluate(ACTIONS + ".map(String)")))

    def follow(self, *links):
        for link in links:
            with self.page.expect_navigation():
                self.page.get_by_role("link", name=link).first.click()

    def fill(self, **fields):
        for name, text in fields.items():
            self.page.locator(f"[name={name}]").fill(text)

    def upload(self, name, text):
        (file := self.server.data.with_name(name)).write_text(text)
        self.page.locator("[type=file]").set_input_files(file)

    def send(self, button):
        page = self.page
        self.check()
        with page.context.expect_page() as unseen:
            page.get_by_role("button", name=button).first.evaluate(TWICE)
        expect(page.locator("#left, label#progress")).to_have_count(0, timeout=60_000)
        page.wait_for_load_state()
        unseen.value.close()
        self.check()
        # A page that carries a file is never kept. Back meets it after the next step.
        carries_a_file = page.locator("[name=carried_content]").count()
        for move in (page.reload, page.go_back, page.go_forward)[: 1 if carries_a_file else 3]:
            move()
            self.check()


@pytest.fixture
def hasty(browser, tmp_path):
    with serving(tmp_path / "data") as server, browser.new_context() as context:
        yield Hasty(context.new_page(), server)


@pytest.mark.further
def test_every_form_counts_once(hasty):
    page, server = hasty.page, hasty.server

    def stored(columns, table):
        with closing(sqlite3.connect(server.data / "modesurvey.sqlite3")) as database:
            rows = database.execute(f"SELECT {columns} FROM {table} ORDER BY id").fetchall()
        return [row if len(row) > 1 else row[0] for row in rows]

    def go(path):
        page.goto(f"{server.url}/admin/{path}")

    go("")
    hasty.fill(username="admin", password=server.announced["Password"])
    hasty.send("Log in")
    hasty.follow("Accounts", "New account")
    hasty.fill(username="b", password1=PASSWORD, password2=PASSWORD)
    hasty.send("Add account")
    hasty.fill(username="colleague")
    hasty.send("Save username")
    hasty.follow("Set password")
    hasty.fill(new_password1=PASSWORD * 2, new_password2=PASSWORD * 2)
    hasty.send("Set password")
    hasty.follow("Make superuser")
    hasty.send("Make superuser")
    assert stored("username, is_superuser", "auth_user") == [("admin", 1), ("colleague", 1)]

    go("new/")
    many = (
        f'items = [{{ name = "many", family = "exponential", n = 9, grid.seed = {[*range(61)]} }}]'
    )
    hasty.upload("pilot.toml", f'title = "Pilot"\nshared_device = true\n{many}')
    hasty.send("Create draft")
    assert stored("slug", "survey_study") == ["pilot"]
    hasty.follow("blobs Equal")
    hasty.fill(name="first")
    hasty.send("Show chart")
    hasty.send("Save")
    hasty.follow("Remove many")
    hasty.send("Remove")
    hasty.follow("values Your own")
    hasty.upload("table.csv", TABLE)
    hasty.fill(name="second", column="x")
    hasty.send("Save")
    hasty.follow("Quantify")
    hasty.upload("table.csv", "\n".join(line.split(",")[0] for line in TABLE.splitlines()))
    hasty.send("Continue")
    hasty.fill(item="third")
    hasty.send("Add")
    hasty.send("Move third up")
    assert stored("name", "survey_item") == ["first", "third", "second"]
    hasty.follow("Settings")
    hasty.fill(items_per_page="2")
    hasty.send("Save")
    hasty.follow("Questions")
    hasty.send("Save")
    hasty.follow("Add a question")
    hasty.fill(question="Which hand?", choices="Left\nRight", name="hand")
    hasty.send("Save")
    assert stored("name", "survey_question") == ["count", "background_hand"]
    hasty.follow("Remove hand")
    hasty.send("Remove")
    hasty.follow("Back to the design", "Words")
    hasty.fill(thanks="Danke")
    hasty.send("Save")
    hasty.follow("Preview")
    hasty.send("Start")

    go("studies/pilot/simulated/add/")
    hasty.send("Add simulated")
    assert stored("source", "survey_respondent") == ["simulated"] * 30
    go("studies/pilot/design/")
    hasty.follow("Remove simulated")
    hasty.send("Remove them")
    for button, state in [("Open study", "open"), ("Back to draft", "draft"), ("Open", "open")]:
        hasty.send(button)
        assert stored("state", "survey_study") == [state]

    for last in ("Start as a new person", "Delete my answers"):
        page.goto(server.url + "/s/pilot/")
        hasty.send("Start")
        for answer, button in [(1, "Next"), (2, "Back to page 1"), (3, "Next"), (4, "Finish")]:
            for choice in page.locator(f"[type=radio][value='{answer}']").all():
                choice.check()
            hasty.send(button)
        expect(page.get_by_role("heading", level=1)).to_have_text("Danke")
        if last == "Delete my answers":
            hasty.follow("Withdraw")
        hasty.send(last)
    assert stored("value", "survey_answer") == [3, 3, 4]
    assert stored("starts, withdrawals", "survey_study") == [(2, 1)]

    go("studies/pilot/import/")
    hasty.upload("form.csv", "first,second,third\n1,2,3\n2,2,2")
    hasty.send("Check the file")
    hasty.send("Import 2 respondents")
    assert stored("source", "survey_respondent") == ["collected", "imported", "imported"]
    go("studies/pilot/import/")
    hasty.follow("Delete")
    hasty.send("Delete import")
    assert stored("source", "survey_respondent") == ["collected"]
    go("studies/pilot/methods/")
    hasty.upload("picks.csv", "item,k\nfirst,1\nsecond,2\nthird,2")
    hasty.fill(method="Mine")
    hasty.send("Add to the comparison")
    assert stored("name", "analysis_ownmethod") == ["Mine"]
    hasty.follow("Methods")
    hasty.page.get_by_label("DBSCAN").uncheck()
    hasty.send("Compare these")
    assert "DBSCAN" not in hasty.page.content() and "NCDC" in hasty.page.content()
    hasty.follow("Methods", "Remove Mine")
    hasty.send("Remove")
    assert stored("name", "analysis_ownmethod") == []
    go("studies/pilot/preregister/")
    page.get_by_label("Compare").select_option("NCDC")
    page.get_by_label("With").select_option("The typical person")
    hasty.fill(sample_size="9")
    hasty.send("Preview the document")
    hasty.send("Confirm and preregister")
    hasty.fill(note="We meant SC+.")
    hasty.send("Add the note")
    assert stored("json_array_length(notes)", "analysis_preregistration") == [1]
    hasty.follow("Findings", "Replication package")
    hasty.send("Cancel")
    assert stored("state", "survey_job")[-1] == "cancelled"
    hasty.follow("Clusters")
    hasty.upload("table.csv", TABLE)
    hasty.send("Count the clusters")
    hasty.follow("Studies")
    page.go_back()
    hasty.check()

    go("studies/pilot/manage/")
    hasty.fill(quota="9")
    hasty.send("Save limits")
    hasty.fill(username="colleague")
    hasty.send("Add member")
    hasty.send("Make a copy")
    assert stored("slug, quota", "survey_study") == [("pilot", 9), ("pilot-2", 9)]
    go("studies/pilot-2/plan/apply/?use_items=5&use_respondents=40&use_items_each=3")
    hasty.send("Apply")
    assert stored("item_count, quota", "survey_study") == [(3, 9), (5, 40)]
    hasty.follow("Manage", "Leave")
    hasty.send("Leave study")
    go("studies/pilot/delete/")
    hasty.fill(name="pilot")
    hasty.send("Delete study")
    assert stored("user_id", "survey_study_members") == [2] and stored("id", "survey_answer") == []
    hasty.follow("Change password")
    old = server.announced["Password"]
    hasty.fill(old_password=old, new_password1=PASSWORD, new_password2=PASSWORD)
    hasty.send("Change password")
    page.context.clear_cookies()
    go("")
    hasty.fill(username="admin", password=PASSWORD)
    hasty.send("Log in")
    hasty.send("Log out")
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert hasty.offered == hasty.sent


@pytest.mark.further
def test_a_second_click_does_nothing_on_the_next_page(browser, server):
    page = browser.new_page()
    log_in(page, server)
    page.goto(server.url + "/admin/studies/published/")
    page.get_by_role("button", name="Close study").click()
    page.get_by_role("button", name="Open study").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(300)
    expect(page.locator(".badge")).to_have_text("Closed")
    page.get_by_role("button", name="Open study").click()
    expect(page.locator(".badge")).to_have_text("Open")
