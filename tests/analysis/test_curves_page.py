import io
from zipfile import ZipFile

import numpy as np
import pytest

from analysis.study.curves.curve_panels import panels_along
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from generator.errors import InputError
from generator.factors import factors_of
from modesurvey import load_study
from survey.design.study_file import read_study
from tests.support import package_from, records, text_of

PAIRS = """
title = "Pairs"
methods = ["as_drawn"]
[[items]]
name = "p"
family = "pair"
n = 400
replicates = 2
grid = { separation = [0, 1, 8] }
"""
PAGE = "/admin/studies/small/results/curves/"


def items_of(recipes):
    random = np.random.default_rng(0)
    return [
        RatedItem(str(at), at, random.normal(size=own.pop("n", 9)), 20, {"family": "pair"} | own)
        for at, own in enumerate(recipes)
    ]


def results_with(recipes, people=6, **methods):
    """Respondents see two from a separation of 3, and each method from its own."""
    items = items_of(recipes)
    apart = np.array([item.recipe["separation"] for item in items])
    who, item = np.ones((people, len(items))).nonzero()
    everyone = np.ones(people, bool), np.full(people, ""), np.full(people, "imported")
    answers = Answers(who, item, 1 + (apart[item] >= 3), np.zeros(len(who), bool))
    own = {name: (1 + (apart >= least)).tolist() for name, least in methods.items()}
    respondents = Respondents(*everyone, np.zeros(people, int))
    dataset = Dataset(items, list("123"), respondents, answers, own_methods=own, methods=[])
    return Results(dataset, Options())


def table(results, name):
    header, *rows = RESULT_TABLES[name](results)
    return [dict(zip(header, row, strict=True)) for row in rows]


def grid(separations, replicates=3, **held):
    return [{"separation": each, **held} for each in separations for _ in range(replicates)]


def test_what_varies_is_a_factor_and_a_seed_is_not():
    recipes = [
        {"seed": 1, "widths": [1], "centers": [0, 4], "std": 2},
        {"seed": 2, "widths": [2], "centers": [0, 5.0], "round_to": 0.5},
    ]
    factors = {"centers_2": [4, 5], "round_to": [0, 0.5], "widths": [1, 2]}
    assert factors_of(items_of(recipes)) == factors


@pytest.mark.parametrize(
    ("lists", "factors"),
    [
        ([[0, 9], [1, 9], None], {"centers_1": [0, 1, None]}),
        ([[0, 4], [1, 5]], {"centers": ["0/4", "1/5"]}),
        ([[0, 4], [0, 4, 8]], {"centers": ["0/4", "0/4/8"]}),
        ([[0, 4], [0, 4]], {}),
    ],
)
def test_lists_are_a_numeric_factor_if_one_number_varies(lists, factors):
    assert factors_of(items_of([{"centers": each} if each else {} for each in lists])) == factors


def test_factors_are_columns_and_subgroups_even_beside_a_method_of_their_name():
    results = results_with(grid([1, 4.0], weight=0.5) + grid([1, 4], weight=0.1), weight=2)
    first = table(results, "items")[0]
    assert (first["separation"], first["weight (parameter)"], first["weight"]) == (1, 0.5, 1)
    assert {"separation=4", "weight=0.1"} < {row["subset"] for row in table(results, "agreement")}


def test_a_methods_distance_is_its_point_less_peoples():
    results = results_with(grid([1, 2, 3, 4, 5, 6]), same=3, late=5, never=9)
    people, same, late, never = table(results, "turning_points")
    assert (people["who"], people["point"]) == ("people", pytest.approx(2.5, abs=0.05))
    assert late["distance"] == pytest.approx(2, abs=0.1)
    assert same["distance_low"] < 0 < same["distance_high"] < late["distance_low"]
    assert never["point"] is None and "never rises" in never["undefined_because"]
    shares = [row["share"] for row in table(results, "curves") if row["who"] == "late"]
    assert shares == [0, 0, 0, 0, 1, 1]


def test_two_respondents_give_no_point_but_methods_have_theirs():
    people, method = table(results_with(grid([1, 2, 3]), people=2, mine=2), "turning_points")
    assert people["point"] is None and "3 respondents" in people["undefined_because"]
    assert method["point"] and method["distance"] is None


