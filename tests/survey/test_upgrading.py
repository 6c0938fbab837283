"""A database of each release opens whole in this one."""

import hashlib
import json
import re
import sqlite3
import struct
from contextlib import closing
from importlib import import_module

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.support import Visitor, pictures_in, records, run, serving

DEFINITION = """# a comment
title = "Old"
items_per_page = 2
items = [
  { name = "a", family = "exponential", n = 2 },
  { name = "b", family = "exponential", n = 2 },
  { name = "c", family = "exponential", n = 2 },
]
"""


def fill_version_0_1(database):
    def insert(table, **row):
        marks = ", ".join("?" * len(row))
        database.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()]
        )

    password = PBKDF2PasswordHasher().encode("secret", "salt", iterations=1)
    names = dict.fromkeys(["first_name", "last_name", "email"], "")
    flags = {"is_superuser": 0, "is_staff": 1, "is_active": 1, "date_joined": "2027-01-01"}
    insert("auth_user", username="earlier", password=password, **names, **flags)
    settings = {"allow_skip": 1, "item_count": 3, "items_per_page": 2, "simulated": 0}
    insert("survey_study", slug="old", title="Old", definition=DEFINITION, state="open", **settings)
    for position, name in enumerate("abc", 1):
        picture = {"picture": f"<svg>{name}</svg>", "picture_digest": name, "bins": 20}
        values = {"recipe": '{"family": "exponential", "n": 2}', "data": struct.pack("<2d", 1, 2)}
        insert("survey_item", study_id=1, name=name, position=position, **picture, **values)
    insert("survey_import", study_id=1, date="2027-01-01")
    cookie = {"cookie_digest": hashlib.sha256(b"cookie").hexdigest(), "source": "collected"}
    insert("survey_respondent", study_id=1, label="r1", pages_saved=1, finished=0, **cookie)
    imported = {"source": "imported", "imported_in_id": 1}
    insert("survey_respondent", study_id=1, label="r2", pages_saved=0, finished=1, **imported)
    for who, item, value in [(1, 1, 4), (1, 2, None), (2, 3, 1)]:
        insert("survey_answer", respondent_id=who, item_id=item, value=value, date="2027-01-01")


@pytest.mark.further
def test_from_version_0_1(tmp_path):
    data = tmp_path / "data"
    for target in (["survey", "0001"], ["auth"]):
        assert run(data, "migrate", *target).returncode == 0
    with closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database, database:
        fill_version_0_1(database)

    with serving(data) as server:
        under_way = Visitor(server.url)
        under_way.set_cookie("respondent", "cookie")
        assert "Page 2 of 2" in under_way.get("/s/old/")[1]
        assert pictures_in(under_way.get("/s/old/")[1]) == ["<svg>c</svg>"]
        code = re.search(r"(\w{4}-){3}\w{4}", under_way.post("/s/old/2/", q3=2)[1])[0]
        assert [list(row.values()) for row in records(server.export("ratings", "old"))] == [
            ["r1", "4", "", "2"],
            ["r2", "", "", "1"],
        ]
        assert [row["value"] for row in records(server.export("stimuli", "old"))] == [
            "1.0",
            "2.0",
        ] * 3

        researcher = Visitor(server.url)
        researcher.get("/admin/")
        researcher.post("/admin/login/", username="earlier", password="secret")
        for path in ("", "design/", "design/1/", "design/settings/", "ethics/", "import/"):
            assert researcher.get(f"/admin/studies/old/{path}")[0] == 200
        assert "are deleted" in under_way.post("/s/old/withdraw/", code=code)[1]
    with closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database:
        assert database.execute("SELECT toml FROM survey_design").fetchone() == (DEFINITION,)

    [backup] = (data / "backups").iterdir()  # made before the upgrade, in the old tables
    assert run(tmp_path / "again", "restore", backup).returncode == 0
    rows = records(run(tmp_path / "again", "export", "old", "responses").stdout)
    assert [(row["answer"], row["order"]) for row in rows] == [("4", "1"), ("", "2"), ("1", "")]


@pytest.mark.further
def test_from_version_0_2(tmp_path):
    data, file = tmp_path / "data", tmp_path / "old.toml"
    file.write_text(DEFINITION.replace('"b",', '"b", role = "check", expected = 2,'))
    assert run(data, "create_study", file, "--open").returncode == 0
    assert run(data, "migrate", "survey", "0004").returncode == 0
    code = hashlib.sha256(b"withdrawal:cookie").hexdigest()[:16].upper()
    digests = [hashlib.sha256(text.encode()).hexdigest() for text in ("cookie", code)]
    earlier_words = import_module("survey.migrations.0006_carry_over_respondents").EARLIER_ENGLISH
    with closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database, database:
        database.execute("UPDATE survey_study SET words = ?", [json.dumps(earlier_words)])
        database.execute(
            "INSERT INTO survey_respondent (study_id, label, cookie_digest, withdrawal_digest, "
            "pages, source, pages_saved, seconds, finished, excluded, quick) "
            "VALUES (1, 'r1', ?, ?, '[[1, 2], [3]]', 'collected', 1, '[]', 0, '', 0)",
            digests,
        )
        database.executescript(
            "INSERT INTO survey_answer (respondent_id, item_id, value, date, repeat) "
            "VALUES (1, 1, 4, '2027-01-01', 0), (1, 2, 4, '2027-01-01', 0);"
            "INSERT INTO survey_import (study_id, date) VALUES (1, '2027-01-01'), (1, '2027-01-01')"
        )

    with serving(data) as server, closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database:
        assert database.execute("SELECT excluded FROM survey_respondent").fetchall() == [
            ("failed_checks",)
        ]
        waves = database.execute("SELECT wave FROM survey_import ORDER BY id").fetchall()
        assert waves == [("wave 1",), ("wave 2",)]
        under_way = Visitor(server.url)
        assert "about 1 minute." in under_way.get("/s/old/")[1]
        under_way.set_cookie("respondent", "cookie~started")
        last = under_way.post("/s/old/2/", q3=2)[1]  # from a page that has been open since
        assert "-".join(re.findall("....", code)) in last and "close this page" not in last
        assert "are deleted" in under_way.post("/s/old/withdraw/", code=code)[1]
