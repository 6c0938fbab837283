"""A study of one-column charts and scatter plots has the results of two studies, kept apart."""

import html
import io
import re
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.notebook.loaded_study import LoadedStudy
from analysis.study.result_options import Options
from analysis.study.stored import preregistering
from analysis.study.stored.loading import dataset_of
from analysis.study.stored.method_cache import count_missing
from analysis.study.stored.sources import source_of
from generator.errors import InputError
from modesurvey import load_study
from survey.jobs.running import run_job
from survey.models import Study
from tests.support import package_from, records, text_of

HOME = "/admin/studies/small/"
SETTINGS = 'title = "Two"\nmethods = ["ncdc", "contrast", "silhouette"]\n'
COLUMNS = """
[[items]]
name = "bars"
family = "pair"
n = 40
grid = { separation = [0, 1, 2, 8, 9, 10] }
"""
POINTS = """
[[items]]
name = "dots"
family = "clouds"
n = 40
grid = { separation = [0, 1, 2, 12, 13, 14] }
"""
ANSWERS = np.array([[1, 1, 1, 2, 2, 2] * 2] * 5)
ANSWERS[0, :3], ANSWERS[1, 8:], ANSWERS[2, 6] = 2, 3, 2
PARTS = {"column": slice(6), "scatter": slice(6, 12)}


@pytest.fixture
def answered(make_study, import_table):
    def make(text=COLUMNS + POINTS, slug="small", part=slice(12)):
        names = make_study(SETTINGS, text, slug).items.values_list("name", flat=True)
        rows = [
            ["respondent", *names],
            *([f"p{at}", *row] for at, row in enumerate(ANSWERS[:, part])),
        ]
        import_table("".join(",".join(map(str, row)) + "\n" for row in rows), slug=slug)
        return Study.objects.get(slug=slug)

    return make


def test_each_kind_has_its_own_figures_and_methods(answered, export):
    study = answered()
    assert count_missing(study, "methods", "scatter") == 6
    run_job(study.jobs.get().pk)  # which making the items has added
    assert count_missing(study, "methods", "scatter") == count_missing(study, "methods") == 0
    for kind, methods in {
        "column": ["ncdc", "contrast"],
        "scatter": ["contrast", "silhouette"],
    }.items():
        people, *rows = export("agreement", "--kind", kind)
        expected = fleiss_kappa(aggregate_raters(ANSWERS[:, PARTS[kind]].T)[0])
        assert float(people["kappa"]) == pytest.approx(expected)
        assert (people["items"], people["item_kind"]) == ("6", kind)
        assert [row["a"] for row in rows[:2]] == methods and rows[2]["a"] == "people"
        assert len(export("ratings", "--kind", kind)[0]) == 7
    assert len(export("responses", "--kind", "scatter")) == ANSWERS.size
    with pytest.raises(Exception, match="these items are scatter plots"):
        export("metrics", "--kind", "scatter")


@pytest.mark.further
def test_a_kind_has_the_tables_of_a_study_of_it_alone(answered, export, admin_client):
    answered()
    for kind, text in {"column": COLUMNS, "scatter": POINTS}.items():
        answered(text, kind, PARTS[kind])
        for table in ("agreement", "ranking", "items", "choices", "turning_points"):
            alone = export(table, slug=kind)
            assert [row | {"item_kind": kind} for row in alone] == export(table, "--kind", kind)
        assert "Kind of items" not in admin_client.get(f"/admin/studies/{kind}/").text
    with pytest.raises(Exception, match="column has no scatter plots"):
        export("ranking", "--kind", "scatter", slug="column")

    refusal = text_of(admin_client.get("/admin/studies/column+scatter/"))
    assert "one-column charts, and those of scatter scatter plots" in refusal
    pooled = admin_client.get("/admin/studies/scatter+small/agreement.csv")
    people = records(pooled.text)[0]
    assert (people["items"], people["respondents"], people["item_kind"]) == ("6", "10", "scatter")


