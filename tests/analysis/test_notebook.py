"""load_study, compare and tune."""

import io
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.notebook.loaded_study import LoadedStudy
from analysis.notebook.source import Source
from analysis.study.result_options import Options
from modesurvey import load_study
from tests.analysis.test_pooling import whole
from tests.support import EVERYTHING, ROOT, run
from tests.usual_parts import TABLES

RELEASES = ROOT / "tests/releases"
ANSWERS = "NA,'=mix,pair,trio\n1,2,2,3\n1,2,2,3\n1,,3,3\n2,1,2,3\n"
AWKWARD = """
title = "<b>Awkward</b>"
methods = ["sc_plus", "valleys"]
allow_skip = true
completion_code = "SECRET42"
items = [
  { name = "NA", family = "values", values = [0.1, 0.30000000000000004, 5], source = "SECRET42" },
  { name = "=mix", family = "pair", n = 50, separation = 3 },
  { name = "pair", family = "blobs", n = 50, centers = [0, 10], std = 1 },
  { name = "trio", family = "blobs", n = 60, centers = [0, 10, 20], std = 1 },
]
"""


def loaded(dataset=None):
    return LoadedStudy([Source("a", "<A>", dataset or whole(), {})], Options())


def kappa(first, second):
    return fleiss_kappa(aggregate_raters(np.column_stack([first, second]))[0])


def check_equal(frame, text):
    """Compares with what pandas alone makes of an exported table."""
    text = re.sub(r"(?m)(^|,)'(?=[=+@-])", r"\1", text)
    expected = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
    assert list(frame) == list(expected) and len(frame) == len(expected)
    for title in frame:
        found, wanted = frame[title], expected[title]
        assert found.isna().tolist() == wanted.isna().tolist(), title
        if pd.api.types.is_numeric_dtype(wanted):
            assert np.allclose(found.dropna().astype(float), wanted.dropna(), 0, 1e-12), title
        else:
            assert list(
                map(str, found.dropna().astype(object if title != "date" else str))
            ) == list(wanted.dropna()), title


def test_compare_calls_once_for_each_sample_and_scores_numbers_and_breaks_alike():
    study, calls = loaded(), []

    def count(values):
        calls.append(k := int(values[0]) % 3 + 1)
        values[:] = 0
        return k

    ranking = study.compare(
        {"count": count, "breaks": lambda values: values[1 : int(values[0]) % 3 + 1]}
    )
    rows = ranking.set_index("method")
    expected = kappa(np.repeat(calls, 2), study.table("items")["majority"])
    assert rows.loc[["count", "breaks"], "majority"].tolist() == pytest.approx([expected] * 2)
    assert rows.loc["count", "majority_low"] < expected and "mine" in rows.index
    assert "count" not in study.table("ranking")["method"].tolist()


