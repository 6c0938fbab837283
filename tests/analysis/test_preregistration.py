"""A preregistration says what was so, never changes, and shows every departure from it."""

import hashlib
import io
import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from django.utils import timezone

from analysis.methods.registry import METHODS
from analysis.models import Preregistration
from analysis.study.preregistration.departures import departures, has_other_picks
from analysis.study.preregistration.primary import primary_findings
from analysis.study.preregistration.record import APPENDIX, Preregistered
from analysis.study.ranking import differences, ranking
from analysis.study.report import package
from analysis.study.result_options import Options
from analysis.study.stored.loading import results_of as stored_results
from analysis.study.stored.preregistering import methods_of
from modesurvey import load_study
from survey import lifecycle
from survey.imports.storage import delete_import
from survey.models import Study
from tests.analysis.test_claims import POOR, SIX, TRUTH, noisy, results_of
from tests.support import form_of, package_from, run, take_part, text_of

STUDY = "/admin/studies/small/"
PAGE = STUDY + "preregister/"
CHOICES = {"first": "ncdc", "second": "sc", "sample_size": 4, "hypothesis": "<b>NCDC</b>\nwins."}
ANSWERS = "flat,pair,trio\n1,2,3\n1,2,3\n1,2,4\n2,2,3\n"


@pytest.fixture
def study(make_study):
    return make_study('methods = ["sc", "ncdc"]\ncompletion_code = "PAY111"\nconsent = "PAY111"\n')


@pytest.fixture
def preview(admin_client):
    def call(**choices):
        page = admin_client.post(PAGE, CHOICES | choices)
        return form_of(page) | {"confirm": page.context["hash"]}

    return call


@pytest.fixture
def register(admin_client, preview):
    return lambda **choices: admin_client.post(PAGE, preview(**choices))


@pytest.fixture
def upload(command, tmp_path):
    def call(last, *options):
        (path := tmp_path / "picks.csv").write_text(f"item,k\nflat,1\npair,2\ntrio,{last}\n")
        command("own_method", "small", "Mine", path, *options)

    return call


def listed(**options):
    return " ".join(departures(stored_results(Study.objects.get(), Options(**options))))


def change(client, path="design/settings/", **fields):
    assert client.post(STUDY + path, form_of(client.get(STUDY + path)) | fields).status_code == 302


def test_the_download_is_what_was_previewed(study, admin_client, preview):
    confirmed = preview()
    assert not Preregistration.objects.exists()
    page = admin_client.post(PAGE, confirmed, follow=True)
    file = admin_client.get(PAGE + "1.txt")
    assert hashlib.sha256(file.content).hexdigest() == confirmed["confirm"]
    assert confirmed["confirm"] in text_of(page) and "<b>NCDC" not in page.text
    assert f"Made on {timezone.localdate()} " in file.text and not re.search(r"\d:\d\d", file.text)
    assert "No. When this was made" in file.text and "<b>NCDC</b> wins." in file.text
    assert hashlib.sha256(study.items.first().picture.encode()).hexdigest() in file.text
    assert "PAY111" not in file.text and admin_client.get(PAGE + "2.txt").status_code == 404
    assert not lifecycle.copy_study(study, "copy").preregistration_set.exists()


@pytest.mark.further
def test_mistakes_and_an_outdated_preview_store_nothing(study, admin_client, preview, import_table):
    change(admin_client, quota=30)
    for wrong, said in [({"second": "ncdc"}, "another method"), ({"sample_size": 31}, "quota")]:
        assert said in text_of(admin_client.post(PAGE, CHOICES | wrong))
    confirmed = preview()
    import_table(ANSWERS)
    page = text_of(admin_client.post(PAGE, confirmed))
    assert "since your preview" in page and "Yes. When this was made, 4 respondents had" in page
    assert not Preregistration.objects.exists()


def test_only_members_can(study, client, django_user_model):
    client.force_login(django_user_model.objects.create(username="other", is_staff=True))
    assert client.post(PAGE, CHOICES).status_code == 404


@pytest.mark.further
def test_a_new_version_names_the_old_one(study, register, command):
    register()
    command("simulate", "small", "--respondents", 2)
    register(second="people")
    first, second = (each.document for each in Preregistration.objects.all())
    assert hashlib.sha256(first.encode()).hexdigest() in second and "No. When" in second
    assert "The respondents are simulated." in listed()


