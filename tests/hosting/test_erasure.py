"""What is deleted is in no file of the data folder, with a real server on SQLite."""

import hashlib
import random
import shutil
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import count
from subprocess import PIPE, Popen
from threading import Event
from types import SimpleNamespace

import pytest
from django.utils import timezone

from benchmarks.visitors import Visitor as Respondent
from modesurvey.backups.automatic import remove_expired
from modesurvey.server import housekeeping
from tests.hosting.conftest import STUDY
from tests.support import Visitor, launch, run, serving

PEOPLE = 300
# The answers of someone who will withdraw carry this day, by which they can be found in a file.
DAY = "1999-09-09"
SNAPSHOT = """
from survey.database import snapshot
from survey.models import Respondent
with snapshot():
    print(Respondent.objects.count(), flush=True)
    input()
    print(Respondent.objects.count(), flush=True)
"""
KILLED_AFTER_THE_COMMIT = """
import os
from django.db import transaction
from survey.lifecycle import delete_study
from survey.models import Study
with transaction.atomic():
    transaction.on_commit(lambda: os._exit(9))
    delete_study(Study.objects.get(slug="crowd"), "crowd")
"""


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def code(number):
    return f"{number:016}"


def traces(number):
    return ["r" + digest(f"label {number}")[:16], digest(f"cookie {number}"), digest(code(number))]


def database(data):
    return closing(sqlite3.connect(data / "modesurvey.sqlite3", isolation_level=None))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """Rows grow page by page, as real ones do, so that SQLite moves them and leaves copies."""
    data = tmp_path_factory.mktemp("erasure") / "data"
    data.with_name("crowd.toml").write_text(STUDY.replace("Crowd", "A marked title"))
    assert run(data, "create_study", "crowd.toml", "--open").returncode == 0
    with database(data) as rows:
        rows.executescript("PRAGMA secure_delete = ON; BEGIN")
        for number in range(1, PEOPLE + 1):
            rows.execute(
                """INSERT INTO survey_respondent (id, label, cookie_digest, withdrawal_digest,
                   study_id, pages, source, pages_saved, seconds, finished, excluded, quick, level)
                   VALUES (?, ?, ?, ?, 1, '[[1]]', 'collected', 1, '[]', 1, '', 0, '')""",
                [number, *traces(number)],
            )
            rows.execute(
                """INSERT INTO survey_answer (respondent_id, question_id, item_id, repeat, value,
                   date) SELECT ?, 1, id, 0, 2, ? FROM survey_item""",
                [number, DAY if number == 1 else "2027-01-01"],
            )
            grown = [str([10.5] * 9), number - random.Random(number).randrange(10)]
            rows.execute("UPDATE survey_respondent SET seconds = ? WHERE id = ?", grown)
        rows.execute("COMMIT")
    return data


@pytest.fixture
def data(filled, tmp_path):
    return shutil.copytree(filled, tmp_path / "data")


def stored(data):
    return b"".join(file.read_bytes() for file in data.iterdir() if file.is_file())


def left_after(seconds, data, marks):
    end = time.monotonic() + seconds
    while True:
        content = stored(data)
        if not (left := [mark for mark in marks if mark.encode() in content]):
            return []
        if time.monotonic() > end:
            return left
        time.sleep(0.05)


def withdraw(server, number):
    """Returns the seconds that it took."""
    visitor, began = Visitor(server.url), time.monotonic()
    visitor.get("/s/crowd/withdraw/")
    assert "are deleted" in visitor.post("/s/crowd/withdraw/", code=code(number))[1]
    return time.monotonic() - began


@contextmanager
def others_answering(server):
    over, seeds = Event(), count()

    def keep_coming():
        while not over.is_set():
            assert "Thank you" in Respondent([server.port], next(seeds)).take_part("/s/crowd/").page

    with ThreadPoolExecutor(2) as pool:
        coming = [pool.submit(keep_coming) for _ in range(2)]
        try:
            yield
        finally:
            over.set()
        for each in coming:
            each.result()


