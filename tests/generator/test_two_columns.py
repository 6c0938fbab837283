import random

import numpy as np
import pytest

from generator.errors import InputError
from generator.files.disk import UserFile
from generator.files.tables import read_table
from generator.files.two_columns import read_two_columns, typed_points


def read(text, *columns, limit=100):
    return read_two_columns(read_table(UserFile("t.csv", text.encode())), columns, limit)


def test_columns_come_in_the_order_named_and_incomplete_rows_are_reported():
    found = read("name;a;b;c\nu;1,5;2;\nv;;3;1\nw;4;NA;1\nx;5;6,25;1\n", "B", "2")
    assert found.values.tolist() == [[2, 1.5], [6.25, 5]] and found.titles == ["b", "a"]
    assert found.notes == ["Left out 2 of 4 rows for blanks in a (1), b (1). Their lines: 3, 4."]


def test_the_only_two_columns_of_measurements_need_no_names():
    assert read("id,kind,u,v\n7,a,1.5,2\n3,b,3,4.5\n").values.tolist() == [[1.5, 2], [3, 4.5]]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("a,b,c\n1,5,3\n4,2,6\n", [], "Name the two columns to use.*a, b, c"),
        ("a\n1\n4\n", [], "need two columns of numbers"),
        ("a,b\n1,2\n4,5\n", ["a", "1"], "'a' is named twice"),
        ("a,b\n1,2\n4,5\n", ["a", "z"], "no column 'z'"),
        ("a,b\n1,2\n4,x\n7,1\n", ["a", "b"], "Line 3, column 'b': 'x' is not a number"),
        ("a,b\n1,\n4,\n", ["a", "b"], "'b' has no numbers"),
        ("a,b\n1,\n,5\n", ["a", "b"], "Every row has a blank"),
        ("a,b\n1,2\n8,5\n3,9\n7,7\n", [], "more than 3 points"),
    ],
)
def test_a_table_without_points_is_refused_with_the_cause(text, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(text, *columns, limit=3)


@pytest.mark.parametrize(
    "line", ["{}, {}", "{},{}", " {}  {} ", "{}\t{}", "{}; {}", "[{}, {}],", "({} {})"]
)
def test_typed_points_are_read_back_exactly(line):
    stream = random.Random(line)
    points = [[stream.gauss(0, 1) * 10 ** stream.randint(-9, 9) for _ in "xy"] for _ in range(30)]
    text = "\r\n".join(line.format(*point) for point in points)
    assert typed_points(text).values.tolist() == points


def test_pasted_points_may_have_titles_decimal_commas_and_blanks():
    found = typed_points("Größe\tGewicht\n1,5\t2,250\n\t3\n\n4\t\n2\t7,125\n")
    assert found.values.tolist() == [[1.5, 2.25], [2, 7.125]]
    assert found.notes == ["Left out 2 of 4 lines for blanks: 3, 5."]
    assert np.size(typed_points(" \n").values) == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1, 2\n1,5,2,5", "Line 2: put two numbers"),
        ("1, 2\n3, four", "Line 2: 'four' is not a number"),
        ("1\n2\n3", "No line has two numbers"),
    ],
)
def test_typed_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        typed_points(text)
