import io
import re
import subprocess
import sys
import zipfile
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from analysis.methods.registry import METHODS
from analysis.study.report import package
from analysis.study.result_options import Options
from generator.errors import InputError
from tests.support import form_of, package_from, records, take_part, text_of
from tests.usual_parts import FIGURES, SECTIONS, TABLES

STUDY = "/admin/studies/small/"
PAGES = [STUDY, *(f"{STUDY}results/{section}/" for section in SECTIONS)]
RICH = """
title = "Rich"
allow_skip = true
repeats = 1
min_consistency = 1
items_per_respondent = 4
items = [
  { name = "=one", family = "lognormal", tags = ["-skew"], grid = { n = [50, 80] } },
  { name = "two", family = "mixture", centers = [0, 9], tags = ["-skew"], n = 50 },
  { name = "three", family = "mixture", centers = [0, 9, 18], grid = { n = [50, 80] } },
  { name = "check", family = "mixture", centers = [0, 50], n = 50, role = "check", expected = 2 },
]
"""


@pytest.fixture
def add_method(command, tmp_path):
    def add(name, text="item,k\nflat,1\npair,2\ntrio,3\n"):
        (path := tmp_path / "picks.csv").write_text(text, encoding="utf-8")
        command("own_method", "small", "--", name, path)

    return add


@pytest.fixture
def rich(make_study, import_table, add_method):
    """With blanks, two sources, tags, exclusions, drop-out and a method of its own."""
    study = make_study(text=RICH)
    names = [item.name for item in study.main_items]
    import_table(",".join(names) + "\n1,1,2,3,3\n1,2,2,,3\n2,1,2,3,4\n,,,,3\n")
    for answer in (2, 2, 1):
        take_part(Client(), choose=lambda _, answer=answer: answer)
    take_part(Client(), choose=lambda number: 2 if number < 6 else 3)
    take_part(Client(), pages=1)
    add_method(
        "@mine",
        "item,k\n" + "".join(f"{name},{k}\n" for name, k in zip(names, "11237", strict=True)),
    )
    return study


def test_three_items_give_figures_but_no_verdict(study, import_table, add_method, admin_client):
    import_table("flat,pair,trio\n4,3,1\n4,3,1\n4,3,2\n")
    add_method("Mine", "item,k\nflat,9\npair,3\ntrio,1\n")
    page = text_of(admin_client.get(STUDY))
    assert "No verdict yet: an interval needs 5 samples" in page and "Mine 1.00" in page
    assert "3 respondents on 3 items" in page and "majority needs 4 votes" in page
    assert "No verdict: an interval needs" in text_of(
        admin_client.get(STUDY + "results/differences/")
    )


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("2,2,2\n2,2,2", "every answer is the same"),
        ("1,2,3", "no item has two answers to compare"),
        ("1,,\n,2,\n,,3", "no item has two answers to compare"),
        (",2,\n,2,", "every answer is the same"),
        (None, "there are no answers"),
    ],
    ids=["unanimous", "one respondent", "no overlap", "one item", "nobody"],
)
def test_what_is_undefined_says_why_and_nothing_crashes(
    study, import_table, export, admin_client, rows, reason
):
    if rows:
        import_table("flat,pair,trio\n" + rows)
    pages = [text_of(admin_client.get(url)) for url in PAGES]
    assert f"undefined {reason}" in pages[0].split("People among themselves")[1][:100]
    tables = {name: export(name) for name in TABLES}
    [people] = [
        row for row in tables["agreement"] if row["subset"] == "all" and row["a"] == row["b"]
    ]
    assert people["kappa"] == people["alpha_low"] == "" and reason in people["undefined_because"]
    assert not re.search(r"\bnan\b|\binf\b|None", str([pages, tables]))
    assert all(row["undefined_because"] for row in tables["agreement"] if not row["kappa_low"])