def test_a_curve_pools_only_what_comes_with_all_its_levels():
    recipes = grid([1, 2, 3], 1, n=5) + grid([1, 2, 3], 2, n=6) + grid([3, 4], 9, n=7)
    panels = panels_along(factors_of(items_of(recipes)), "separation")
    [whole] = panels[""]
    assert (whole.items, whole.left_out) == (list(range(9)), 18)
    assert [len(each.items) for each in panels["n"]] == [3, 6, 18]


def test_factors_that_change_together_are_said_to():
    [row, _] = table(results_with(grid([1], n=5) + grid([4], n=6)), "turning_points")
    assert "also shows the effect of separation" in row["note"]


@pytest.mark.parametrize(("seeds", "samples"), [(2, 6), (5, 5)])
def test_levels_that_share_a_seed_count_as_one_sample_if_there_are_enough(seeds, samples):
    recipes = [each for seed in range(seeds) for each in grid([1, 2, 3], 1, seed=seed)]
    [found] = results_with(recipes).curves
    assert len(found.people.turning.moves.by_sample) == samples
    assert ("those seeds only" in " ".join(found.notes)) == (seeds < 5)


def test_the_page_and_its_figure_follow_who_is_counted(make_study, import_table, admin_client):
    study = make_study(text=PAIRS)
    names = ",".join(study.items.values_list("name", flat=True))
    import_table(names + "\n1,1,1,1,2,2" * 3 + "\n2,2,2,2,2,2")
    study.respondents.filter(pk=study.respondents.latest("pk").pk).update(excluded="too_fast")
    page = admin_client.get(PAGE + "?factor=absent&by=absent&method=")
    assert "Half of the people see more than one at separation = 4." in text_of(page)
    assert "(95% interval: " in text_of(page)
    assert '?excluded&amp;factor=separation&amp;by=&amp;method="' in page.text
    figure = admin_client.get("/admin/studies/small/figures/curves.svg?excluded")
    assert "curves-separation-with-excluded.svg" in figure["Content-Disposition"]
    assert b"As drawn" in figure.content and b"Excluded respondents are counted" in figure.content


@pytest.mark.further
def test_the_package_has_the_curves(make_study, command, admin_client):
    make_study(text=PAIRS)
    command("simulate", "small", "--respondents", 9)
    package = ZipFile(io.BytesIO(package_from(admin_client)))
    assert {f"figures/curves-separation.{end}" for end in ("svg", "pdf", "png")} < {
        *package.namelist()
    }
    assert b"Along separation" in package.read("report.html")
    assert b"Along separation" in package.read("methods.txt")
    assert b"`point_low`" in package.read("codebook.md")


@pytest.mark.further
def test_pooled_studies_and_a_package_have_the_same_curves(
    make_study, command, admin_client, tmp_path
):
    for slug in ("small", "other"):
        make_study(text=PAIRS, slug=slug)
        command("simulate", slug, "--respondents", 9, "--seed", ord(slug[0]))
    page = admin_client.get("/admin/studies/other+small/results/curves/?method=as_drawn")
    assert "Along separation" in text_of(page) and "other+small/figures/curves.pdf" in page.text
    figure = admin_client.get("/admin/studies/other+small/figures/curves.pdf")
    assert figure.content.startswith(b"%PDF")
    command("report", "small", "--output", tmp_path / "report.zip")
    stored = [float(row["point"]) for row in records(command("export", "small", "turning_points"))]
    packed = load_study(tmp_path / "report.zip").table("turning_points")
    assert len(stored) == 2 and stored == packed["point"].tolist()


def test_answers_that_are_not_counts_have_no_curves(make_study, export, admin_client):
    make_study('answer_type = "categories"\n', PAIRS)
    assert admin_client.get(PAGE).status_code == 302
    assert admin_client.get("/admin/studies/small/figures/curves.pdf").status_code == 302
    with pytest.raises(InputError, match="not counts"):
        export("turning_points")


def test_thresholds_has_a_series_along_each_factor_in_five_minutes():
    design = read_study("thresholds")[1]
    recipes = [each.recipe.family.parameters() for each in design.items]
    factors = factors_of(items_of(recipes))
    for factor in ("separation", "weight", "n"):
        [whole] = panels_along(factors, factor)[""]
        assert len({factors[factor][at] for at in whole.items}) == 6
    assert 30 <= design.settings.items_per_respondent <= 33  # at 9 s each