def test_tune_holds_each_sample_out():
    # Each setting is right on the sample of its own number, and on no other.
    truth = np.array([1, 2, 3, 1, 2, 3])
    given = whole().answers
    study, calls = (
        loaded(replace(whole(), answers=replace(given, value=truth[given.item // 2]))),
        [],
    )

    def memorised(values, sample):
        calls.append(sample)
        return truth[sample] if values[0] == sample else 4

    tuned = study.tune(memorised, {"sample": np.arange(6)})
    assert len(calls) == 36 and tuned.table["sample"].tolist() == [*range(6)]
    assert tuned.held_out.value == pytest.approx(kappa(truth, [4] * 6))
    best = [tuned(np.array([at])) for at in range(6)]
    assert tuned.in_sample.value == pytest.approx(kappa(truth, best))
    assert tuned.held_out.value < tuned.in_sample.value and repr(tuned).startswith("Held out, κ")
    row = study.compare({"tuned": tuned}).set_index("method").loc["tuned"]
    assert row["in_sample"] and pd.isna(row["rank"])


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda study: study.table("rankings"), "choose from agreement, ranking"),
        (lambda study: study.table("threshold"), "needs the method sc_plus"),
        (lambda study: study.compare(len), "Give each function a name"),
        (lambda study: study.compare({"x": 2}), "a function of the values"),
        (lambda study: study.compare({"Valleys": len}), "a built-in method has it"),
        (lambda study: study.compare({"x": lambda values: 0}), "x returned 0.* failed on i0"),
        (lambda study: study.tune(len, {"k": 2}), "Give the grid as in"),
        (lambda study: study.tune(len, {}), "The grid is empty"),
        (lambda study: study.tune(len, {"a": range(999), "b": range(999)}), "the limit is 1,000"),
        (lambda study: study.tune(len, {"k": [2]}), r"len\(k=2\) raised TypeError"),
        (lambda study: load_study(), "Give a study’s slug"),
        (lambda study: load_study("absent.zip"), "There is no file absent.zip"),
        (lambda study: load_study(__file__), "damaged, or no replication package"),
        (lambda study: load_study(RELEASES / "0.2.0.zip"), "has no run.json"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake(loaded())


def test_a_study_displays_its_text_as_text():
    assert "12 items of 6 samples" in repr(loaded()) and "&lt;A&gt;" in loaded()._repr_html_()


def test_a_mistyped_slug_creates_no_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MODESURVEY_DATA", str(tmp_path / "data"))
    with pytest.raises(ValueError, match="holds no database"):
        load_study("typo")
    assert not list(tmp_path.iterdir())


def altered(source, target, changes):
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            if name not in changes:
                new.writestr(name, old.read(name))
            elif changes[name]:
                new.writestr(name, changes[name](old.read(name).decode()))
    return target


@pytest.mark.further
def test_a_package_gives_the_exported_tables(make_study, import_table, command, tmp_path):
    make_study(text=AWKWARD)
    import_table(ANSWERS, "--wave", "=one")
    import_table("NA,'=mix,pair,trio\n3,3,1,1\n1,4,2,2\n", "--add")
    (picks := tmp_path / "picks.csv").write_text("item,k\nNA,1\n=mix,2\npair,2\ntrio,7\n")
    command("own_method", "small", "+mine", picks, "--tuned")
    command("report", "small", "--include-excluded", "--output", path := tmp_path / "report.zip")
    study = load_study(path)
    assert set(study.tables) == set(TABLES) and study.findings()
    with ZipFile(path) as package:
        assert b"SECRET42" not in package.read("dataset.json")
        for name in TABLES:
            check_equal(study.table(name), package.read(f"tables/{name}.csv").decode())
    kinds = study.table("items").dtypes
    assert [kinds[each].kind for each in ("majority", "tied", "pairs_agreeing")] == [*"ibf"]

    for changes, cause in [
        ({"tables/stimuli.csv": None}, "withholds the items’ values"),
        ({"tables/responses.csv": None}, "withholds the respondents’ answers"),
        ({"tables/stimuli.csv": lambda text: re.sub("trio.*\n", "", text)}, "values of trio"),
        ({"tables/responses.csv": lambda text: text.replace(",trio,3", ",trio,9")}, "damaged"),
        ({"dataset.json": lambda text: json.dumps({"format": 2})}, "newer release"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load_study(altered(path, tmp_path / "altered.zip", changes))
    with pytest.raises(ValueError, match="hold the same answers"):
        load_study([path, path])
    fewer = {"tables/responses.csv": lambda text: re.sub(".*,trio,.*\n", "", text)}
    with pytest.warns(UserWarning, match="withholds 6 of its 23 answers"):
        load_study(altered(path, tmp_path / "altered.zip", fewer))
    foreign = dict.fromkeys(
        ["dataset.json", "tables/choices.csv"], lambda text: text.replace("valleys", "theirs")
    )
    with pytest.warns(UserWarning, match="theirs cannot be run here"):
        items = load_study(altered(path, tmp_path / "altered.zip", foreign)).table("items")
    assert items["theirs"].tolist() == study.table("items")["valleys"].tolist()


@pytest.mark.further
def test_a_slug_gives_what_its_package_and_the_exports_do(tmp_path, database_url, monkeypatch):
    data, env = tmp_path / "data", {"DATABASE_URL": database_url}
    (tmp_path / "all.toml").write_text('methods = ["ncdc"]\n' + EVERYTHING)
    for arguments in [
        "create_study all.toml",
        "simulate all --respondents 40",
        "report all --output r.zip",
    ]:
        assert run(data, *arguments.split(), env=env).returncode == 0
    responses = run(data, "export", "all", "responses", env=env).stdout
    before = contents(data)
    monkeypatch.setenv("DATABASE_URL", database_url)
    monkeypatch.setenv("MODESURVEY_DATA", str(data))
    stored, packed = load_study("all"), load_study(tmp_path / "r.zip")
    check_equal(stored.table("responses"), responses)
    with ZipFile(tmp_path / "r.zip") as package:
        for name in set(stored.tables) - {"responses"}:
            check_equal(stored.table(name), package.read(f"tables/{name}.csv").decode())
            pd.testing.assert_frame_equal(stored.table(name), packed.table(name))
    with pytest.raises(ValueError, match="The studies are: all"):
        load_study("al")
    assert contents(data) == before


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.further
def test_the_database_and_package_of_0_2_0_open_alike_and_stay_as_they_are(tmp_path):
    with ZipFile(RELEASES / "0.2.0.zip") as archive:
        archive.extractall(tmp_path)
    before = contents(tmp_path)
    stored = load_study("all", data=tmp_path / "data")
    assert contents(tmp_path) == before
    with pytest.warns(UserWarning, match="names no waves"):
        packed = load_study(RELEASES / "0.2.0-report.zip")
    without_waves = stored.table("agreement").query("not subset.str.startswith('wave=')")
    pd.testing.assert_frame_equal(without_waves.reset_index(drop=True), packed.table("agreement"))
    for name in ("ranking", "items", "ratings", "stimuli"):
        pd.testing.assert_frame_equal(stored.table(name), packed.table(name))
    with pytest.warns(UserWarning, match="withholds those who started and answered nothing"):
        packed.table("quality")


@pytest.mark.further
def test_the_worked_example_runs_beside_an_event_loop(tmp_path):
    text = (ROOT / "docs/how-to/notebook.md").read_text()
    for line in re.findall(r"(?m)^modesurvey (.*)", text):
        assert run(tmp_path / "data", *line.split()).returncode == 0
    code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", text))
    script = f"""
import asyncio, os
from django.conf import settings
async def cell():
    exec({code!r}, globals())
    assert not os.path.exists("unused")
    assert load_study("everyday", data="data").table("ranking").equals(study.table("ranking"))
    assert not settings.configured and tuned.held_out.low > 0.2
asyncio.run(cell())
"""
    env = os.environ | {"PYTHONPATH": str(ROOT), "MODESURVEY_DATA": "unused"}
    assert b"Held out" in subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=env
    )
