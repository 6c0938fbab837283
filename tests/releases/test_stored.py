"""What each release stored opens whole in this one. record.py makes the archives."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.releases.record import ENV, SLUGS, TABLES, answer, code_in, log_in
from tests.support import Visitor, pictures_in, records, run, serving


@pytest.fixture(params=["0.2.0"])
def stored(request, tmp_path):
    with ZipFile(Path(__file__).with_name(f"{request.param}.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def check_is_whole(stored, server):
    state = json.loads((stored / "state.json").read_text())
    researcher = log_in(server, state["password"])

    def table(name, slug="all"):
        return records(researcher.get(f"/admin/studies/{slug}/{name}.csv")[1])

    for slug in SLUGS:
        for name in TABLES:
            assert table(name, slug) == records((stored / f"{slug}-{name}.csv").read_text())
    study_file = researcher.get("/admin/studies/all/design/study.toml")[1]
    assert study_file == (stored / "study.toml").read_text()
    assert {row["Always two"] for row in table("items")} == {"2"}
    assert "wave 1" in researcher.get("/admin/studies/all/import/")[1]

    # Someone goes on from the page that has been open since, and someone withdraws.
    under_way, before = Visitor(server.url), len(table("ratings"))
    for name, value in state["cookies"].items():
        under_way.set_cookie(name, value)
    assert len(pictures_in(under_way.get("/s/all/")[1])) == state["page"].count("<img")
    assert code_in(answer(under_way, state["page"], 3)) != state["code"]
    rows = table("ratings")
    assert len(rows) == before + 1 and ["3"] * 4 in [
        [*filter(None, row.values())][1:] for row in rows
    ]
    (leaving := Visitor(server.url)).get("/s/all/withdraw/")
    assert "are deleted" in leaving.post("/s/all/withdraw/", code=state["code"])[1]
    assert len(table("ratings")) == before


def query(data, sql):
    with closing(sqlite3.connect(data / "modesurvey.sqlite3", isolation_level=None)) as database:
        return database.execute(sql).fetchall()


def test_a_database(stored):
    data, pictures = stored / "data", "SELECT id, picture FROM survey_item ORDER BY id"
    seen = query(data, pictures)
    # So it was stored for someone on the first page, whose items the dealing must go on counting.
    query(data, "UPDATE survey_respondent SET seen_with = NULL")
    with serving(data, env=ENV) as server:
        counted = "SELECT source, finished FROM survey_respondent WHERE seen_with IS NOT NULL"
        assert query(data, counted) == [("collected", False)]
        check_is_whole(stored, server)
    assert query(data, pictures) == seen


def test_a_backup(stored, database_url):
    env = ENV | {"DATABASE_URL": database_url}
    assert run(stored / "restored", "restore", "backup.zip", env=env).returncode == 0
    with serving(stored / "restored", env=env) as server:
        check_is_whole(stored, server)


def test_a_study_file(stored, command, export):
    command("create_study", stored / "study.toml")
    now, then = export("stimuli", slug="all"), records((stored / "all-stimuli.csv").read_text())
    assert [row["item"] for row in now] == [row["item"] for row in then]
    # Another machine's sine or exponential may differ in the last digit.
    values = [[float(row["value"]) for row in rows] for rows in (now, then)]
    assert values[0] == pytest.approx(values[1], rel=1e-12)
