"""The comparison of a factor's levels, from the numbers to the package."""

import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import fleiss_kappa

from analysis.agreement import level_gaps
from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Resampling
from analysis.notebook.frames import read_frame
from analysis.study.levels.level_page import levels_context
from analysis.study.levels.level_tables import levels_table
from analysis.study.result_options import Options
from analysis.study.results import Results
from benchmarks.level_coverage import ChartStudy
from benchmarks.level_coverage import study as simulated
from generator.errors import InputError
from modesurvey import load_study
from tests.support import text_of
from tests.survey.test_between import BETWEEN, CHECK, ITEM, STUDY

BY_SEPARATION = """
title = "t"
between = "separation"
methods = ["kde"]
[[items]]
name = "p"
family = "pair"
n = 60
grid = { separation = [1, 6], seed = [1, 2, 3, 4, 5, 6, 7, 8] }
"""


def paired_shares(table, samples, resampling):
    """Returns the jackknife of the left half's share less the right half's."""
    is_left = np.arange(table.shape[1]) < table.shape[1] // 2
    left, right = (
        level_gaps.share_above_one(
            Comparison(Ratings.of_table(table * half, 2, samples), table[:0], resampling)
        ).jackknife
        for half in (is_left, ~is_left)
    )
    return level_gaps.less(left, right, Ratings.of_table(table, 2, samples), is_left)


def test_shared_samples_give_the_error_of_a_paired_t_test():
    table = np.random.default_rng(0).integers(1, 3, (9, 24))
    left, right = np.split((table - 1).mean(axis=0), 2)
    found = paired_shares(table, np.tile(np.arange(12), 2), Resampling("items"))
    assert found.error == pytest.approx(stats.sem(left - right))


def test_habits_cancel_within_respondents_and_count_between_them():
    habits = np.repeat([[1], [2]] * 5, 40, axis=1)
    between = habits * (np.arange(10)[:, None] // 5 == np.arange(40) // 20)
    errors = [paired_shares(each, np.arange(40), Resampling()).error for each in (habits, between)]
    by_person = np.sqrt(2) * stats.sem(habits[:5, 0])
    assert errors[0] == pytest.approx(0, abs=1e-6) and errors[1] == pytest.approx(
        by_person, rel=0.1
    )


def test_each_level_has_its_own_kappa_and_a_planted_difference_is_found():
    dataset = simulated(ChartStudy("all", True, 30, 6), np.random.default_rng(0))
    results, table = Results(dataset, Options()), dataset.answers.value.reshape(30, -1)
    header, *rows = levels_table(results)
    kappas = [row[header.index("estimate")] for row in rows if row[2:4] == ["kappa", "people"]]
    counts = np.eye(4)[table - 1].sum(axis=0)
    assert kappas == pytest.approx([fleiss_kappa(half) for half in np.split(counts, 2)])
    [factor] = levels_context(results)["factors"]
    assert (
        "The turning point along separation is higher where chart is strip "
        "than where it is histogram." in (factor["sentences"])
    )
    assert factor["basis"] == [
        "30 respondents met more than one level.",
        "All levels show the same 42 samples.",
    ]


def test_too_few_people_at_a_level_give_no_verdict():
    dataset = simulated(ChartStudy("between", True, 5, 2), np.random.default_rng(0))
    [factor] = levels_context(Results(dataset, Options()))["factors"]
    assert factor["sentences"] == ["No verdict yet: an interval needs 3 respondents at each level."]


def test_an_imported_person_gets_the_level_and_checks_of_their_items(
    make_study, import_table, export
):
    checks = ITEM % ("c", CHECK) + ITEM % ("d", CHECK + 'chart = "strip"')
    make_study(BETWEEN, STUDY.replace("1, 2, 3, 4", "1") + checks)
    header = "respondent,i chart=histogram,i chart=strip,c,d\n"
    with pytest.raises(InputError, match="line 3 answered items of 2 levels of chart"):
        import_table(header + "a,1,,1,\nb,1,2,1,1\n")
    import_table(header + "a,1,,1,\nb,,2,,1\nc,,2,,\n")
    import_table("respondent,i chart=histogram\nx,3\n")  # a file may hold one level
    found = sorted((row["level"], row["excluded"]) for row in export("respondents"))
    assert found == [*[("histogram", "")] * 2, ("strip", ""), ("strip", "failed_checks")]


def test_one_chart_has_no_levels_and_levels_have_no_plan(study, make_study, command):
    with pytest.raises(InputError, match="no factor set as between"):
        command("export", "small", "levels")
    make_study(BETWEEN, STUDY, "two")
    with pytest.raises(InputError, match="cannot plan a study with chart between"):
        command("plan", "two")


@pytest.mark.further
def test_levels_reach_the_page_the_package_and_a_pool(make_study, command, admin_client, tmp_path):
    for seed, slug in enumerate(["small", "again"]):
        make_study("", BY_SEPARATION, slug)
        command("simulate", slug, "--respondents", 20, "--dropout", 0.3, "--seed", seed)
        command("report", slug, "--output", tmp_path / f"{slug}.zip")
    page = text_of(admin_client.get("/admin/studies/small/results/levels/"))
    assert "is higher where separation is 6 than where it is 1" in page
    assert "Each respondent met one level" in page
    package = tmp_path / "small.zip"
    read, stored = load_study(package).table("levels"), command("export", "small", "levels")
    columns = ["level", "estimate", "estimate_low", "starters", "finishers"]
    assert read[columns].equals(read_frame(stored)[columns])
    pooled = load_study(package, tmp_path / "again.zip").table("levels").drop_duplicates("level")
    assert pooled["starters"].sum() == 40 and pooled["finishers"].sum() == 28
    ZipFile(package).extractall(tmp_path)
    assert "separation was between respondents" in (tmp_path / "methods.txt").read_text()
    recompute = [sys.executable, tmp_path / "recompute.py"]
    assert subprocess.run(recompute, capture_output=True).returncode == 0
    path = tmp_path / "tables/level_differences.csv"
    path.write_text(path.read_text().replace("more_than_one,people,,-", "more_than_one,people,,"))
    assert subprocess.run(recompute, capture_output=True).returncode == 1
