"""Against a real server. CI also runs these on the installed wheel."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import RESPONSE_FILES, Visitor, records, rows_of, run, serving

NAMING_PEOPLE = ["responses", "ratings", "respondents"]  # of the tables


@pytest.mark.further
def test_the_demo_from_an_empty_folder_and_after_a_restart(tmp_path):
    with serving(tmp_path / "data", "--demo") as server:
        assert server.announced["Questionnaire"] == server.url + "/s/published/"
        assert server.url.startswith("http://127.0.0.1:")
        respondent = Visitor(server.url)
        respondent.get("/s/published/")
        respondent.post("/s/published/")
        status, page = respondent.answer(1)
        assert status == 200 and "Page 2 of 5" in page
        files = re.findall(r'"(/\S+\.(?:css|svg))"', page)
        assert [respondent.get(file)[0] for file in files] == [200] and page.count("<img") == 4
        assert "DEBUG" not in respondent.get("/absent/")[1]
        if (maps := Path(f"/proc/{server.children[0].pid}/maps")).exists():
            assert "numpy" not in maps.read_text()
        password = server.announced["Password"]
        secret = (server.data / "secret_key").read_text()
        assert (server.data / "secret_key").stat().st_mode & 0o077 == 0

    with serving(tmp_path / "data", "--demo") as server:
        assert "Password" not in server.announced
        assert (server.data / "secret_key").read_text() == secret
        respondent.url = server.url
        assert "Page 2 of 5" in respondent.get("/s/published/")[1]

        researcher = Visitor(server.url)
        researcher.get("/admin/")
        researcher.post("/admin/login/", username="admin", password=password)
        status, page = researcher.get("/admin/studies/published-simulated/")
        assert status == 200 and "From 40 simulated respondents" in page
        files = re.findall(r'"(/static/\S+)"', page)
        assert {researcher.get(file)[0] for file in files} == {200}
        assert researcher.get("/admin/studies/published/items/1/centers.svg")[1].startswith("<svg")
        researcher.post("/admin/studies/published/delete/", name="published")

    with serving(tmp_path / "data", "--demo") as server:
        assert Visitor(server.url).get("/s/published/")[0] == 404
    said = server.log.read_text()
    assert "No one else can open these links" in said and "network file system" not in said
    Path(re.search(r"stay deleted: published\. .* delete (.+) and start", said)[1]).unlink()
    with serving(tmp_path / "data", "--demo") as server:
        assert Visitor(server.url).get("/s/published/")[0] == 200

    with serving(tmp_path / "other") as other:
        assert other.announced["Password"] != password
        assert (other.data / "secret_key").read_text() != secret


@pytest.fixture
def data(tmp_path):
    assert run(tmp_path / "data", "create_study", "published", "--open").returncode == 0
    return tmp_path / "data"


def test_nothing_that_identifies_a_respondent_is_kept(data):
    marks = ["MarkedAgent", "203.0.113.77", "MarkedPanelId"]
    query = "?PROLIFIC_PID=MarkedPanelId"
    headers = {
        "User-Agent": "MarkedAgent/1.0",
        "X-Forwarded-For": "203.0.113.77",
        "Forwarded": "for=203.0.113.77",
        "Referer": f"https://panel.example/{query}",
    }
    with serving(data) as server, closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database:
        visitor = Visitor(server.url, headers)
        assert "MarkedPanelId" not in visitor.get(f"/s/published/{query}")[1]
        visitor.post(f"/s/published/{query}")
        assert "not saved" in visitor.answer(1, "MarkedPanelId", query)[1]

        # Refusals and faults are where servers usually log a request.
        assert visitor.get("/s/published/&PID=MarkedPanelId")[0] == 404
        assert Visitor(server.url, headers).post(f"/s/published/{query}")[0] == 403
        assert Visitor(server.url, headers | {"Host": "MarkedAgent.example"}).get("/")[0] == 400
        database.execute("ALTER TABLE survey_answer RENAME TO hidden")
        assert visitor.answer(1, query=query)[0] == 503
        database.execute("ALTER TABLE hidden RENAME TO survey_answer")

        for page in range(1, 6):
            last = visitor.answer(page, query=query)
        assert "Thank you" in last[1]
        kept = [file.read_bytes().decode("latin-1") for file in data.iterdir()]
        written = [server.export(table) for table in NAMING_PEOPLE]
        # A job has the time of a researcher's work, which no respondent starts.
        written += filter(re.compile('INSERT INTO "survey_(?!job)').match, database.iterdump())

    log = server.log.read_text()
    assert "no such table: survey_answer" in log
    for text in [*kept, *written, log]:
        assert not any(mark.lower() in text.lower() for mark in marks)
    for text in [*written, log]:
        assert not re.search(r"\d\d:\d\d:\d\d", text)


def test_no_identifying_cell_of_an_import_is_kept(shared, data):
    paths = sorted((shared / "response-files").iterdir())
    assert [path.name for path in paths] == list(RESPONSE_FILES)
    for path in paths:
        assert run(data, "import_responses", "published", path, "--add").returncode == 0
    kept = b"".join(file.read_bytes() for file in data.iterdir())
    cells = {cell for path in paths for row in rows_of(path) for cell in row}
    marks = {cell for cell in cells if re.search(r"@|\d:\d\d|\d\.\d+\.\d|^(R_|tok)", cell)}
    assert len(marks) > 70
    assert [mark for mark in [*marks, *RESPONSE_FILES] if mark.encode() in kept] == []


def test_simultaneous_clicks_neither_lose_nor_double_an_answer(data):
    def take_part(choice):
        visitor = Visitor(server.url)
        visitor.get("/s/published/")
        with ThreadPoolExecutor(2) as clicks:
            replies = list(clicks.map(visitor.post, ["/s/published/"] * 2))
            for page in range(1, 6):
                replies += clicks.map(visitor.answer, [page] * 2, [choice] * 2)
        return {status for status, _ in replies}

    with serving(data, "--workers", 2) as server, ThreadPoolExecutor(12) as people:
        assert list(people.map(take_part, [1, 2, 3, 4] * 3)) == [{200}] * 12
        rows = records(server.export("responses"))
    assert sorted(row["answer"] for row in rows) == sorted("1234" * 60)
    assert len({(row["respondent"], row["answer"], row["finished"]) for row in rows}) == 12
    with closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM survey_respondent").fetchone() == (12,)
