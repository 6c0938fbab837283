"""Against Kolonin (2025) and its supplement."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from modesurvey import agreement
from survey.design.creation import create_study
from survey.design.study_file import read_study
from tests.support import RESPONSE_FILES, records, rows_of, workbook

TABLE_1 = {
    ("ncdc", "sc_plus"): ("0.5489", "0.5602"),
    ("people", "people"): ("0.5886", "0.5904"),
    ("ncdc", "majority"): ("0.4707", "0.4839"),
    ("sc_plus", "majority"): ("0.9220", "0.9240"),
}
PICKS = {"ncdc": "13221133122313313211", "sc_plus": "13221123122312212233"}
FILES = ["published-study/ratings.csv", *(f"response-files/{name}" for name in RESPONSE_FILES)]


@pytest.fixture(scope="module")
def design():
    return read_study("published")[1]


@pytest.fixture
def published(design, export):
    create_study("published", design)
    return lambda table: export(table, slug="published")


def figures(table):
    return {
        (row["a"], row["b"]): (f"{float(row['kappa']):.4f}", f"{float(row['alpha']):.4f}")
        for row in table
        if row["kappa"] and row["subset"] == "all"
    }


def test_the_methods_make_the_papers_picks(published):
    choices = published("choices")
    for method, expected in PICKS.items():
        assert "".join(row["k"] for row in choices if row["method"] == method) == expected
    assert figures(published("agreement"))["ncdc", "sc_plus"] == TABLE_1["ncdc", "sc_plus"]


def test_stimuli_and_picks_equal_the_supplements(shared, published):
    theirs = records((shared / "published-study/stimuli.csv").read_text())
    ours = published("stimuli")
    assert [row["item"] for row in ours] == [row["item"] for row in theirs]
    assert (
        max(abs(float(a["value"]) - float(b["value"])) for a, b in zip(ours, theirs, strict=True))
        < 1e-9
    )

    choices = records((shared / "published-study/choices.csv").read_text())
    expected = {(row["item"], method, row[method]) for row in choices for method in PICKS}
    assert len(expected) == 40
    assert expected <= {(row["item"], row["method"], row["k"]) for row in published("choices")}


@pytest.mark.parametrize("form", ["as it is", "xlsx", "unicode text"])
@pytest.mark.parametrize("name", FILES)
def test_the_real_answers_give_table_1(shared, published, command, tmp_path, name, form):
    path = shared / name
    if form != "as it is":
        rows, path = rows_of(path), tmp_path / "saved"
        text = io.StringIO()
        csv.writer(text, "excel-tab").writerows(rows)
        typed = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows]
        path.write_bytes(workbook(S=typed) if form == "xlsx" else text.getvalue().encode("utf-16"))
    assert "Imported 11 " in command("import_responses", "published", path)
    assert TABLE_1.items() <= figures(published("agreement")).items()


def test_the_dashboard_shows_table_1(shared, published, command, admin_client):
    command("import_responses", "published", shared / FILES[0])
    page = admin_client.get("/admin/studies/published/").text
    assert all(f"<b>{figure}</b>" in page for pair in TABLE_1.values() for figure in pair)


def test_the_figures_beyond_table_1(shared, published, command):
    command("import_responses", "published", shared / FILES[0])
    table = records(command("export", "published", "agreement", "--interval", "items"))
    rows = {(row["subset"], row["a"], row["b"]): row for row in table}
    expected = {
        ("all", "sc_plus", "people"): "0.681",
        ("all", "ncdc", "people"): "0.433",
        ("all", "people", "majority"): "0.735",
        ("all", "sc", "majority"): "0.490",
        ("all", "sc_dip", "majority"): "0.841",
        ("n=100", "people", "people"): "0.503",
        ("n=1000", "people", "people"): "0.704",
    }
    assert {key: f"{float(rows[key]['kappa']):.3f}" for key in expected} == expected
    for method, limits in [("sc_plus", [0.75, 1]), ("ncdc", [0.11, 0.76])]:
        row = rows["all", method, "majority"]
        assert [float(row["kappa_low"]), float(row["kappa_high"])] == pytest.approx(
            limits, abs=0.025
        )


def test_all_14_respondents(shared):
    votes = pd.read_csv(shared / "published-study/votes-of-14.csv", index_col=0).to_numpy()
    # Who gave which vote is not published, and does not change the coefficients.
    columns = [np.repeat([1, 2, 3, 4, np.nan], [*row, 14 - row.sum()]) for row in votes]
    found = agreement(np.transpose(columns))
    assert (round(found.kappa, 4), round(found.alpha, 4)) == (0.6196, 0.6217)
