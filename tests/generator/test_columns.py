import random

import pytest

from generator.errors import InputError
from generator.files.columns import read_column
from generator.files.disk import UserFile
from generator.files.tables import read_table
from tests.support import workbook


def column_of(content, name=None):
    content = content if isinstance(content, bytes) else content.encode()
    return read_column(read_table(UserFile("t.csv", content)), name, limit=100)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1.5\n2.25\n-1200\n", None),
        ("size\n1,5\n2,25\n-1200\n", None),
        ("Sizes, 2025\n\nsize\nNA\n1.5\n\n2.25\n−1.2e3\n", None),
        ("who;size\na;1,5\nb;2,25\nc;\nd;-1.200,0\n", None),
        (',size\n0,1.5\n1,2.25\n2,"-1,200"\n', None),
        ("Size\nage\tSize\n3\t1.5\n4\t2.25\n5\t-1200\n", " SIZE"),
        ("who,2024,2025\na,7,1.5\nb,8,2.25\nc,9,-1200\n", "2025"),
        ("7,1.5\n8,2.25\n9,-1200\n", "2"),
        ("1.5,\n2.25,\n-1200,\n", None),
        (",0\n0,1.5\n1,2.25\n2,-1200\n", "0"),
        (",0\n0,1.5\n1,2.25\n2,-1200\n", None),
        (",0,1\n0,7,1.5\n1,8,2.25\n2,9,-1200\n", "1"),
        ("2019,2020\n1.5,2\n2.25,3\n-1200.0,4\n", "1"),
        ("who;size\na;1,500\nb;2,250\nc;-1200\n", None),
        ("7;1,5\n8;2,25\n9;-1200\n", "2"),
        (workbook(Data=[["who", "size"], ["a", 1.5], ["b", "2.25"], ["c", -1200]]), None),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "other",
)
def test_the_same_numbers_saved_in_other_ways(text, name):
    assert column_of(text, name).values.tolist() == [1.5, 2.25, -1200]


@pytest.mark.parametrize("seed", range(20))
def test_any_float_comes_back_exactly(seed):
    stream = random.Random(seed)
    values = [stream.gauss(0, 1) * 10 ** stream.randint(-20, 20) for _ in range(30)]
    mark = stream.choice(".,")
    text = "id;x\n" + "".join(f"a;{value!r}\n".replace(".", mark) for value in values)
    assert column_of(text).values.tolist() == values


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("a,b\n1,2\n", None, "Those with numbers are: a, b"),
        ("1,5\n2,25\n", None, "'1,5' may be one number with a decimal comma"),
        ("1,5\nNA\n3\n2,25\n", "1", "'1,5' may be one number with a decimal comma"),
        ("Weight, kg\n1,5\n2,25\n", "Weight", "'1,5' may be one number"),
        ("a\n1\n1_000\n", None, "'1_000' is not a number"),
        ("a\n1\n1.2.3\n", None, "'1.2.3' is not a number"),
        ("a,b\n1,2\n", "c", "no column 'c'. Line 1 has: a, b"),
        ("a,a\n1,2\n", "a", "Several columns.*#1, #2"),
        ("a\n1\n2 cm\n3\n", None, "Line 3, column 'a': '2 cm' is not a number"),
        ("a\tb\nx\t1,234\ny\t15\n", None, "'1,234' may mark decimals or thousands"),
        ("a;b\nx;1,5\ny;2.5\nz;3,5\n", None, "Line 3.*'2.5'"),
        ("a,b\nx,1\ny,2,5\n", "b", "Line 3 has 3 cells"),
        ("a,b\nx,1\nTotal,7\n", None, "Line 3 looks like a summary"),
        ("a\n" + "1\n" * 101, None, "more than 100 values"),
        ("0\n1.5\n2.5\n", None, "0 on line 1 may be a value"),
        ("a,b\nx,1\nMean,7\nSD,0\nMax,1\n", None, "Line 3 looks like a summary"),
        ("a,b\n1,2o\n3,4\n5,6\n", "2", "Line 2, column 'b': '2o'"),
        ("", None, "empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "other",
)
def test_what_is_unclear_is_refused_with_the_cause(text, name, message):
    with pytest.raises(InputError, match=message):
        column_of(text, name)


@pytest.mark.parametrize(
    ("text", "blanks"),
    [
        ("x\n\n1\nNA\n\n2\n\n\n", 3),
        ('"x\n(cm)"\n1\n""\n2\n', 1),
        ("\n1\n\n2\n", 1),
        ("id,x\na,1\n\n,\nb,\nc\nd,2\n", 2),
    ],
)
def test_blanks_are_counted_and_an_empty_line_is_one_only_in_a_lone_column(text, blanks):
    column = column_of(text)
    assert (column.values.tolist(), column.blanks) == ([1, 2], blanks)


def test_lines_are_counted_across_blocks_and_cells_of_several_lines():
    text = "note,x\n" + '"two\r\nlines",1\n\n' * 700 + "last,one\n"
    with pytest.raises(InputError, match="Line 2102, column 'x'"):
        read_column(read_table(UserFile("t.csv", text.encode())), "x", limit=1000)
