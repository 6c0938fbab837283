"""The methods run once for each sample and version, and results are kept until they change."""

import uuid
from dataclasses import replace

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from analysis.methods.registry import METHODS, Method
from analysis.models import Computed
from analysis.study.stored.method_cache import compute_missing, count_missing
from survey import lifecycle
from survey.models import Cached
from tests.support import code_on, form_of, take_part, text_of
from tests.usual_parts import SECTIONS

STUDY = "/admin/studies/small/"
TWICE = """
title = "Two samples, each drawn twice"
items = [{ name = "a", family = "exponential", n = 30, grid = { seed = [1, 2], bins = [5, 9] } }]
"""


@pytest.fixture
def install(monkeypatch):
    """Registers a method that picks a fixed K, and returns the list of its calls."""

    def add(key, k, version):
        calls = []
        method = Method(key, "", lambda sample: calls.append(k) or sample.sweep.partitions[k - 1])
        monkeypatch.setitem(METHODS, key, replace(method, version=version))
        return calls

    return add


def test_only_a_new_method_or_version_runs_and_once_for_each_sample(make_study, install, export):
    study, steady = make_study(text=TWICE), install(f"steady-{uuid.uuid4()}", 1, version=1)
    assert count_missing(study, "methods") == count_missing(study, "seeds") == 4
    steps = []
    compute_missing(study, "methods", lambda stage, done, total: steps.append((done, total)))
    assert steps == [(0, 4), (1, 4), (2, 4), (3, 4)] and len(steady) == 2
    assert (count_missing(study, "methods"), count_missing(study, "seeds")) == (0, 4)

    for version in (1, 2):
        calls = install("new", version + 1, version)
        assert count_missing(study, "methods") == 4
        assert [row["new"] for row in export("items")] == [str(version + 1)] * 4
        assert len(calls) == len(steady) == 2 and count_missing(study, "methods") == 0

    compute_missing(copy := lifecycle.copy_study(study, "copy"), "methods")
    assert len(calls) == len(steady) == 2 and count_missing(copy, "methods") == 0


def test_a_new_version_of_one_of_the_papers_methods_reruns_the_seeds(study, install):
    compute_missing(study, "seeds")
    install("valleys", 1, version=99)
    assert count_missing(study, "seeds") == 0
    install("ncd", 1, version=99)
    assert count_missing(study, "seeds") == 3


@pytest.mark.parametrize(
    "path", [*(f"results/{name}/" for name in SECTIONS), "items/2/", "ranking.csv", "agreement.tex"]
)
def test_a_second_visit_reads_no_answer(study, import_table, admin_client, path):
    import_table("flat,pair,trio\n1,2,3\n1,2,4\n")
    visits = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            text = text_of(admin_client.get(STUDY + path))
        visits.append((text, any('"survey_answer"' in each["sql"] for each in queries)))
    assert visits == [(text, True), (text, False)]


def test_every_change_of_an_answer_shows_at_once(study, import_table, admin_client, client):
    def votes():
        """For the first item, with the unfinished."""
        row = admin_client.get(STUDY + "items.csv?unfinished").text.splitlines()[1].split(",")[4:8]
        page = text_of(admin_client.get(STUDY + "results/items/?unfinished"))
        assert f"flat {' '.join(row)}" in page
        return "".join(row)

    assert votes() == "0000"
    take_part(client, pages=1)
    assert votes() == "0100"
    form = form_of(client.get("/s/small/1/"))
    client.post("/s/small/1/", form | {name: 3 for name in form if name.startswith("q1")})
    assert votes() == "0010"
    code = code_on(take_part(Client(), choose=lambda _: 4))
    assert votes() == "0011"
    import_table("flat,pair,trio\n1,2,3\n", "--wave=a")
    assert votes() == "1011"
    import_table("flat,pair,trio\n2,2,3\n", "--replace-wave=a")
    assert votes() == "0111"
    Client().post("/s/small/withdraw/", {"code": code})
    assert not Cached.objects.exists()
    assert votes() == "0110"
    assert "flat 0 1 0 0" in text_of(admin_client.get(STUDY + "results/items/"))


def test_methods_wording_and_releases_show_at_once(
    study, import_table, admin_client, command, tmp_path, install, settings
):
    def page():
        return text_of(admin_client.get(STUDY))

    import_table("flat,pair,trio\n" + "4,3,1\n" * 3)
    assert "Mine" not in page()
    for ks, is_best in [("431", True), ("124", False)]:
        (path := tmp_path / "k.csv").write_text("item,k\nflat,{}\npair,{}\ntrio,{}".format(*ks))
        command("own_method", "small", "Mine", path)
        assert "Mine" in page() and ("Mine 1.00" in page()) == is_best
    command("own_method", "small", "Mine", "--remove")
    assert "Mine" not in page()

    form = form_of(admin_client.get(path := STUDY + "design/settings/"))
    admin_client.post(path, form | {"title": "Corrected"})
    assert "Corrected" in page()

    for k in (1, 2):
        install("new", k, version=k)
        assert f"new Your own method {k}" in text_of(admin_client.get(STUDY + "items/1/"))

    page()
    stamps = set(Cached.objects.values_list("stamp"))
    settings.VERSION += ".post1"
    page()
    assert set(Cached.objects.values_list("stamp")) - stamps


def test_a_kept_page_has_the_present_state_and_each_researchers_token(study, admin_client):
    assert "Close study" in admin_client.get(STUDY).text
    admin_client.post(STUDY + "change/", {"action": "close"})
    assert "Open study" in admin_client.get(STUDY).text
    assert b"csrf" not in bytes(Cached.objects.get().content)


def test_results_show_when_the_disk_is_full(study, import_table, admin_client, export):
    def full(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    import_table("flat,pair,trio\n1,2,3\n1,2,4\n")
    Computed.objects.all().delete()
    with connection.execute_wrapper(full):
        assert "0.5385" in text_of(admin_client.get(STUDY))
        assert len(export("items")) == 3
    assert not Cached.objects.exists() and not Computed.objects.exists()
