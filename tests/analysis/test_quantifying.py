import csv
import io
import json
import tomllib
from dataclasses import replace
from unittest.mock import ANY

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from matplotlib.image import imread

from analysis.methods.registry import METHODS
from analysis.own_data.quantified_column import quantify_column
from analysis.own_data.quantify_plot import histogram_of
from generator.errors import InputError
from generator.files.disk import UserFile
from generator.files.tables import read_table
from survey.design.study_file import stored_toml
from survey.models import Study
from tests.support import form_of, run, text_of, workbook

PAGE = "/admin/quantify/"
VALUES = [-2.5, -2.25, -2.0, -1.75, 50.0, 50.25, 50.5, 50.75] * 5
CLEAN = "id,size\n" + "".join(f"{at},{value}\n" for at, value in enumerate(VALUES)) + "40,NA\n"


@pytest.fixture
def quantify_file(command, tmp_path):
    def call(content, *options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("quantify", path, *options)

    return call


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "Sizes in 2025\n\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "size\n\n" + "".join(f"{value}\n".replace(".", ",") for value in VALUES),
        workbook(Data=[["id", "size"], *enumerate(VALUES), [40, ""]]),
    ],
    ids=range(5),
)
def test_files_as_people_save_them_give_the_same_states(quantify_file, content):
    assert json.loads(quantify_file(content, "--column", "size", "--json")) == {
        "detail": 1,
        "method": "valleys",
        "k": 2,
        "breaks": [24.125],
        "centers": pytest.approx([-2.125, 50.375]),
        "sizes": [20, 20],
        "shares": [0.5, 0.5],
        "column": "size",
        "n": 40,
        "skipped": 1,
        "firmness": {"k": 2, "share": ANY, "runner_up": ANY, "runner_up_share": ANY},
    }


def test_the_command_prints_states_and_prepares_no_database(tmp_path):
    (tmp_path / "t.csv").write_text("".join(f"{value + 1e9}\n" for value in VALUES) + "NA\n")
    result = run(tmp_path / "data", "quantify", tmp_path / "t.csv")
    lines = result.stdout.splitlines()
    assert lines.pop(2).startswith("Firmness: 2 states")
    assert " ".join(" ".join(lines).split()) == (
        "Column 1: 2 states by Valleys 40 values; 1 blank or NA cell skipped. "
        "State From Below Centre Values Share 1 1000000024 999999997.9 20 50.0% "
        "2 1000000024 1000000050 20 50.0%"
    )
    assert not list(tmp_path.glob("data/*.sqlite3"))


def test_compare_has_every_method_and_states_a_subsample(quantify_file, monkeypatch):
    monkeypatch.setitem(METHODS, "valleys", replace(METHODS["valleys"], most_values=30))
    others = json.loads(quantify_file(CLEAN, "--column", "2", "--compare", "--json"))["compare"]
    assert [each["method"] for each in others] == list(METHODS)
    assert {"method": "valleys", "k": 2, "breaks": [24.125], "values_used": 30} in others
    assert "30, evenly spaced in rank" in quantify_file(CLEAN, "--column", "2", "--compare")


