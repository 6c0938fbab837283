import csv
import io
import json
import re

import numpy as np
import pytest

from analysis.methods import quantification
from analysis.views import quantify as view
from modesurvey import quantify
from tests.support import form_of, text_of

PAGE = "/admin/quantify/"
BELL = np.random.default_rng(0).normal(size=40).round(3).tolist()
COLUMNS = {
    "": range(40),
    "Case ID": range(900, 100, -20),
    "town": ["Ulm", "Bonn"] * 20,
    "pair, cm": ["NA", 1, 9, 9] * 10,
    "day": ["2024-01-31", "3.2.2024", "1 Mar 2024", "May 5, 2024"] * 10,
    "typo": [1.5, 2] * 19 + ["2..5", 3],
    "later": [""] * 40,
    "stamp": [20240131, 20231201] * 20,
    "=<b>bell": BELL,
}
csv.writer(text := io.StringIO()).writerows([COLUMNS, *zip(*COLUMNS.values(), strict=True)])
TABLE = text.getvalue()


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(quantification, "RESAMPLES", 5)


@pytest.fixture
def quantify_file(command, tmp_path):
    def call(content, *options):
        (tmp_path / "table.csv").write_bytes(content.encode())
        return command("quantify", tmp_path / "table.csv", *options)

    return call


def test_each_column_is_as_it_is_alone_or_is_named_with_a_reason(quantify_file):
    found = json.loads(quantify_file(TABLE, "--all", "--json"))
    assert [(each["k"], each["skipped"]) for each in found["columns"]] == [(2, 10), (1, 0)]
    for each in found["columns"]:
        assert each == json.loads(quantify_file(TABLE, "--json", "--column", each["column"])) | {
            "number": list(COLUMNS).index(each["column"]) + 1
        }
    reasons = {
        "#1": "index",
        "Case ID": "an ID",
        "town": "text",
        "day": "dates",
        "typo": "Line 40, column 'typo': '2..5' is not a number",
        "later": "empty",
        "stamp": "dates",
    }
    assert [each["column"] for each in found["left_out"]] == list(reasons)
    assert all(reasons[each["column"]] in each["reason"] for each in found["left_out"])


def test_the_summary_has_a_row_for_each_column(quantify_file):
    printed = " ".join(quantify_file(TABLE, "--all").split())
    assert printed.startswith("2 columns by Valleys: 1 with several states")
    assert (
        f"pair, cm 2 5 30 10 2 states in every resample =<b>bell 1 40 0 {quantify(BELL).firmness}"
        in printed
    )
    assert "Left out: #1:" in printed and "town: It holds text." in printed
    assert "Firmness" not in quantify_file(TABLE, "--all", "--method", "sc")


def test_the_detail_reaches_one_column_and_all(quantify_file):
    finer = quantify(BELL, detail=8).k
    alone = json.loads(quantify_file(TABLE, "--column", "9", "--detail", "8", "--json"))
    among = json.loads(quantify_file(TABLE, "--all", "--detail", "8", "--json"))["columns"][1]
    assert alone["k"] == among["k"] == finer > 1


def test_the_table_comes_back_with_a_safe_and_distinct_title_for_each_state(
    quantify_file, tmp_path
):
    rows = "1,9,,5,a\n9,1,2,5,b\n" * 10
    quantify_file(
        f'X,x,"=a,b",y,Y_state\n{rows}Total,100,20,100,\n', "--all", "--output", tmp_path / "o.csv"
    )
    lines = (tmp_path / "o.csv").read_text().splitlines()
    assert lines[0].endswith(""",Y_state,X_state,x_state_2,"'=a,b_state",y_state_2""")
    assert lines[1:3] == ["1,9,,5,a,1,2,,1", "9,1,2,5,b,2,1,1,1"]
    assert lines[-1] == "Total,100,20,100,,,,,"


def test_the_sheet_draws_every_break_though_one_column_cannot_be_drawn(quantify_file, tmp_path):
    table = "two,$vast^{$,three\n" + "1,1e200,1\n9,1e200,5\n9,1e200,9\n" * 20
    quantify_file(table, "--all", "--plot", tmp_path / "p.svg")
    drawn = (tmp_path / "p.svg").read_text()
    texts = " ".join(re.findall(r">([^<>]+)</text>", drawn))
    assert re.search(r"two 2 states.*cannot be drawn.*\$vast\^{\$ 1 state.*three 3 states", texts)
    assert drawn.count("stroke-dasharray") == 3


@pytest.fixture
def form(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="r", is_staff=True))
    return form_of(client.post(PAGE, {"pasted": TABLE})) | {"column": "all"}


def test_the_page_shows_all_and_downloads_what_is_on_screen(client, form, quantify_file, tmp_path):
    shown = client.post(PAGE, form | {"detail": "4"})
    assert "2 columns by Valleys at detail 4" in text_of(shown)
    assert "It holds text." in text_of(shown) and "<b>bell" not in shown.text
    assert shown.text.count("data:image/svg") == 2
    files = ["--output", tmp_path / "o.csv", "--plot", tmp_path / "p.svg"]
    quantify_file(TABLE, "--all", "--detail", "4", *files)
    changed = form_of(shown) | {"column": "#4", "detail": "1"}
    for button, name in [({"download": ""}, "o.csv"), ({"histograms": "svg"}, "p.svg")]:
        assert client.post(PAGE, changed | button).content == (tmp_path / name).read_bytes()


def test_the_page_keeps_the_table_when_the_detail_or_the_method_changes(client, form):
    finer = client.post(PAGE, form | {"column": "#9", "detail": "4"})
    assert f"Firmness: {quantify(BELL, detail=4).firmness}." in text_of(finer)
    assert "states by SC 40 values" in text_of(client.post(PAGE, form_of(finer) | {"method": "sc"}))


def test_the_page_refuses_more_columns_than_it_can_answer_for(client, form, monkeypatch):
    monkeypatch.setattr(view, "MOST_COLUMNS", 1)
    assert "2 numeric columns, and the limit here is 1" in text_of(client.post(PAGE, form))
