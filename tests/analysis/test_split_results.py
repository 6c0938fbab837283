"""The splits' pages, tables and package, on simulated and on given marks."""

import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from unittest.mock import Mock
from zipfile import ZipFile

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from analysis.methods.installed import InstalledMethod
from analysis.methods.registry import INSTALLED, METHODS, Method
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.latex import LATEX_TABLES
from analysis.study.marks.split_words import split_findings, split_headline
from analysis.study.pooling.pool import pool
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from generator.errors import InputError
from modesurvey import load_study
from tests.support import records, text_of

ASKED = 'ask = ["splits"]\nmethods = ["ncdc", "valleys"]\n'
CHARTS = """
title = "Charts"
ask = ["count", "splits"]
methods = ["ncdc", "valleys"]
[[items]]
name = "p"
family = "blobs"
n = 100
centers = [-9, -3]
std = 1.3
replicates = 3
grid = { chart = ["histogram", "strip"] }
"""
STUDY = "/admin/studies/small/"


def given(items=12, people=8, **breaks):
    """Everyone marks near the middle of each item, and each method at its own share of it."""
    random = np.random.default_rng(0)
    shown = [
        RatedItem(f"i{at}", at + 1, random.random(50), 9, {"family": "uniform"})
        for at in range(items)
    ]
    who, item = np.ones((people, items)).nonzero()
    marks = random.normal(0.5, 0.03, (len(who), 1)).tolist()
    counts = Answers(who, item, np.full(len(who), 2), np.zeros(len(who), bool))
    statuses = np.ones(people, bool), np.full(people, "", "U9"), np.full(people, "imported")
    labels = np.arange(people).astype(str), np.full(people, "")
    return Dataset(
        shown,
        list("123"),
        Respondents(*statuses, np.zeros(people, int), *labels),
        counts,
        own_methods=dict.fromkeys(breaks, [2] * items),
        own_breaks={key: [[at]] * items for key, at in breaks.items() if at},
        methods=[],
        questions={"splits": list("123")},
        others={"splits": replace(counts, marks=marks)},
    )


def table(dataset, name="split_ranking", **options):
    header, *rows = RESULT_TABLES[name](Results(dataset, Options(**options)))
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_headline_goes_to_a_ranked_method_and_names_those_without_breaks():
    dataset = given(tuned=0.5, near=0.47, far=0.1, counting=None)
    results = Results(dataset := replace(dataset, tuned_methods=["tuned"]), Options())
    sentences = split_findings(results)
    assert sentences[0].startswith("In-sample methods aside, the breaks of near are closest to")
    assert sentences[-1] == "Left out for giving only a count, and no breaks: counting."
    assert [(row["method"], row["rank"], row["verdict"]) for row in table(dataset)] == [
        ("tuned", None, "no verdict"),
        ("near", 1, "cannot be separated"),
        ("far", 2, "worse"),
        ("counting", None, None),
        ("people", None, None),
    ]
    assert "Typical person & $0." in LATEX_TABLES["split_ranking"](results)


def test_the_sure_ranking_has_no_index_from_unsure_answers():
    dataset = given(near=0.5)
    dataset.questions["confidence"], dataset.others["confidence"] = list("abcd"), dataset.answers
    assert "rand" in table(dataset, "ranking")[0]
    assert "rand" not in table(dataset, "sure_ranking")[0]


@pytest.mark.parametrize(("items", "people"), [(4, 8), (12, 2), (12, 1), (12, 0)])
def test_too_little_gives_no_verdict(items, people):
    dataset = given(items, people, near=0.5, far=0.1)
    rows = table(dataset) + table(dataset, "split_differences")
    assert {row["verdict"] for row in rows} <= {"no verdict", "undefined", None}
    assert not any(row.get("rank") for row in rows)
    assert all("No verdict" in each for each in split_headline(Results(dataset, Options())))


def test_an_installed_method_has_breaks_only_if_it_gave_them(monkeypatch):
    for key, function in {"cuts": lambda values: [0.5], "counts": lambda values: 2}.items():
        method = InstalledMethod(Mock(load=Mock(return_value=function)), "package", "1")
        monkeypatch.setitem(INSTALLED, key, method)
        monkeypatch.setitem(METHODS, key, Method(key, "", method.pick))
    rows = table(replace(given(2), methods=["cuts", "counts"]))
    assert rows[0]["rand"] > 0.7 and rows[1]["undefined_because"] == "it gives only a count"


def test_skips_and_repeats_never_count_and_others_by_the_switches():
    dataset = given(1, near=0.5)
    answers = dataset.others["splits"]
    dataset.respondents.finished[0], dataset.respondents.excluded[1] = False, "too_fast"
    answers.value[2], answers.repeat[3] = 0, True
    switches = [{}, {"unfinished": True}, {"unfinished": True, "excluded": True}]
    assert [table(dataset, "split_items", **each)[0]["answers"] for each in switches] == [4, 5, 6]


