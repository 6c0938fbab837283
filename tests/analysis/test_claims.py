"""No page or export claims more than its answers support."""

import io
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.findings import findings
from analysis.study.ranking import differences, ranking
from analysis.study.result_options import Options
from analysis.study.results import Results
from generator.drawing import svg
from tests.support import package_from, text_of
from tests.usual_parts import FIGURES, LATEX_TABLES, RESULT_TABLES, SECTIONS

STUDY = "/admin/studies/small/"
SIX = """
title = "Six"
methods = ["sc", "ncdc", "sc_plus"]
items = [
  { name = "one", family = "uniform", blocks = [[0, 1]], grid = { n = [40, 60] } },
  { name = "two", family = "blobs", centers = [0, 10], std = 1, grid = { n = [40, 60] } },
  { name = "three", family = "blobs", centers = [0, 10, 20], std = 1, grid = { n = [40, 60] } },
]
"""
WINNER = (
    "closest to people:|scores highest|for the highest score|agrees better than chance|best here"
)
VERDICT = r"(?<!be )(?<!are )separated|data separates|does better|does worse"


@pytest.mark.further
@pytest.mark.parametrize("answers", ["1,1,2,2,3,3", "2,2,2,2,2,2"], ids=["equal", "constant"])
def test_from_no_respondent_to_five(
    make_study, import_table, export, admin_client, tmp_path, answers
):
    names = ",".join(item.name for item in make_study(text=SIX).main_items)
    export("robustness")  # which spares its page the wait for a job
    for people in range(6):
        if people:
            import_table(f"{names}\n{answers}\n", "--add")
        has_majority, has_verdict = people >= 3, people >= 3 and "1" in answers
        urls = [f"results/{section}/" for section in SECTIONS] + ["items/1/"]
        pages = {url: text_of(admin_client.get(STUDY + url)) for url in urls}
        archive = zipfile.ZipFile(io.BytesIO(package_from(admin_client)))
        texts = [*pages.values(), archive.read("methods.txt").decode()]
        texts += [admin_client.get(f"{STUDY}{name}.tex").text for name in LATEX_TABLES]
        texts.append(re.sub(r"<[^>]*>", " ", archive.read("report.html").decode()))
        for text in texts:
            assert not re.search(
                r"\bnan\b|\bNone\b|(?<![−\d])(\d\.\d\d) to \1|\[(\d\.\d\d),\$ & \$\2]", text
            )
            assert has_verdict or not re.search(WINNER, text)
            assert not re.search(VERDICT, text)  # six samples are too few for any
        assert bool(re.search(WINNER, pages["results/overview/"])) == has_verdict
        assert ("Majority: " in pages["items/1/"]) == has_majority
        for section in () if has_majority else ("differences", "subgroups", "robustness"):
            page = pages[f"results/{section}/"]
            assert "3 votes on each item" in page and "undefined" not in page.replace(
                "undefined every", ""
            )

        tables = {name: export(name) for name in RESULT_TABLES}
        for row in (row for rows in tables.values() for row in rows):
            for key in (key for key in row if key.endswith("_low") and row[key]):
                assert float(row[key.replace("_low", "_high")]) - float(row[key]) > 0.2
                assert people > 1 or row.get("respondents") == "0"  # of two methods
            assert row.get("verdict") not in {"separated", "better", "worse"}
        assert any(row["rank"] for row in tables["ranking"]) == has_verdict
        assert any(row["majority"] for row in tables["items"]) == has_majority
        assert bool(tables["threshold"][-1]["threshold"]) == has_verdict
        assert bool(tables["ranking"][-1]["others_majority"]) == (has_verdict and people > 3)
        archive.extractall(folder := tmp_path / str(people))
        subprocess.run(
            [sys.executable, "-I", folder / "recompute.py"], check=True, capture_output=True
        )


TRUTH = np.arange(40) % 4 + 1
POOR = np.where(np.arange(40) % 5 < 2, TRUTH % 4 + 1, TRUTH)


