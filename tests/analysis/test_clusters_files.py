import json
import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from generator.errors import InputError
from generator.files.columns import numeric_body
from generator.files.disk import UserFile
from generator.files.matrix import read_matrix
from generator.files.tables import read_table
from tests.support import form_of, records, text_of

PAGE = "/admin/clusters/"
POINTS = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([-9, 9], [24, 16])[:, None]
LINES = [
    f"{n},=<b>{n},{x:.2f},{y:.2f},7,{'ill' if x < 0 else 'well'}"
    for n, (x, y) in enumerate(POINTS, 1)
]
TABLE = "\n".join(["no,name,x,y,dose,state", *LINES, "41,late,NA,1.5,7,ill"])


def matrix(text):
    return read_matrix(numeric_body(read_table(UserFile("table.csv", text.encode()))))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "table.csv").write_text(TABLE)
    return path


def test_a_table_reads_the_same_however_it_was_saved():
    saved = "Trial of 2026\n\n" + TABLE.replace(",", ";").replace(".", ",").replace(
        "\n", "\r\n\r\n"
    )
    assert (matrix(saved).values == matrix(TABLE).values).all()
    assert matrix(TABLE).values[:, :2] == pytest.approx(POINTS, abs=0.01)
    assert numeric_body(read_table(UserFile("t", b"a,b\ncm,kg\n1,2"))).header.title(1) == "b"
    assert matrix("size\n1,5\n2,25").values.tolist() == [[1.5], [2.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,x\n5,6", "Line 3, column 'b': 'x' is not a number"),
        ("a,b\nabout 1,2\n3,4\n5,6", "Line 2, column 'a'"),
        ("a,b\n1,\n,2", "Every row has a blank"),
        ("a,b\n1,2\n3,4,5", "Line 3 has 3 cells"),
        ("a,b\n1,2\n3,1e999", "Line 3, column 'b': the number is too large"),
        ("name,b\nx,2\nTotal,9", "summary"),
        ("1," * 501, "limits"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        matrix(text)


def test_the_command_reports_all_that_it_leaves_out(command, file):
    found = json.loads(command("clusters", file, "--json", "--max-k", 4, "--outcome", "STATE"))
    assert (found["method"], found["k"], found["columns"]) == ("contrast", 2, ["x", "y"])
    assert found["outcome"]["counts"] == [[24, 0], [0, 16]] and found["outcome"]["p"] < 1e-6
    assert np.allclose(found["means"], [POINTS[:24].mean(axis=0), POINTS[24:].mean(axis=0)], 0.01)
    assert found["notes"] == [
        "Left out columns of text: name.",
        "Left out columns that only number the rows: no.",
        "Left out 1 of 41 rows for blanks in x (1). Their lines: 42.",
        "Left out columns that are constant: dose.",
    ]


def test_the_command_writes_labels_and_a_plot(command, file, tmp_path):
    output, plot = tmp_path / "out.csv", tmp_path / "plot.png"
    said = command("clusters", file, "--max-k", 4, "--compare", "--output", output, "--plot", plot)
    assert re.search(r"Clusters: +2\n.*Scaling: +within.*\nsilhouette +2", said, re.DOTALL)
    assert re.search(r"\n 1  lower [xy]: -\d\.\d+ against \d.*\nhdbscan +2", said, re.DOTALL)
    rows = records(output.read_text())
    assert [row["cluster"] for row in rows] == ["1"] * 24 + ["2"] * 16 + [""]
    assert rows[0]["name"] == "'=<b>1" and float(rows[0]["x"]) < 0
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--columns", "name"], "'name' does not hold numbers"),
        (["--ignore", "z"], "no column 'z'"),
        (["--outcome", "y"], "needs categories"),
        (["--plot", "plot.bmp"], "must end in"),
        (["--plot", "table.svg", "--output", "table.csv"], "different files"),
        (["--max-k", "99", "--output", "out.csv"], "from 2 to 64"),
    ],
)
def test_a_refusal_writes_nothing(command, file, monkeypatch, options, message):
    monkeypatch.chdir(file.parent)
    with pytest.raises(InputError, match=message):
        command("clusters", file, *options)
    assert list(file.parent.iterdir()) == [file] and file.read_text() == TABLE


def test_the_page_from_upload_to_download(admin_client):
    upload = SimpleUploadedFile("trial.csv", TABLE.encode())
    first = admin_client.post(PAGE, {"file": upload, "max_k": 4})
    assert "Clusters 2 Sizes 24, 16" in text_of(first) and "of text: name, state" in text_of(first)
    assert first.content.count(b"data:image/svg+xml") == 2 and len(first.context["answers"]) == 7

    assert f"x {POINTS[:24, 0].mean():.2f} {POINTS[24:, 0].mean():.2f}" in text_of(first)
    picture = admin_client.post(PAGE, form_of(first) | {"picture": "components.pdf"})
    assert picture.content.startswith(b"%PDF")
    assert "trial-clusters-components.pdf" in picture["Content-Disposition"]

    form = form_of(first) | {"column": [], "outcome": "#6"}
    second = text_of(admin_client.post(PAGE, form | {"column": ["#4"]}))
    assert "Rows 41 of 41 Columns 1: y" in second and "Chi-square" in second
    # The menus were changed, but the result on screen is still the first.
    changed = form | {"column": ["#4"], "method": "silhouette", "download": ""}
    rows = records(admin_client.post(PAGE, changed).content.decode())
    assert [row["cluster"] for row in rows] == ["1"] * 24 + ["2"] * 16 + [""]


def test_the_first_result_is_downloaded_though_it_had_no_choices(admin_client):
    shown = form_of(
        admin_client.post(PAGE, {"file": SimpleUploadedFile("t.csv", b"x\n1\n2\n9\n8")})
    )
    rows = records(admin_client.post(PAGE, shown | {"max_k": 1, "download": ""}).content.decode())
    assert [row["x"] for row in rows if row["cluster"]] == ["1", "2", "9", "8"]


def test_the_page_needs_a_login_and_names_a_fault(client, admin_client):
    assert client.get(PAGE).status_code == 302
    assert "Choose a file" in text_of(admin_client.post(PAGE))
    upload = SimpleUploadedFile("words.csv", b"a,b\nc,d")
    assert "hold no numbers" in text_of(admin_client.post(PAGE, {"file": upload}))