def test_after_an_answer_even_a_deleted_one_there_are_only_notes(
    study, admin_client, register, preview, import_table
):
    register()
    swap = preview(second="people")
    import_table(ANSWERS)
    assert "Preregistered, with departures: no verdict on" in text_of(admin_client.get(STUDY))
    assert "is final" in text_of(admin_client.post(PAGE, swap))
    admin_client.post(PAGE, {"note": "We meant the typical person."})
    assert f"{timezone.localdate()}: We meant" in text_of(admin_client.get(STUDY))
    delete_import(study.imports.get())
    assert "is final" in text_of(admin_client.post(PAGE, swap))
    assert "4 respondents were deleted" in listed() and Preregistration.objects.count() == 1


@pytest.mark.further
def test_a_first_one_after_answers_says_so(study, admin_client, register, import_table):
    import_table(ANSWERS)
    admin_client.get(STUDY)  # which is kept
    register()
    page = text_of(admin_client.get(STUDY))
    assert "Registered after answers existed: " in page and "4 respondents had answered" in page


@pytest.mark.further
def test_changes_to_a_draft_are_listed(study, admin_client, register):
    lifecycle.return_to_draft(study)
    register()
    change(admin_client, completion_code="PAY222", consent="PAY222")
    assert listed() == "The sample size of 4 is not reached: the results count 0."
    change(admin_client, order="random", repeats=1, min_consistency=0.5, question="How many?")
    change(admin_client, "design/1/", n=40, save="")
    change(admin_client, "design/2/", bins=7, save="")
    change(admin_client, "design/3/", name="three", save="")
    found = listed()
    for part in [
        "1 item removed: trio. 1 item added: three. 1 item with other values: flat.",
        "1 item drawn differently: pair.",
        "of the repeated items; the registered ones, no one.",
        "The setting order changed from fixed to random.",
        "The wording changed in the question (",
    ]:
        assert part in found


def test_changes_in_the_field_are_listed(
    study, admin_client, client, register, upload, monkeypatch, settings
):
    upload(3)
    register(first="Mine")
    take_part(client, consent="yes")
    for text in ("Good luck", "Small"):
        change(admin_client, title=text)
    upload(4, "--tuned")
    admin_client.post(STUDY + "methods/", {"choose": "", "compared": ["sc", "ncd"]})
    monkeypatch.setitem(METHODS, "sc", replace(METHODS["sc"], version=99))
    settings.VERSION = "99"
    found = listed(unfinished=True, interval="items")
    for part in [
        "the title changed and was changed back",
        "No longer compared: NCDC. Added to the comparison: NCD.",
        "SC ran in version 1.99, and not 1.1.",
        "The picks of Mine were replaced. Mine is now marked in-sample.",
        "ran in modesurvey 99",
        "Unfinished respondents are counted too. The intervals are over samples only",
    ]:
        assert part in found
    assert "since the picks of Mine are not the registered" in text_of(admin_client.get(STUDY))


@pytest.mark.further
def test_the_package_holds_it(study, admin_client, register, import_table, monkeypatch):
    monkeypatch.setattr(package, "FIGURES", {})
    register(second="people")
    register()
    import_table(ANSWERS + "1,1,1\n")
    admin_client.post(PAGE, {"note": "Paid with PAY111"})
    archive = ZipFile(io.BytesIO(package_from(admin_client)))
    digest = hashlib.sha256(archive.read("preregistration.txt")).hexdigest()
    for name in ("report.html", "methods.txt"):
        text = archive.read(name).decode()
        assert digest in text and "4 was passed" in text and "5 respondents were imported" in text
        assert "Paid with […]" in text
    stored = stored_results(Study.objects.get(), Options()).dataset.preregistered
    assert Preregistered.from_package(archive) == stored and len(stored.documents) == 2
    with ZipFile(forged := io.BytesIO(), "w") as copy:
        for name, text in stored.files():
            copy.writestr(name, text.replace("NCDC", "NCD"))
    with pytest.raises(ValueError, match="does not match its hash"):
        Preregistered.from_package(ZipFile(forged))