def results_of(table, showings=1, tuned=(), **picks):
    """Each sample is shown in several items, which hold its values in other orders."""
    table = np.array(table).repeat(showings, axis=1)
    items = [
        RatedItem(
            str(at), at + 1, np.roll([0.0, 1, 2, 9 + at // showings], at), at, {"family": "values"}
        )
        for at in range(table.shape[1])
    ]
    count, (who, item) = len(table), table.nonzero()
    people = Respondents(
        np.ones(count, bool), np.full(count, ""), np.full(count, "imported"), np.zeros(count, int)
    )
    answers = Answers(who, item, table[who, item], np.zeros(len(who), bool))
    own = {name: np.repeat(ks, showings).tolist() for name, ks in picks.items()}
    dataset = Dataset(items, list("1234"), people, answers, own_methods=own, methods=[])
    results = Results(replace(dataset, tuned_methods=tuned), Options())
    results.analyses = []  # no built-in method is compared
    return results


def said(results):
    return " ".join(findings(results, ranking(results))).replace("\xa0", " ")


def noisy(people):
    random = np.random.default_rng(0)
    return np.where(random.random((people, 40)) < 0.75, TRUTH, random.integers(1, 5, (people, 40)))


def test_the_words_for_agreement_cover_its_interval():
    assert "(95% interval 0.44 to 0.57) on 40 items, which is moderate." in said(
        results_of(noisy(15))
    )
    assert "which is anywhere from " in said(results_of(noisy(3)))


def test_two_respondents_intervals_are_exported_as_over_items():
    header, people, *_ = RESULT_TABLES["agreement"](results_of(noisy(2)))
    assert people[header.index("interval")] == "items"


def test_a_clear_winner_is_named_with_the_figure_that_is_plotted():
    results = results_of(noisy(15), Good=TRUTH, Poor=POOR)
    text = said(results)
    assert text.startswith("Good is closest to people: κ = 1.00 (95% interval 0.9")
    assert "separates Good from every" in text and "so it does better" in text
    assert "κ with the majority" in svg(*FIGURES["ranking"].plot(results))


def test_a_tie_or_a_narrow_lead_names_no_closest_method():
    assert said(results_of(noisy(15), A=TRUTH, B=TRUTH)).startswith("A and B tie")
    text = said(results_of(noisy(15), A=TRUTH, B=[*POOR[:2], *TRUTH[2:]]))
    assert text.startswith("A scores highest") and "cannot separate A from B" in text


@pytest.mark.parametrize(
    ("table", "headline"),
    [
        ([TRUTH] * 2, "No verdict yet: a majority needs 3 votes on each item."),
        ([TRUTH * (np.arange(40) < 4)] * 9, "No verdict yet: an interval needs 5 samples."),
        ([[2] * 40] * 9, "No verdict: every item has the same majority"),
        (np.random.default_rng(0).integers(1, 5, (9, 40)), "No method is shown to agree better"),
    ],
)
def test_without_evidence_there_is_no_winner_and_no_separation(table, headline):
    results = results_of(table, Good=TRUTH, Poor=POOR, Same=[1] * 40)
    ranks = ranking(results)
    assert said(results).startswith(headline) and not any(each.rank for each in ranks)
    assert not any(each.verdict.is_decided for each in differences(results, ranks))


def test_an_in_sample_method_is_listed_but_wins_nothing():
    results = results_of(noisy(15), tuned=["Tuned"], Tuned=TRUTH, Poor=POOR)
    tuned, poor = ranks = ranking(results)
    assert (tuned.key, tuned.rank, poor.rank) == ("Tuned", None, 1)
    assert tuned.lead.word == differences(results, ranks)[0].verdict.word == "no verdict"
    assert said(results).startswith(
        "In-sample methods aside, Poor agrees better"
    ) and "does better" not in said(results)
    assert "every method is in-sample" in said(results_of(noisy(15), tuned=["A"], A=TRUTH))


@pytest.mark.parametrize("is_published", [True, False])
def test_sc_plus_is_said_to_be_tuned_on_the_published_items(is_published):
    results = results_of(noisy(15), Good=TRUTH)
    recipe = {"family": "uniform", "n": 1000, "blocks": [[0, 4], [5, 9]], "seed": 0, "skip": 2000}
    first = replace(results.items[0], recipe=recipe | {"seed": 0 if is_published else 7})
    dataset = replace(results.dataset, items=[first, *results.items[1:]], own_methods={})
    results = Results(dataset, Options())
    results.ks = {"sc_plus": TRUTH.tolist()}
    for text in said(results), *(table(results) for table in LATEX_TABLES.values()):
        assert ("chose the threshold of SC+ on the published items" in text) == is_published


def test_items_with_the_same_values_are_one_sample():
    once, often = (results_of(noisy(15), showings, Poor=POOR) for showings in (1, 8))
    assert said(often) == said(once).replace("40 items", "320 items of 40 samples")


def test_items_with_too_few_votes_are_left_out_and_counted():
    table = noisy(5)
    table[2:, :7] = 0
    text = said(results_of(table, Good=TRUTH))
    assert "5 respondents on 33 items" in text and "under 3 votes: 7 items" in text
