"""Every awkward file through every command and page that can take it, against its plain form."""

import io
import json
import re
import tomllib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from analysis.views import clusters
from generator.errors import InputError
from modesurvey import agreement
from tests.support import form_of, records, text_of

pytestmark = pytest.mark.django_db

STREAM = np.random.default_rng(0)
SIZES = pd.DataFrame(
    {
        "name": [f"n{at}" for at in range(30)],
        "x": STREAM.normal([900, 2500] * 15, 60).astype(int),
        "y": STREAM.normal(6, 0.7, 30).round(1),
    }
)
RATINGS = pd.DataFrame(
    {"id": list("stuvwxyz"), "A": [1, 1, 2, 1, 1, 3, 1, 1], "B": [2, 2, 2, 3] * 2, "C": [3] * 8}
)
GAPS = RATINGS.mask(np.eye(8, 4, k=1, dtype=bool))
WORDS = ["low", "mid", "high"]
WORDED = GAPS.replace(dict(enumerate(WORDS, 1)))
QUIZ = ",".join(f"How many?{n},Points - How many?{n},Feedback - How many?{n}" for n in "1234")


def csv_of(frame, **options):
    return frame.to_csv(index=False, **options)


def old_workbook(frame):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for line, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(row):
            sheet.write(line, column, cell)
    book.save(content := io.BytesIO())
    return content.getvalue()


def with_far_cell():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["x", *SIZES.x])
        sheet.write("XFD5000", "note")
    return content.getvalue()


def plainly(**options):
    """Returns how pandas reads a file once it is told the file's habits."""
    return lambda content: pd.read_csv(io.BytesIO(content), **options)