@pytest.mark.further
def test_a_package_gives_the_dashboards_findings(
    make_study, admin_client, register, command, monkeypatch, tmp_path
):
    monkeypatch.setattr(package, "FIGURES", {})
    names = [item.name for item in make_study(text=SIX).main_items]
    picks = "".join(f"{name},{k}\n" for name, k in zip(names, "112234", strict=True))
    (path := tmp_path / "picks.csv").write_text("item,k\n" + picks)
    command("own_method", "small", "Mine", path)
    register(first="Mine", second="people")
    path.write_text(",".join(names) + "\n1,1,2,2,3,3" * 3 + "\n1,2,2,2,3,3\n1,1,2,3,3,4")
    command("import_responses", "small", path)
    change(admin_client, question="How many?")
    (path := tmp_path / "report.zip").write_bytes(package_from(admin_client))
    found = " ".join(" ".join(load_study(path).findings()).split())
    assert "The difference is" in found and "The wording changed" in found
    page = text_of(admin_client.get(STUDY))
    for sentence in load_study(path).findings():
        assert " ".join(sentence.split()).rstrip(".") in page


@pytest.mark.further
@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_it(study, register, command, tmp_path):
    register(hypothesis="Größer, 更多")
    command("backup", tmp_path / "b.zip")
    assert run(tmp_path / "data", "restore", "b.zip", env={"DATABASE_URL": ""}).returncode == 0
    with closing(sqlite3.connect(tmp_path / "data/modesurvey.sqlite3")) as restored:
        [[text]] = restored.execute("SELECT document FROM analysis_preregistration")
    assert text == Preregistration.objects.get().document


def said(primary, table, planned=15, **picks):
    results = results_of(table, **picks)
    frozen = {
        "primary": primary,
        "sample_size": planned,
        "respondents": {"answered": 0, "deleted": 0, "withdrawn": 0},
        "methods": methods_of(results.dataset),
        "items": {each.name: {"role": "main", "values": each.digest} for each in results.items},
    }
    record = Preregistered([APPENDIX + json.dumps(frozen)])
    results.dataset = replace(results.dataset, preregistered=record)
    return " ".join(primary_findings(results)).replace("\xa0", " ")


def test_the_primary_comparison_is_not_adjusted_for_the_other_methods():
    fair = np.where(np.arange(40) < 7, TRUTH % 4 + 1, TRUTH)
    picks = {"Good": TRUTH, "Fair": fair} | {f"Poor {n}": np.roll(POOR, 4 * n) for n in range(5)}
    results = results_of(noisy(15), **picks)
    among_all = differences(results, ranking(results))[0].verdict
    assert among_all.word == "cannot be separated"
    text, gap = said(["Fair", "Good"], noisy(15), **picks), among_all.gap.alone
    assert ": Good is closer to people than Fair." in text
    assert f"difference is {gap.value:.2f} (95% interval {gap.low:.2f} to {gap.high:.2f})" in text


@pytest.mark.parametrize(
    ("primary", "people", "tuned", "expected"),
    [
        (["Good"], 15, (), ": Good does better than the typical person."),
        (["Good", "Same"], 15, (), "give the same answers"),
        (["Poor", "Good"], 15, ["Good"], "no verdict on Good against Poor: the lead of an in-"),
        (["Good", "Poor"], 2, (), "only 2 of the 15 planned respondents: no verdict on"),
        (["Good"], 3, (), "needs 4 votes on each item"),
    ],
)
def test_its_verdict_follows_the_usual_rules(primary, people, tuned, expected):
    assert expected in said(primary, noisy(people), tuned=tuned, Good=TRUTH, Same=TRUTH, Poor=POOR)


def test_an_upload_cannot_stand_in_for_a_method_that_was_installed():
    results = results_of([[1, 2]] * 3, mine=[1, 2])
    frozen = {"methods": {"mine": {"label": "mine", "version": "mine-package 1.0"}}}
    assert has_other_picks(results, frozen, "mine")


def test_the_document_names_the_chart(study, admin_client, register):
    for number in 1, 2, 3:
        change(admin_client, f"design/{number}/", chart="strip", bins="20", save="")
    register()
    document = Preregistration.objects.get().document
    assert "3 strip plots to analyse" in document and "istogram" not in document
