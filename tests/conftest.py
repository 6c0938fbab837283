import io
import os
from unittest import mock

import pytest
from django.core.management import call_command

from analysis.study.item_kinds import kind_of_chart
from analysis.study.picks import method_runs
from benchmarks.postgres import postgres, programs
from survey.jobs import queue
from survey.jobs.running import run_job
from survey.models import Study
from survey.respondent import bursts
from tests.support import ROOT, records

SMALL = """
title = "Small"
items_per_page = 2
items = [
  { name = "flat", family = "uniform", n = 300, blocks = [[0, 1]] },
  { name = "pair", family = "blobs", n = 300, centers = [0, 10], std = 1 },
  { name = "trio", family = "blobs", n = 300, centers = [0, 10, 20], std = 1 },
]
"""


def pytest_itemcollected(item):
    """So that `-m django_db` selects every test that uses the test database."""
    if "db" in item.fixturenames and not item.get_closest_marker("django_db"):
        item.add_marker(pytest.mark.django_db)


@pytest.fixture(autouse=True, scope="session")
def remembered_picks():
    """Spares the suite running the methods on the same few samples in every test."""
    run, memory = method_runs.completed, {}

    def completed(item, part, known, *keys):
        versions = method_runs.versions_of(part, *keys, kind=kind_of_chart(item.chart))
        key = item.digest, str(item.depiction), str(versions)
        if known:
            return run(item, part, known, *keys)
        if key not in memory:
            memory[key] = run(item, part, known, *keys)
        return memory[key]

    with mock.patch.object(method_runs, "completed", completed):
        yield


@pytest.fixture(autouse=True)
def jobs_run_at_once(monkeypatch):
    """In this process. The servers that tests start have real workers."""
    monkeypatch.setattr(queue, "send", lambda job: run_job(job.pk))


@pytest.fixture(autouse=True)
def no_earlier_starts(monkeypatch):
    """Tests' studies reuse ids, so quick tests would add up to a burst."""
    monkeypatch.setattr(bursts, "recent", [0.0] * len(bursts.recent))


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs other people's data in ../shared, which is absent")
    return folder


@pytest.fixture
def command(db, capsys):
    def call(*arguments):
        capsys.readouterr()
        call_command(*map(str, arguments), stderr=io.StringIO())
        return capsys.readouterr().out

    return call


@pytest.fixture
def export(command):
    return lambda table, *options, slug="small": records(command("export", slug, table, *options))


@pytest.fixture
def make_study(command, tmp_path):
    def make(settings="", text=SMALL, slug="small"):
        path = tmp_path / f"{slug}.toml"
        path.write_text(settings + text, encoding="utf-8")
        command("create_study", path, "--open")
        return Study.objects.get(slug=slug)

    return make


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def import_table(command, tmp_path):
    def call(text, *options, slug="small"):
        path = tmp_path / "answers.csv"
        path.write_text(text, encoding="utf-8")
        return command("import_responses", slug, path, *options)

    return call


@pytest.fixture(scope="session")
def cluster():
    if programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with postgres() as running:
        yield running


@pytest.fixture(params=["SQLite", pytest.param("PostgreSQL", marks=pytest.mark.further)])
def database_url(request):
    return request.getfixturevalue("cluster").new_database() if request.param != "SQLite" else ""