@pytest.mark.further
def test_the_switch_stays_on_every_link_and_marks_every_download(answered, admin_client):
    run_job(answered().jobs.get().pk)
    waiting, seen = [HOME + "?kind=scatter"], set()
    skipped = (
        r"design|preview|manage|import|ethics|share|report|pictures|items/(8|9|1\d)|\.p(ng|df)"
    )
    while waiting:
        response = admin_client.get(address := waiting.pop())
        assert response.status_code == 200, address
        if name := response.get("Content-Disposition"):
            assert re.search("-scatter|-item-7|stimuli|respon", name), address
        if "text/html" not in response["Content-Type"]:
            continue
        page = re.sub(r'(?s)<nav class="pills" aria-label="Kind.*?</nav>', "", response.text)
        assert "bars-" not in page and "NCDC" not in page and "Robustness" not in page, address
        for link in map(html.unescape, re.findall(rf'(?:href|src)="({HOME}[^"#]+)', page)):
            assert re.search(r"kind=scatter|items/\d+/\S|pictures|preview|stimuli", link), address
            if link not in seen and not re.search(skipped, link):
                seen.add(link)
                waiting.append(link)
    assert HOME + "items/7/clusters-contrast.svg" in seen
    assert "Scatter plots only." in admin_client.get(HOME + "ranking.tex?kind=scatter").text
    assert "One-column charts only." in admin_client.get(HOME + "figures/ranking.svg").text
    moved = admin_client.get(HOME + "results/robustness/?kind=scatter", follow=True)
    assert "Robustness is not shown: it is about one column" in text_of(moved)


@pytest.mark.further
def test_methods_are_chosen_and_uploaded_for_one_kind(
    answered, admin_client, command, export, tmp_path
):
    study, picks = answered(), tmp_path / "picks.csv"
    admin_client.post(
        HOME + "methods/?kind=scatter", {"choose": "", "compared": ["contrast", "jump"]}
    )
    assert Study.objects.get().methods == ["ncdc", "contrast", "jump"]

    lines = [f"{item.name},2\n" for item in study.items.all()]
    picks.write_text("".join(["item,k\n", *lines[5:]]))
    with pytest.raises(Exception, match="Every item needs a pick"):
        command("own_method", "small", "mine", picks)
    picks.write_text("".join(["item,k\n", *lines[6:]]))
    with pytest.raises(Exception, match="a built-in method has it"):
        command("own_method", "small", "HDBSCAN", picks)
    command("own_method", "small", "mine", picks)
    assert "mine" in export("items", "--kind", "scatter")[0]
    assert "mine" not in export("items")[0]


@pytest.mark.further
def test_a_package_holds_both_apart(answered, admin_client, tmp_path):
    study = answered()
    dataset = dataset_of(study, kind="scatter")
    document = preregistering.draft(study, dataset, ["contrast", "silhouette"], 5, "")
    assert "clusters that people see in a scatter plot" in document
    preregistering.preregister(study, document)
    (path := tmp_path / "small.zip").write_bytes(package_from(admin_client, "?kind=scatter"))
    ZipFile(io.BytesIO(path.read_bytes())).extractall(tmp_path)

    done = subprocess.run(
        [sys.executable, tmp_path / "recompute.py"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert {row["item_kind"] for row in records(done.stdout)} == {"column", "scatter"}
    on_columns, on_points = (tmp_path / "methods.txt").read_text().split("\n\n")
    assert "6 histograms" in on_columns and "results are exploratory" in on_columns
    assert "6 scatter plots" in on_points and "Silhouette (Rousseeuw 1987)" in on_points
    assert (tmp_path / "scatter/figures/items.pdf").exists()

    for kind in PARTS:
        read = load_study(path, kind=kind) if kind == "scatter" else _default_kind(path)
        stored = LoadedStudy([source_of("small", kind)], Options(kind=kind))
        assert read.table("agreement").equals(stored.table("agreement"))
        assert read.findings() == stored.findings()
        assert ("Gaps and valleys" in read.findings()[0]) == (kind == "scatter")
    tuned = read.tune(lambda points, wide: 1 + int(np.ptp(points[:, 0]) > wide), {"wide": [1, 11]})
    assert tuned.best == {"wide": 11} and tuned.in_sample.value == 1
    assert read.compare({"mine": tuned}).set_index("method").loc["mine", "in_sample"]
    with pytest.raises(InputError, match="no kind of items 'plane'"):
        load_study(path, kind="plane")


def _default_kind(path):
    with pytest.warns(UserWarning) as said:
        study = load_study(path)
    assert 'give kind="scatter"' in str(said[0].message)
    return study


@pytest.mark.further
def test_a_plan_is_for_one_kind(answered, command):
    answered(), answered(COLUMNS, "column", PARTS["column"])
    asked = ("plan", "small", "--kind", "scatter", "--items", 6, "--respondents", 5)
    plan = command(*asked)
    assert "This plans the scatter plots" in plan and "Gaps and valleys" in plan
    with pytest.raises(Exception, match="cannot be the pilot: it has no scatter plots"):
        command(*asked, "--pilot", "column")
