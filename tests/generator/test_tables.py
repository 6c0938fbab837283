import csv
import io
import random

import pytest

from generator import tables
from generator.errors import InputError
from generator.files import replacing
from generator.tables import read_rows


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
    assert next(read_rows(path, "cp1251")).cells == ["да", "нет"]
    for wrong in ("utf-8", "cyrilic"):
        with pytest.raises(InputError, match=f"--encoding.*{wrong}"):
            read_rows(path, wrong)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,b\n1,2\n"3,4\n5,6\n', "Line 3.*quotes"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d\x00", "not text.*CSV"),
        (b"1," * 600_000, "limit of 1 MB"),
    ],
    ids=["open quote", "binary", "too large"],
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