def test_subgroups_and_quality(rich, export, admin_client):
    people = {row["subset"]: row for row in export("agreement") if row["a"] == row["b"]}
    assert {
        name: int(row["respondents"])
        for name, row in people.items()
        if "=" not in name or "source" in name
    } == {
        "source=collected": 2,
        "source=imported": 4,
        "with_excluded": 8,
        "all": 6,
    }
    assert people.keys() >= {"n=50", "n=80", "family=lognormal", "family=mixture", "tag=-skew"}
    assert [(row["measure"], row["count"], row["of"]) for row in export("quality")] == [
        *[
            ("stopped_on_page", "0", "5"),
            ("stopped_on_page", "1", "5"),
            ("stopped_on_page", "0", "4"),
        ],
        ("failed_check", "1", "4"),
        *[("repeats_answered_alike", "3", "4"), ("repeats_answered_alike", "2", "2")],
        *[("excluded", "1", "9"), ("excluded", "1", "9")],
    ]
    assert "left out (6) The excluded counted (8)" in text_of(
        admin_client.get(STUDY + "results/quality/")
    )
    assert "A word describes the estimate" in admin_client.get(STUDY + "results/subgroups/").text


def test_confusion_and_disputed_items(study, import_table, export, admin_client):
    import_table("flat,pair,trio\n1,2,3\n1,2,3\n2,2,4\n3,2,3\n")
    met = {
        (row["majority"], row["answer"])
        for row in export("confusion")
        if (row["method"], row["items"]) == ("sc", "1")
    }
    assert met == {("1", "2"), ("2", "2"), ("3", "3")}
    assert "SC (1 of 3) flat" in text_of(admin_client.get(STUDY + "results/confusion/"))
    page = text_of(admin_client.get(STUDY + "results/items/"))
    assert "flat 2 1 1 0 17% trio 0 0 3 1 50% Items" in page


@pytest.mark.parametrize("name", [*(f"figures/{name}" for name in FIGURES), "items/1/centers"])
def test_figures_download_as_pdf_and_png(study, command, admin_client, name):
    command("simulate", "small", "--respondents", 5)
    for format, start in [("pdf", b"%PDF"), ("png", b"\x89PNG")]:
        assert admin_client.get(f"{STUDY}{name}.{format}").content.startswith(start)
    assert name.startswith("items") or "imulated" in admin_client.get(f"{STUDY}{name}.svg").text


def test_a_methods_name_stays_text(study, import_table, add_method, admin_client, command, export):
    import_table("flat,pair,trio\n1,2,3\n1,2,4\n1,2,3\n")
    add_method(name := "=<i>$x_1$ 50% \\a 峰")
    for url in [*PAGES, STUDY + "methods/", STUDY + "items/1/"]:
        assert "<i>" not in admin_client.get(url).text
    assert "=&lt;i&gt;$x_1$ 50% \\a 峰" in admin_client.get(STUDY + "figures/ranking.svg").text
    assert "'" + name in {row["method"] for row in export("ranking")}
    latex = command("export", "small", "agreement", "--latex")
    assert r"=\textless{}i\textgreater{}\$x\_1\$ 50\% \textbackslash{}a " in latex
    assert latex == admin_client.get(STUDY + "agreement.tex").text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("SC+", "", "is taken"),
        ("majority", "", "is taken"),
        ("a", "item,k\nflat,1\n", "These have none: pair, trio"),
        ("a", "item,k\nflat,1\nFLAT,2\n", "Line 3.*has a pick already"),
        ("a", "item,k\nflot,1\n", "Line 2.*not an item"),
        ("a", "item,k\nflat,0\n", "Line 2, column 'k'"),
        ("a", "flat,1\n", "columns item and k"),
    ],
)
def test_a_faulty_method_is_refused(study, add_method, name, text, message):
    with pytest.raises(InputError, match=message):
        add_method(name, text)