@pytest.mark.parametrize(
    ("table", "written"),
    [
        ("x\n1\n\n1\nNA\n-9\n-9\n", "x,state\n1,2\n,\n1,2\nNA,\n-9,1\n-9,1\n"),
        ("1\n1\n9\n9\n", "1,1\n1,1\n9,2\n9,2\n"),
        ("x\n1,5\n1,5\n-2,25\n-2,25\n", "x;state\n1,5;2\n1,5;2\n-2,25;1\n-2,25;1\n"),
        ("Title\nState;x\n\na,b;1\nc\n", "State;x;state_2\na,b;1;1\nc;;\n"),
        (
            '@a,x\n=1+1,-1\n-b,-1\n"c,\rd",-1\n',
            "'@a,x,state\n'=1+1,-1,1\n'-b,-1,1\n\"c,\rd\",-1,1\n",
        ),
    ],
    ids=range(5),
)
def test_the_table_is_written_back_with_a_state_in_each_row(
    quantify_file, tmp_path, table, written
):
    quantify_file(table, "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == written


def test_a_long_table_keeps_each_state_with_its_row(quantify_file, tmp_path):
    cells = np.random.default_rng(0).choice(["0", "7", "NA"], 3000)
    rows = (f"r{at},{cell}\n" + "\n" * (at == 1700) for at, cell in enumerate(cells))
    quantify_file("id,x\n" + "".join(rows), "--output", tmp_path / "out.tsv")
    written = list(csv.reader(io.StringIO((tmp_path / "out.tsv").read_text()), delimiter="\t"))
    states = {"0": "1", "7": "2", "NA": ""}
    assert written[1:] == [[f"r{at}", cell, states[cell]] for at, cell in enumerate(cells)]


def test_the_plot_has_a_line_at_the_break(quantify_file, tmp_path):
    quantify_file(CLEAN.replace("size", "$x^{$"), "--column", "2", "--plot", tmp_path / "p.PNG")
    red, _, blue, _ = imread(tmp_path / "p.PNG").T
    across = np.flatnonzero((red - blue > 0.5).any(axis=1)) / len(red)
    assert len(across) and across == pytest.approx(0.5, abs=0.05)


def test_bars_follow_the_rounding_and_leave_out_a_far_stray():
    text = "".join(f"{value}\n" for value in [*range(48)] * 10 + [10**6])
    result = quantify_column(read_table(UserFile("t", text.encode())), None, "valleys")
    assert set(histogram_of(result).counts) == {10}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (CLEAN, [], "Those with numbers are: id, size"),
        ("1,5\n2,25\n", [], "decimal comma"),
        ("1\n1e999\n", [], "beyond"),
        ("1\n", ["--output", "table.csv"], "different files"),
        ("1\n", ["--output", "out.xlsx"], "ends in .csv"),
        ("1\n", ["--method", "kmeans"], "Choose from: sc, ncd"),
        ("1\n", ["--method", "sc", "--detail", "2"], "Only the method valleys"),
        ("1\n", ["--all", "--detail", "0"], "The detail is 0"),
        ("1\n", ["--all", "--column", "1"], "for one column"),
        ("a,b\nx,1\ny,2\nz,?3\n", ["--all", "--output", "o.csv"], "No column.*a: It holds text"),
        ("x," * 500 + "x\n" + "1," * 500 + "1\n", ["--all"], "500 columns"),
        ("1\n", ["--plot", "p.gif"], ".png, .svg, .pdf"),
        ("1\n", ["--plot", "p.svg", "--output", "missing/out.csv"], "Cannot write"),
    ],
    ids=range(13),
)
def test_a_refusal_names_the_cause_and_writes_nothing(
    quantify_file, tmp_path, monkeypatch, table, options, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        quantify_file(table, *options)
    assert [path.read_text() for path in tmp_path.iterdir()] == [table]


@pytest.fixture
def researcher(client, django_user_model):
    client.force_login(user := django_user_model.objects.create(username="r", is_staff=True))
    return user


@pytest.fixture
def form(client, researcher):
    file = SimpleUploadedFile("sizes.csv", ("Größen\n" + CLEAN).encode("cp1252"))
    chooser = client.post(PAGE, form_of(client.get(PAGE)) | {"file": file})
    assert "Choose… All numeric columns id size" in text_of(chooser)
    return form_of(chooser) | {"column": "#2"}


def test_the_page_needs_a_login(client, db):
    assert client.post(PAGE, {"pasted": "1\n2"}).url.startswith("/admin/login/")


def test_pasted_numbers_are_shown_or_kept_for_correcting(client, researcher):
    shown = client.post(PAGE, {"pasted": "<b>\r\n1\r\n1\r\n9\r\n9"})
    assert "<b>: 2 states by Valleys" in text_of(shown) and "data:image/svg" in shown.text
    refused = client.post(PAGE, {"pasted": "1,5\r\n2,25"})
    assert "decimal comma" in text_of(refused) and "1,5\r\n2,25</textarea>" in refused.text
    assert "Choose a file" in text_of(client.post(PAGE))


def test_the_page_downloads_what_the_command_writes(client, form, quantify_file, tmp_path):
    quantify_file(CLEAN, "--column", "size", "--output", tmp_path / "out.csv")
    response = client.post(PAGE, form | {"download": ""})
    assert response.content == (tmp_path / "out.csv").read_bytes()
    assert "sizes-states.csv" in response["Content-Disposition"]


def test_the_download_is_the_result_on_screen_whatever_the_menus_say(client, form):
    shown = form_of(client.post(PAGE, form))
    expected = client.post(PAGE, shown | {"download": ""}).content
    changed = shown | {"column": "#1", "method": "sc"}
    assert client.post(PAGE, changed | {"download": ""}).content == expected
    shown = form_of(client.post(PAGE, changed))
    assert client.post(PAGE, shown | {"download": ""}).content != expected


def test_a_column_joins_only_the_researchers_own_draft(client, researcher, form, command, tmp_path):
    item = '{name = "one", family = "values", values = [1]}'
    (tmp_path / "s.toml").write_text(f'title = "T"\nitems = [{item}]')
    for slug, *options in [["mine"], ["theirs"], ["opened", "--open"]]:
        command("create_study", tmp_path / "s.toml", "--slug", slug, *options)
    researcher.studies.set(Study.objects.exclude(slug="theirs"))

    assert "Study mine Item’s name" in text_of(client.post(PAGE, form))
    for slug in ("theirs", "opened"):
        refused = client.post(PAGE, form | {"add": "", "study": slug})
        assert "Choose one of your draft studies" in text_of(refused)
    adding = form | {"add": "", "study": "mine"}
    assert client.post(PAGE, adding).url == "/admin/studies/mine/design/"
    again = adding | {"csrfmiddlewaretoken": "of another page"}
    assert "Nothing was added" in text_of(client.post(PAGE, again))  # the name is taken

    counts = dict(Study.objects.values_list("slug", "item_count"))
    assert counts == {"mine": 2, "theirs": 1, "opened": 1}
    added = tomllib.loads(stored_toml(Study.objects.get(slug="mine")))["items"][-1]
    assert (added["name"], added["family"], added["values"]) == ("size", "values", VALUES)