def test_the_withdrawn_are_gone_beside_a_crowd_and_a_long_report(data):
    content = stored(data)
    copied = [n for n in range(2, PEOPLE) if content.count(traces(n)[0].encode()) > 2]
    leaving = [1, *copied[:10]]  # one more than in the table and its index
    assert copied and DAY.encode() in content
    with (
        serving(data) as server,
        launch(data, "shell", "-v0", "-c", SNAPSHOT, stdin=PIPE, stdout=PIPE) as report,
    ):
        assert int(report.stdout.readline()) == PEOPLE
        with others_answering(server):
            assert max(withdraw(server, number) for number in leaving) < 2
            marks = [DAY, *(trace for number in leaving for trace in traces(number))]
            assert left_after(2, data, marks) == []
        assert int(report.communicate("\n")[0]) == PEOPLE, "the report is still of one moment"
        assert left_after(0, data, traces(PEOPLE)) == traces(PEOPLE)


def test_an_export_that_no_one_reads_holds_up_no_erasure(data):
    with serving(data) as server, launch(data, "export", "crowd", "responses", stdout=PIPE) as slow:
        assert slow.stdout.readline().startswith("respondent")
        withdraw(server, 1)
        assert left_after(2, data, [DAY, *traces(1)]) == [] and slow.poll() is None
        assert len(slow.stdout.readlines()) == 10 * PEOPLE


def test_another_programs_reading_holds_up_only_the_erasure(data):
    with serving(data) as server:
        script = "import sqlite3, sys; d = sqlite3.connect(sys.argv[1]); d.execute('BEGIN'); "
        script += "print(d.execute('SELECT count(*) FROM survey_answer'), flush=True); input()"
        arguments = [sys.executable, "-c", script, data / "modesurvey.sqlite3"]
        with Popen(arguments, stdin=PIPE, stdout=PIPE) as reader:
            reader.stdout.readline()
            began = time.monotonic()
            withdraw(server, 1)
            time.sleep(0.3)  # until the server is trying
            assert "Thank you" in Respondent([server.port]).take_part("/s/crowd/").page
            assert time.monotonic() - began < 5
            reader.communicate(b"\n")
        assert left_after(2, data, [DAY, *traces(1)]) == []


@pytest.mark.parametrize("then", ["serve", "backup"])
def test_a_deleted_study_is_gone_after_a_kill(data, then):
    marks = ["A marked title", DAY, *(traces(number)[0] for number in range(1, PEOPLE))]
    assert run(data, "shell", "-c", KILLED_AFTER_THE_COMMIT).returncode == 9
    assert left_after(0, data, marks)
    if then == "serve":
        with serving(data):
            assert left_after(2, data, marks) == []
    else:
        run(data, "backup", "b.zip")
        assert left_after(0, data, marks) == []


@pytest.mark.further
def test_what_a_restore_replaces_is_only_in_a_backup_that_expires(data, tmp_path):
    run(tmp_path / "other", "createsuperuser", "--noinput", "--username=ana", "--email=")
    assert run(tmp_path / "other", "backup", "b.zip").returncode == 0
    with serving(data):
        said = run(data, "restore", "b.zip", "--overwrite").stderr
        assert left_after(2, data, ["A marked title", DAY, *traces(1)]) == []
    assert f"will be deleted on {timezone.localdate() + timedelta(30)}" in said

    [made] = (data / "backups").iterdir()
    due = made.name.replace(made.stem[-10:], str(timezone.localdate()))
    kept = [made.name, "2020-01-01-before-restore-abc123.zip", "keep " + due, due + ".old"]
    for name in [due, *kept[1:]]:
        shutil.copy(made, made.with_name(name))
    with serving(data, "--demo") as server:
        assert "Questionnaire" not in server.announced, "the backup had no demo"
    assert sorted(file.name for file in made.parent.iterdir()) == sorted(kept)


def test_a_running_server_removes_what_expires_later(
    transactional_db, settings, tmp_path, monkeypatch
):
    settings.DATA_FOLDER, today = tmp_path, timezone.localdate()
    (tmp_path / "backups").mkdir()
    names = [f"{today}-before-upgrade-to-0.3.0-abc123-expires-{today + timedelta(30)}.zip"]
    for name in [*names, ".0123456789abcdef.part"]:
        (tmp_path / "backups" / name).touch()
    seen = []

    def a_day_passes(_):
        seen.append(len(list((tmp_path / "backups").iterdir())))
        if len(seen) > 31:
            raise SystemExit

    monkeypatch.setattr(timezone, "localdate", lambda: today + timedelta(len(seen)))
    clock = SimpleNamespace(sleep=a_day_passes, monotonic=time.monotonic)
    monkeypatch.setattr(housekeeping, "time", clock)
    with pytest.raises(SystemExit):
        housekeeping.repeat(remove_expired, housekeeping.CHORES[remove_expired])
    assert seen == [2] * 30 + [0] * 2