def test_an_own_method_is_uploaded_outdated_and_removed(study, admin_client, export):
    def own():
        return {row["method"] for row in export("choices")} - METHODS.keys()

    file = SimpleUploadedFile("p.csv", b"Picks\n;Item;mine\n0;TRIO;3,0\n1;pair;2,0\n2;flat;1,0\n")
    admin_client.post(STUDY + "methods/", {"method": "Mine", "file": file})
    for path, change, left in [
        ("settings/", {"title": "New"}, {"Mine"}),
        ("1/", {"seed": 5}, set()),
    ]:
        url = STUDY + "design/" + path
        admin_client.post(url, form_of(admin_client.get(url)) | change | {"save": ""})
        assert own() == left
    assert "items have changed" in admin_client.get(STUDY + "methods/").text
    assert "Remove Mine?" in admin_client.get(removal := STUDY + "methods/?remove=Mine").text
    assert "items have changed" in admin_client.get(STUDY + "methods/").text
    for told in ("Mine is removed", "removed already"):
        assert told in admin_client.post(removal, follow=True).text
    assert "items have changed" not in admin_client.get(STUDY + "methods/").text


def test_the_package_recomputes_without_modesurvey(rich, command, admin_client, tmp_path):
    command("report", "small", "--output", path := tmp_path / "report.zip")
    archive = zipfile.ZipFile(path)
    archive.extractall(folder := tmp_path / "unpacked")
    script = folder / "recompute.py"
    assert "modesurvey" not in "".join(
        re.findall(r"(?m)^\s*(?:from|import) .*", script.read_text())
    )
    result = subprocess.run([sys.executable, "-I", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    ours, theirs = records(command("export", "small", "agreement")), records(result.stdout)
    assert len(ours) == len(theirs) > 100
    for one, other in zip(ours, theirs, strict=True):
        for key in ("kappa", "alpha", "alpha_ordinal"):
            assert float(one[key] or 9) == pytest.approx(float(other[key] or 9), abs=1e-9)

    for name in ("ratings", "stimuli"):
        assert archive.read(f"tables/{name}.csv").decode() == command("export", "small", name)
    answers = (folder / "tables/responses.csv").read_text()
    assert not re.search(r"date|seconds|\d{4}-\d\d", answers)
    (folder / "tables/responses.csv").write_text(answers.replace(",two,2,", ",two,3,", 9))
    assert subprocess.run([sys.executable, "-I", script], capture_output=True).returncode == 1

    names = set(archive.namelist())
    assert names >= {f"tables/{name}.csv" for name in TABLES} | {
        f"figures/{name}.png" for name in FIGURES
    }
    assert not re.search(r'(src|href)="(?!data:|#)', archive.read("report.html").decode())
    paragraph = archive.read("methods.txt").decode()
    for fact in (
        "balanced subset of 4",
        "numbered 5, of whom 4",
        "applied to 2",
        "Gwet",
        "(@mine)",
    ):
        assert fact in paragraph
    again = zipfile.ZipFile(io.BytesIO(package_from(admin_client)))
    assert [name for name in names if again.read(name) != archive.read(name)] == []


def test_the_same_answers_in_another_study_give_the_same_tables(make_study, import_table, command):
    rows = ["1,2,3", "1,2,", "2,2,3", "1,3,4", "1,1,3"]
    for slug, order in [("one", 1), ("two", -1)]:
        make_study(slug=slug)
        import_table("\n".join(["flat,pair,trio", *rows[::order]]), slug=slug)
    for table in TABLES.keys() - {
        "responses",
        "respondents",
        "ratings",
    }:  # these hold the random labels
        assert command("export", "one", table) == command("export", "two", table)


def test_the_package_tells_its_progress_and_can_be_cancelled(study, import_table):
    def progress(stage, done, total):
        assert 0 <= done < total
        steps.append(stage)
        if steps.count("Drawing the items") == 2:
            raise InterruptedError

    import_table("flat,pair,trio\n1,2,3\n")
    steps = []
    with pytest.raises(InterruptedError), mock.patch.object(package, "FIGURES", {}):
        package.write_package(study, Options(), io.BytesIO(), progress)
    assert {"Computing the tables", "Writing the values", "Writing the responses"} < set(steps)