def by_calamine(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    titles, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return pd.DataFrame(rows, columns=titles)


def without_last(content):
    return plainly()(content)[:-1]


def from_long(content):
    return plainly(na_values=[-99])(content).pivot(index="rater", columns="item", values="rating")


@dataclass
class Kind:
    twin: str | bytes
    truth: object
    """Reads the file rightly, or is the pattern of the refusal."""
    column: str = "x"
    kappa: float | None = None
    """Of the shared file, by its README."""
    first_column: str = ""


GERMAN = SIZES.assign(x=SIZES.x.map("{:,}".format).str.replace(",", "."))
KINDS = {
    "german-thousands.csv": Kind(
        csv_of(GERMAN.rename(columns={"x": "income"}), sep=";", decimal=","),
        plainly(sep=";", decimal=",", thousands="."),
        "income",
    ),
    "grand-total.csv": Kind(
        csv_of(SIZES) + f"Summe,{SIZES.x.sum()},{SIZES.y.sum():.0f}", without_last
    ),
    "percent.csv": Kind(
        csv_of(SIZES.assign(x=SIZES.x.map("{}%".format))),
        lambda content: plainly()(content.replace(b"%", b"")),
    ),
    "units-row.csv": Kind(csv_of(SIZES).replace("\n", "\n,kg,m\n", 1), plainly(skiprows=[1])),
    "old.xls": Kind(old_workbook(SIZES), by_calamine),
    "windows-1250.csv": Kind(
        csv_of(pd.DataFrame({"miasto": "Łódź Ťź", "waga": SIZES.x}), sep=";").encode("cp1250"),
        plainly(sep=";", encoding="cp1250"),
        "waga",
    ),
    "windows-1251.csv": Kind(
        csv_of(SIZES.assign(name="Ѓорѓи"), sep=";").encode("cp1251"),
        plainly(sep=";", encoding="cp1251"),
    ),
    "far-cell.xlsx": Kind(with_far_cell(), "as far as XFD5000"),
    "ratings-grand-total.csv": Kind(csv_of(RATINGS) + "Итого,11,18,24", without_last, "A", 0.674),
    "ratings-dash.csv": Kind(csv_of(WORDED, na_rep="?"), plainly(na_values=["-", "?"]), "", 0.636),
    "ratings-minus-99.csv": Kind(
        csv_of(
            GAPS.set_axis(["rater", *"ABC"], axis=1).melt("rater", None, "item", "rating"),
            na_rep="-99",
        ),
        from_long,
        "",
        0.611,
    ),
    "ratings-remarks.csv": Kind(csv_of(WORDED.assign(Comments="seen")), plainly(), "", 0.636),
    "answers-average-row.csv": Kind(csv_of(RATINGS) + "Mittelwert,1,2,3", without_last, "A"),
    "answers-quiz.csv": Kind(
        f"ID,a,b,c,d,e,f,{QUIZ}\n" + "1,,,,,,,1,,,2,,,3,,,4,,\n" * 2,
        lambda content: pd.DataFrame([[1, 2, 3, 4]] * 2, columns=list("ABCD")),
        "",
        first_column="#8",
    ),
}
OF_A_COLUMN = ["quantify", "quantify page", "study file", "builder"]
OF_NUMBERS = [*OF_A_COLUMN, "clusters", "clusters page"]
OF_ANSWERS = ["import_responses", "import page"]


def readers_of(name):
    if name == "far-cell.xlsx":
        return [*OF_NUMBERS, *OF_ANSWERS, "agreement", "own_method", "methods page"]
    if name == "answers-quiz.csv":
        return OF_ANSWERS
    if name.startswith(("ratings", "answers")):
        return [*OF_ANSWERS, "agreement", *(OF_NUMBERS if KINDS[name].column else [])]
    return OF_NUMBERS


class Readers:
    """Each method gives the file to one command or page, and checks what that made of it."""

    def __init__(self, request, path, kind):
        self.get, self.path, self.kind = request.getfixturevalue, path, kind
        self.command = self.get("command")
        is_refused = isinstance(kind.truth, str)
        self.truth = RATINGS if is_refused else kind.truth(path.read_bytes())
        self.items = [name for name in "ABCD" if name in self.truth]

    @property
    def values(self):
        return self.truth[self.kind.column].astype(float).tolist()

    @property
    def answers(self):
        return (
            self.truth[self.items].replace(dict(zip(WORDS, [1, 2, 3], strict=True))).astype(float)
        )

    def post(self, address, earlier=None, **fields):
        upload = {"file": SimpleUploadedFile(self.path.name, self.path.read_bytes())}
        page = self.get("admin_client").post(
            address, (form_of(earlier) if earlier else upload) | fields
        )
        if page.status_code == 200 and b"as far as" in page.content:
            raise InputError(text_of(page))
        return page

    def study(self):
        items = ",".join(
            f'{{name = "{n}", family = "values", values = [1]}}' for n in self.items or "A"
        )
        options = json.dumps([*WORDS, "more"])
        return self.get("make_study")(text=f'title = "t"\noptions = {options}\nitems = [{items}]')

    def quantify(self):
        output = self.path.with_name("out.csv")
        said = self.command(
            "quantify", self.path, "--column", self.kind.column, "--json", "--output", output
        )
        found = json.loads(said)
        assert found["n"] == len(self.values)
        assert np.dot(found["centers"], found["sizes"]) == pytest.approx(sum(self.values))
        self.check_labelled(output.read_bytes())

    def check_labelled(self, written):
        if self.path.suffix == ".csv":
            without_labels = [re.sub(rb"[,;]\w*$", b"", line) for line in written.splitlines()]
            assert without_labels == self.path.read_bytes().splitlines()

    def quantify_page(self):
        page = self.post("/admin/quantify/", column=self.kind.column)
        assert page.context["result"].values.tolist() == self.values

    def study_file(self):
        item = f'{{name = "a", file = "{self.path.name}", column = "{self.kind.column}"}}'
        study = self.get("make_study")(text=f'title = "t"\nitems = [{item}]')
        assert tomllib.loads(study.design.toml)["items"][0]["values"] == self.values

    def builder(self):
        self.study()
        page = self.post("/admin/studies/small/design/add/values/", column=self.kind.column)
        assert list(map(float, form_of(page)["values"].split())) == self.values

    def clusters(self):
        output = self.path.with_name("out.csv")
        said = self.command("clusters", self.path, "--json", "--max-k", 2, "--output", output)
        self.truth.to_csv(plain := self.path.with_name("plain.csv"), index=False)
        expected = json.loads(self.command("clusters", plain, "--json", "--max-k", 2))
        words = {"notes": None, "columns": None}
        assert json.loads(said) | words == expected | words
        self.check_labelled(output.read_bytes())

    def clusters_page(self):
        given, compare = [], clusters.compare
        patch = self.get("monkeypatch").setattr
        patch(
            clusters,
            "compare",
            lambda values, **more: given.append(values) or compare(values, **more),
        )
        self.check_labelled(self.post("/admin/clusters/", max_k=2, download="").content)
        assert given[0].tolist() == self.truth.select_dtypes("number").to_numpy().tolist()

    def agreement(self):
        found = json.loads(self.command("agreement", self.path, "--json", "--resamples", 100))
        assert (found["raters"], found["items"]) == self.answers.shape
        assert found["kappa"] == pytest.approx(agreement(self.answers, resamples=100).kappa)
        assert self.kind.kappa is None or round(found["kappa"], 3) == self.kind.kappa

    def import_responses(self):
        self.study()
        self.command(
            "import_responses", "small", self.path, "--first-column", self.kind.first_column
        )
        self.check_imported()

    def import_page(self):
        self.study()
        address, first = "/admin/studies/small/import/", {"first_column": self.kind.first_column}
        self.post(address, self.post(address, **first), **{"import": "new"})
        self.check_imported()

    def check_imported(self):
        stored = records(self.command("export", "small", "ratings"))
        found = sorted([float(row[name] or 0) for name in self.items] for row in stored)
        assert found == sorted(self.answers.fillna(0).to_numpy().tolist())

    def own_method(self):
        self.command("own_method", self.study().slug, "mine", self.path)

    def methods_page(self):
        self.post(f"/admin/studies/{self.study().slug}/methods/", method="mine")


@pytest.mark.parametrize("source", ["twin", "shared"])
@pytest.mark.parametrize(
    ("name", "reader"), [(name, reader) for name in KINDS for reader in readers_of(name)]
)
def test_an_awkward_file_gives_its_right_result(request, tmp_path, name, reader, source):
    kind = KINDS[name]
    if source == "shared":
        content = (request.getfixturevalue("shared") / "awkward-files" / name).read_bytes()
    else:
        content, kind = kind.twin, Kind(**vars(kind) | {"kappa": None})
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    read = getattr(Readers(request, path, kind), reader.replace(" ", "_"))
    if isinstance(kind.truth, str):
        with pytest.raises(InputError, match=kind.truth):
            read()
    else:
        read()


def test_the_figures_that_come_with_the_shared_files(shared, command):
    def found(name, file, *options):
        return json.loads(command(name, shared / "awkward-files" / file, "--json", *options))

    income = found("quantify", "german-thousands.csv", "--column", "income")
    assert income["centers"] == pytest.approx([910, 2517], abs=0.5)
    assert found("clusters", "percent.csv")["k"] == 2


def test_every_shared_file_has_its_kind(shared):
    assert {path.name for path in (shared / "awkward-files").iterdir()} == KINDS.keys()