def test_two_halves_pool_to_the_whole():
    whole = given(near=0.5)

    def half(kept):
        counts = Answers(*(each[kept] for each in list(vars(whole.answers).values())[:4]))
        marks = np.array(whole.others["splits"].marks)[kept].tolist()
        return replace(whole, answers=counts, others={"splits": replace(counts, marks=marks)})

    first = whole.answers.respondent < 3
    pooled = pool({"a": half(first), "b": half(~first)}).dataset
    for found, expected in zip(table(pooled), table(whole), strict=True):
        assert found == pytest.approx(expected)
    partly = pool({"a": half(first), "b": replace(half(~first), others={}, questions={})}).dataset
    assert table(partly)[0]["respondents"] == 3
    assert "The answers to “splits” come from a alone." in partly.notes


def test_the_exported_index_is_scikit_learns_on_the_exported_marks(make_study, command, export):
    make_study(ASKED)
    command("simulate", "small", "--respondents", 4)
    values, labels = defaultdict(list), defaultdict(lambda: defaultdict(list))
    for row in export("stimuli"):
        values[row["item"]].append(float(row["value"]))
    for row in export("splits") + export("breaks"):
        own = labels[row["item"]][row.get("respondent") or row["method"]]
        own += [float(row["position"].lstrip("'"))] if row["position"] else []
    expected = defaultdict(list)
    for item, own in labels.items():
        own = {who: np.digitize(values[item], marks) for who, marks in own.items()}
        valleys = own.pop("valleys"), own.pop("ncdc")
        expected["valleys"] += [adjusted_rand_score(valleys[0], each) for each in own.values()]
        expected["people"] += [adjusted_rand_score(*two) for two in combinations(own.values(), 2)]
    found = {row["method"]: float(row["rand"]) for row in export("split_ranking")}
    assert all(
        found[who] == pytest.approx(np.mean(own), abs=1e-12) for who, own in expected.items()
    )


def test_a_study_of_counts_has_none_of_it(study, admin_client, export):
    with pytest.raises(InputError, match="does not ask for splits"):
        export("split_ranking")
    assert admin_client.get(STUDY + "results/splits/").status_code == 302
    assert admin_client.get(STUDY + "items/1/marks/figure.png").status_code == 404


@pytest.mark.further
def test_the_pages_before_and_after_answers_and_together(make_study, command, admin_client):
    make_study(text=CHARTS)
    assert "Nothing to show yet" in text_of(admin_client.get(STUDY + "results/splits/"))
    assert "No marks to count yet" in text_of(admin_client.get(STUDY + "items/1/"))
    make_study(ASKED, slug="other")
    for slug in ("small", "other"):
        command("simulate", slug, "--respondents", 5)
    for study in (STUDY, "/admin/studies/other+small/"):
        assert "Where the groups split: " in text_of(admin_client.get(study))
        page = text_of(admin_client.get(study + "results/splits/"))
        assert "Typical simulated respondent" in page and "Splits at each level" in page
        assert "of 5 simulated respondents" in text_of(admin_client.get(study + "items/2/"))
        assert admin_client.get(study + "items/2/marks/figure.pdf").content.startswith(b"%PDF")
        rows = records(admin_client.get(study + "items/2/split_items.csv").content.decode())
        assert [row["who"] for row in rows] == ["ncdc", "valleys", "people"]


@pytest.mark.further
def test_the_package_recomputes_and_loads(make_study, command, admin_client, export, tmp_path):
    make_study(text=CHARTS)
    command("simulate", "small", "--respondents", 6)
    command("report", "small", "--output", path := tmp_path / "report.zip")
    ZipFile(path).extractall(folder := tmp_path / "package")
    assert "adjusted Rand index" in (folder / "methods.txt").read_text()
    assert (folder / "figures/splits.pdf").exists()

    def recomputed(script):
        return subprocess.run([sys.executable, folder / script], capture_output=True, text=True)

    assert (done := recomputed("recompute.py")).returncode == 0, done.stderr
    assert "The splits’ figures equal their table." in done.stderr
    marks = (folder / "tables/splits.csv").read_text().splitlines(keepends=True)
    (folder / "tables/splits.csv").write_text("".join(marks[:1] + marks[2:]))
    assert recomputed("recompute_splits.py").returncode == 1

    study = load_study(path)
    for name, title in [
        ("split_ranking", "rand"),
        ("split_levels", "rand"),
        ("splits", "position"),
    ]:
        expected = [float(row[title] or "nan") for row in export(name)]
        assert study.table(name)[title].tolist() == pytest.approx(expected, nan_ok=True)
    mine = {"middle": lambda values: [-6], "two": lambda values: 2}
    rands = study.compare(mine).set_index("method")["rand"]
    assert rands["middle"] > 0.5 and np.isnan(rands["two"])
    ranking = study.compare(mine, "split_ranking").set_index("method")
    assert ranking["undefined_because"]["two"] == "it gives only a count"
    with pytest.raises(InputError, match="no table 'stimuli' to compare"):
        study.compare(mine, "stimuli")
