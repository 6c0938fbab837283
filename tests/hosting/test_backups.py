import io
import json
import random
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event

import pytest

from benchmarks.visitors import Visitor
from generator.errors import InputError
from modesurvey.backups.archive import write_backup
from survey.models import Answer
from tests.support import EVERYTHING, records, run, serving, take_part

TABLES = ["responses", "stimuli", "ratings", "agreement"]
with_commits = pytest.mark.django_db(transaction=True)


@pytest.mark.further
def test_a_backup_under_load_is_the_same_on_both_engines(
    installed, database_url, cluster, tmp_path
):
    data, env = installed(database_url)
    over, seeds = Event(), count()

    def keep_coming(_):
        while not over.is_set():
            Visitor([server.port], next(seeds)).take_part("/s/crowd/")

    with serving(data, env=env) as server, ThreadPoolExecutor(3) as pool:
        coming = pool.map(keep_coming, range(3))
        result = run(data, "backup", "b.zip", env=env)
        over.set()
        list(coming)
    assert result.returncode == 0 and (tmp_path / "b.zip").stat().st_mode & 0o077 == 0

    exports = []
    for name, url in [("on-sqlite", ""), ("on-postgresql", cluster.new_database())]:
        target = tmp_path / name, {"DATABASE_URL": url}
        assert run(target[0], "restore", "b.zip", env=target[1]).returncode == 0
        exports.append(
            [run(target[0], "export", "crowd", table, env=target[1]).stdout for table in TABLES]
        )
    assert exports[0] == exports[1] and all(exports[0])
    answers = {}
    for row in records(exports[0][0]):
        answers.setdefault((row["respondent"], row["finished"]), []).append(row)
    assert len(answers) > 5
    assert all(
        len(own) in ({10} if done == "true" else {4, 8}) for (_, done), own in answers.items()
    )
    with serving(target[0], env=target[1]) as server:  # new rows get new ids
        assert "Thank you" in Visitor([server.port]).take_part("/s/crowd/").page


def contents():
    content = io.BytesIO()
    write_backup(content)
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def backup(make_study, client, admin_user, command, tmp_path):
    make_study(text=EVERYTHING).members.add(admin_user)
    take_part(client, consent="yes")
    command("backup", tmp_path / "b.zip")
    return tmp_path / "b.zip"


@with_commits
def test_restoring_overwrites_only_when_asked_and_keeps_what_it_replaces(
    backup, command, client, settings, tmp_path
):
    settings.DATA_FOLDER, saved = tmp_path, contents()
    Answer.objects.update(value=1)
    changed = contents()
    with pytest.raises(InputError, match=r"holds 1 study, 1 account already.*--overwrite"):
        command("restore", backup)
    assert contents() == changed != saved
    assert "1 study, 8 answers, 1 account" in command("restore", backup, "--overwrite")
    assert contents() == saved and client.get("/s/small/").url == "/s/small/thanks/"
    command("restore", *(tmp_path / "backups").iterdir(), "--overwrite")
    assert contents() == changed


@with_commits
def test_marks_and_background_come_back(make_study, command, export, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    background = 'background = [{ name = "a", question = "A?", choices = ["x", "y"] }]'
    make_study(f'ask = ["splits"]\n{background}\n')
    command("simulate", "small", "--respondents", 3)
    command("backup", tmp_path / "b.zip")
    before = export("responses")
    Answer.objects.update(value=1, marks=[])
    command("restore", tmp_path / "b.zip", "--overwrite")
    assert export("responses") == before and {"none"} < {row["splits"] for row in before}


def damaged(content, files, stream):
    """A flipped bit, a cut, or a file that was edited and zipped again."""
    kind, at = stream.randrange(6), stream.randrange(len(content))
    if kind == 0:
        return content[:at] + bytes([content[at] ^ 1 << stream.randrange(8)]) + content[at + 1 :]
    if kind == 1:
        return content[:at]
    name = stream.choice(
        ["manifest.json", *(name for name in files if "survey" in name and files[name])]
    )
    lines = [json.loads(line) for line in files[name].splitlines()]
    place = lines
    while True:
        key = stream.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], list | dict) and place[key] and stream.random() < 0.9):
            break
        place = place[key]
    if kind == 2:
        del place[key]
    else:
        place[key] = stream.choice([None, -1, 10**30, 1.5, "", "x\0", [], {}, [[1]], 99])
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for each, text in (files | {name: "".join(json.dumps(x) + "\n" for x in lines)}).items():
            archive.writestr(each, text)
    return output.getvalue()


@with_commits
def test_a_damaged_backup_changes_nothing(backup, command, settings, tmp_path):
    settings.DATA_FOLDER, saved, whole = tmp_path, contents(), backup.read_bytes()
    refused = 0
    for seed in range(40):
        backup.write_bytes(damaged(whole, saved, random.Random(seed)))
        try:
            command("restore", backup, "--overwrite")
        except InputError:
            refused += 1
        assert contents() == saved, seed
    assert refused > 30


@pytest.mark.further
def test_a_database_from_a_newer_release_is_left_alone(installed):
    data, env = installed()
    with closing(sqlite3.connect(data / "modesurvey.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'survey', '9999_later', '2030-01-01')"
        )
    for arguments in (["serve", "--port", 0], ["export", "crowd", "ratings"], ["backup", "b.zip"]):
        result = run(data, *arguments, env=env)
        assert result.returncode == 1 and "newer release" in result.stderr


@pytest.mark.further
def test_a_damaged_database_is_named_and_an_empty_one_replaces_no_backup(installed, tmp_path):
    data, env = installed()
    assert run(data, "backup", "b.zip", env=env).returncode == 0
    saved = (tmp_path / "b.zip").read_bytes()
    (database := data / "modesurvey.sqlite3").write_bytes(b"\0" * 5000)
    assert "seems damaged" in run(data, "restore", "b.zip", env=env).stderr
    database.unlink()
    assert "has no study" in run(data, "backup", "b.zip", env=env).stderr
    assert (tmp_path / "b.zip").read_bytes() == saved
    assert "Restored 1 study" in run(data, "restore", "b.zip", env=env).stdout
