import csv
import io
import random
import zipfile

import pytest

from generator.errors import InputError
from generator.files import tables
from generator.files.disk import UserFile, read_file, replacing
from generator.files.tables import read_table
from tests.support import workbook


def read_rows(path, encoding=None):
    return read_table(read_file(path, tables.MAX_MEGABYTES), encoding).opening


def cells_of(content, **options):
    return [(row.line, row.cells) for row in read_table(UserFile("t", content), **options).opening]


@pytest.mark.parametrize("seed", range(60))
def test_a_table_reads_the_same_however_it_was_saved(seed, tmp_path):
    choose = random.Random(seed).choice
    cells = ["1", "2,5", "März", "a; b", 'say "no"', "two\nlines", "", "x|y", "4 or more"]
    table = [["id", "Größe", "b", "c"]]
    table += [[f"r{row}", choose(cells), choose(cells), choose(cells)] for row in range(8)]
    title = choose([[], [["Answers, first wave"]]])
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=choose(",;\t|"),
        lineterminator=choose(["\n", "\r\n"]),
        quoting=choose([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    )
    writer.writerows([*title, [], *table[:4], [""] * 4, *table[4:], []])
    path = tmp_path / "table.csv"
    path.write_bytes(text.getvalue().encode(choose(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    assert [row.cells for row in read_rows(path)] == title + table


def test_rows_know_their_line(tmp_path):
    (path := tmp_path / "t.csv").write_text('a,b\n\n"x\ny",1\nz,2\n')
    assert [row.line for row in read_rows(path)] == [1, 3, 5]


def test_another_encoding_can_be_named(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("да,нет\n1,2\n".encode("cp1251"))
    assert read_rows(path, "cp1251")[0].cells == ["да", "нет"]
    for wrong in ("utf-8", "cyrilic"):
        with pytest.raises(InputError, match=f"--encoding.*{wrong}"):
            read_rows(path, wrong)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,b\n1,2\n"3,4\n5,6\n', "Line 3.*quotes"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d\x00", "not a readable workbook.*CSV"),
        (b"\x89PNG\x00\x00\x81\x8d\x00", "not text.*XLSX"),
        (b"1," * 600_000, "limit of 1 MB"),
    ],
    ids=["open quote", "cut-off archive", "binary", "too large"],
)
def test_an_unreadable_file_is_refused_with_the_cause(content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1)
    (path := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_rows(path))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as file:
        file.write("half")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_decimal_commas_are_not_taken_for_the_separator():
    assert cells_of(b"a;b\n" + b"1,5;2,5\n" * 30)[-1] == (31, ["1,5", "2,5"])


def test_a_sheet_reads_like_text_and_keeps_its_row_numbers():
    book = workbook(Empty=[], Data=[[], [None, " a ", "b"], [None, 2, 0.1]], Notes=[["x"]])
    assert cells_of(book) == [(2, ["", "a", "b"]), (3, ["", "2", "0.1"])]
    assert "'Data', of: Empty, Data, Notes" in read_table(UserFile("t", book)).note
    assert cells_of(book, sheet="notes") == [(1, ["x"])]
    with pytest.raises(InputError, match=r"no filled sheet called 'x'.*Empty, Data"):
        cells_of(book, sheet="x")


def test_a_zipped_table_is_read():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Form.csv", "a,b\n1,2\n")
    assert cells_of(content.getvalue()) == [(1, ["a", "b"]), (2, ["1", "2"])]


@pytest.mark.parametrize("limit", ["tables.MAX_UNPACKED_MEGABYTES", "workbooks.MAX_SHEET_CELLS"])
def test_a_workbook_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(f"generator.files.{limit}", 0)
    with pytest.raises(InputError, match="the limit"):
        cells_of(workbook(Data=[[1, 2], [3, 4]]))


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_workbook_is_read_or_refused(seed):
    stream, content = random.Random(seed), bytearray(workbook(Data=[["a", "b"], [1, 2]]))
    content[stream.randrange(4, len(content))] ^= 1 << stream.randrange(8)
    try:
        assert cells_of(bytes(content)) == [(1, ["a", "b"]), (2, ["1", "2"])]
    except InputError as error:
        assert str(error).startswith("t ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["size\n−1.2e3", "é", "名", 'encoding = "cp1252"\nÜ'])
def test_short_unicode_text_is_never_garbled(text, encoding):
    assert UserFile("t", text.encode(encoding)).text() == text
