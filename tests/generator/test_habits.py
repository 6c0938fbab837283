"""Each kind of habit in other languages, places and layouts, and the look-alikes that are data."""

import codecs
import csv
import datetime
import io
import random

import numpy as np
import pandas as pd
import pytest
import xlwt

from analysis.own_data.ratings_file import read_ratings
from generator.errors import InputError
from generator.files.columns import numeric_body, read_column
from generator.files.disk import UserFile
from generator.files.labelling import Labels, labelled_table
from generator.files.matrix import read_matrix
from generator.files.tables import read_table
from tests.support import workbook

X = [883, 2529, 816, 2829, 913, 2508, 940, 2611]
Y = [7.2, 6.2, 6.6, 5.3, 5.0, 6.3, 5.9, 6.8]
ROWS = "".join(f"p{at},{x},{y}\n" for at, (x, y) in enumerate(zip(X, Y, strict=True)))
TITLES = "name,x,y\n"
SPREADS = f"{np.std(X, ddof=1):.2f},{np.std(Y, ddof=1):.2f}"


def table_of(content, **options):
    content = content if isinstance(content, bytes) else content.encode()
    return read_table(UserFile("t", content), **options)


def column_of(content, name="x"):
    return read_column(table_of(content), name, 10**4)


@pytest.mark.parametrize(
    "content",
    [
        "n;x\na;950\nb;2.400\nc;-1.250",
        'n,x\na,950\nb,"2,400"\nc,"-1,250"',
        "y\tx\n1,7\t950\n1,8\t2.400\n2\t-1.250",
        "y;x\n1.7;950\n1.8;2,400\n2;-1,250",
        "x\n950\n2 400\n−1\xa0250",
        "x\n950.0\n2'400.00\n-1’250",
        'n,x\na,$950\nb,"$2,400.00"\nc,"($1,250)"',
        'n,x\na,£950\nb,"£2,400"\nc,"-£1,250"',
        "n;x\na;950 €\nb;2.400,00 €\nc;-1.250 €",
        "n;x\na;R$ 950,00\nb;R$ 2.400,00\nc;R$ -1.250,00",
        "x\n950 zł\n2400 zł\n-1250",
        "x\n950 %\n?\n2400%\n–\nk.A.\n-1250%\nNone",
        workbook(S=[["y", "x"], ["1,7", "950"], ["1,8", "2.400"], ["2", "-1.250"]]),
        "n;x\na;Fr.  950.–\nb;Fr. 2’400.–\nc;s/o\nd;Fr. -1’250.00",
        "n;x\na;950,- TL\nb;2.400,- TL\nc;нет данных\nd;-1.250,- TL",
        "x\n950％\n2400％\n－\n-1250％",
    ],
    ids=range(16),
)
def test_thousands_and_signs(content):
    assert column_of(content).values.tolist() == [950, 2400, -1250]


@pytest.mark.parametrize(
    "content",
    [
        "x\n3.600\n1.875",
        "n,x\na,3.600\nb,1.875",
        "n;x\na;3,600\nb;1,875",
        "y;x\n0.5;3.600\n2;1.875",
        'y,x\n"0,5","3,600"\n2,"1,875"',
        workbook(S=[["y", "x"], ["0,5", 3.6], ["2", 1.875]]),
    ],
    ids=range(6),
)
def test_three_decimals_stay_decimals(content):
    assert column_of(content).values.tolist() == [3.6, 1.875]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n950\n2.400", "point in '2.400' may mark decimals or thousands"),
        ("n;x\na;1.200\nb;2.400", "point in '1.200' may mark"),
        ("n;x\na;950\nb;2,400", "comma in '2,400' may mark"),
        ("x\n1,000\n2,500", "comma in '1,000' may mark"),
        ("x\n5%\n6%\n0.07", "Line 4.*'0.07' is not a number like"),
        ("x\n$5\n$6\n€7", "Line 4.*'€7' is not a number like"),
        ("x\n<0.5\n1\n2", "Line 2.*'<0.5'"),
        ("n,x\na,#DIV/0!\nb,1\nc,2", "Line 2.*'#DIV/0!'"),
        (TITLES + ROWS + "Total,14029,49.3\n" + ROWS + "Total,14029,49.3", "Line 19.*summary"),
        (TITLES + "Total,99999,1\n" + ROWS, "Line 2 looks like a summary"),
        (TITLES + ROWS + "Mean,1753.6,6.2\nCV,0.5,0.1", "Line 10 looks like a summary"),
        (TITLES + "Mean,1753.6,6.2\nCV,0.5,0.1\n" + ROWS, "Line 2 looks like a summary"),
        ("month;x\n03.2026;950\n04.2026;2.400", "point in '2.400' may mark"),
        ("n,x\na,950\nb,2.400", "point in '2.400' may mark"),
    ],
    ids=range(14),
)
def test_what_could_mean_two_things_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        column_of(text)


@pytest.mark.parametrize("seed", range(20))
def test_numbers_in_any_locale_come_back(seed):
    stream = random.Random(seed)
    values = [round(stream.gauss(0, 10 ** stream.randint(0, 7)), 2) for _ in range(20)]
    marks = str.maketrans(",.", stream.choice([",.", ".,", " ,", "'.", "\u202f,"]))
    form = stream.choice(["{}", "{} €", "${}", "{}%", "CHF {}"])
    text = "n\tx\n" + "".join(f"a\t{form.format(f'{v:,.2f}'.translate(marks))}\n" for v in values)
    assert column_of(text).values.tolist() == values


@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize(
    "summary",
    [
        "Grand Total,14029,49.3",
        "合計,14029,",
        "Jumla kuu,14029,49",
        ",14029,49.3",
        "All,14029,6.16",
        "Moyenne,1754,6.2",
        "Wastani,1753.625,6.1625",
        "Median,1724,6.25",
        "Total,14029,49.3\nMean,1753.6,6.2\nSD,931,0.75",
        "Min,816,5\nMean,1753.6,6.2\nMax,2829,7.2",
        f"Moyenne,1753.6,6.2\nÉcart-type,{SPREADS}",
        f"Anzahl,8,8\n,1753.625,6.1625\n,{SPREADS}",
        "En az,816,5\nOrtalama,1753.6,6.2\nEn çok,2829,7.2",
        "Mínimo,816,5\nMáximo,2829,7.2",
        f"SD,{SPREADS}",
        "中央値,1724,6.25",
    ],
)
def test_a_summary_is_left_out_and_reported(summary, on_top):
    text = TITLES + (f"{summary}\n{ROWS}" if on_top else f"{ROWS}{summary}\n\nSource: us,,")
    column = column_of(text)
    assert column.values.tolist() == X and "Left out as a summary" in column.notes[0]
    assert read_matrix(numeric_body(table_of(text))).values.T.tolist() == [X, Y]


def test_a_lone_column_with_its_total_and_a_total_among_years():
    assert column_of("\n".join(map(str, ["x", *X, sum(X)]))).values.tolist() == X
    years = "year,x\n2020,5\n2021,8\n2022,6\nTotal,19"
    assert column_of(years, "year").values.tolist() == [2020, 2021, 2022]


@pytest.mark.parametrize(
    "values",
    [[1, 2, 3], [120, 130, 150, 400], [10, 30, 20], [2**n for n in range(30)], [5] * 9, [-1, 1, 0]],
)
def test_a_value_that_happens_to_be_a_sum_or_mean_stays(values):
    for each in (values, values[::-1]):
        assert column_of("\n".join(map(str, ["x", *each]))).values.tolist() == each


def test_a_total_that_is_a_category_or_a_max_who_is_a_person_stays():
    assert len(column_of("n,x,loss\na,5,total\nb,7,partial\nc,1,total").values) == 3
    assert column_of("n,x\nAnn,500\nBo,800\nMax,9\nTotal,1309").values.tolist() == [500, 800, 9]


def test_the_rows_that_pandas_describes_a_table_with_are_left_out():
    frame = pd.DataFrame({"x": X, "y": Y})
    body = numeric_body(table_of(pd.concat([frame, frame.describe()]).to_csv()))
    assert read_matrix(body, ignored=[0]).values.T.tolist() == [X, Y]


def test_a_spread_is_left_out_though_the_mean_would_fit_with_it():
    text = "n,x\nMedia,2.0\nDesv.,1.42\n" + "".join(f"a,{at % 5}\n" for at in range(100))
    assert len(column_of(text).values) == 100


@pytest.mark.parametrize(
    "text",
    [
        "smokes,x\nY,3\nN,0\nY,1\nY,2\nN,0\nN,0",
        "smokes,x\nY,1\nY,0\nY,1\nY,0\nY,1\nN,5\nN,5",
        "x\n10%\n20%\n40%\n50%\n30%",
        "plot,x\nJ,10\nK,20\nL,40\nM,50\nN,30",
    ],
)
def test_a_cell_that_only_looks_like_a_statistics_name_is_data(text):
    assert len(column_of(text).values) == text.count("\n")


def test_a_last_record_that_equals_the_minimum_stays_beside_a_total():
    counts = [900, 410, 77, 30, 4, 1, 1]
    text = "n,x\n" + "".join(f"c{at},{n}\n" for at, n in enumerate(counts)) + "Total,1423"
    assert column_of(text).values.tolist() == counts


RATERS = "judge,A,B,C\na,1,2,4\nb,1,3,4\nc,2,3,4\nd,1,3,5\ne,1,3,3\n"


@pytest.mark.parametrize(
    ("last", "raters"),
    [("Max,2,3,5", 6), ("N,1,3,4", 6), ("Min,1,2,3\nMax,2,3,5", 5), ("Mode,1,3,4", 5)],
)
def test_a_rater_is_told_from_a_statistic(last, raters):
    assert len(read_ratings(table_of(RATERS + last)).rows) == raters


def test_a_rater_called_total_is_not_lost_for_agreeing_with_the_others():
    with pytest.raises(InputError, match="Line 7 looks like a summary"):
        read_ratings(table_of(RATERS + "Total,1,3,2"))


def test_a_long_table_with_foreign_titles_is_not_read_as_wide():
    rows = [f"{who},{what},{who * what % 3 + 1}" for who in (1, 2, 3) for what in (1, 2, 3, 4)]
    with pytest.raises(InputError, match=r"'juge' names the same.*--long"):
        read_ratings(table_of("\n".join(["juge,objet,note", *rows])))


def test_a_doubtful_row_is_kept_and_mentioned():
    assert "Line 5 equals the sum" in column_of("x\n120\n130\n150\n400").notes[0]
    assert "called a total: line 4" in column_of("n,x\na,5\nb,7\nSubtotal,12\nc,1").notes[0]


def test_no_row_of_random_tables_is_taken_for_a_summary():
    stream = np.random.default_rng(0)
    for _ in range(300):
        shape = stream.integers(2, 30), stream.integers(1, 6)
        values = [
            stream.integers(0, stream.integers(2, 8), shape),
            stream.normal(stream.choice([0, 50]), 10, shape).round(stream.integers(3)),
            stream.lognormal(3, 1.5, shape).round(),
        ][stream.integers(3)]
        lines = [",".join(map(str, ["r", *row])) for row in [list("xabcd")[: shape[1]], *values]]
        assert column_of("\n".join(lines)).values.tolist() == values[:, 0].tolist()


@pytest.mark.parametrize(
    "top",
    [
        "Trial of May\n\nname,x,y\n",
        "# Exported: 2027-01-04\n# Rows: 8\nname,x,y\n",
        "Year,2026\nSite,North\n\nname,x,y\n",
        "Who,Sizes,\nname,x,y\n",
        "name,x,y\n,[g],[cm]\n",
        "name,x,y\nEinheit,Gramm,Zentimeter\n",
        "name,x,y\n,-,-\n",
        "name,x,y\n,in 1000 €,1/s\n",
        "sep=,\nname,x,y\n,mg/l,m2\n",
    ],
)
def test_the_header_is_found_among_titles_and_units(top):
    body = numeric_body(table_of(top + ROWS))
    assert body.header.row.cells == ["name", "x", "y"] and body.notes
    assert read_matrix(body).values.T.tolist() == [X, Y]


@pytest.mark.parametrize(
    "titles", ["probe,400,450,500", "id,0.5,2,9", ",0,1,2", "who,2024,2025,2026"]
)
def test_numbers_may_be_titles(titles):
    matrix = read_matrix(numeric_body(table_of(f"{titles}\na,1.5,2,3\nb,4.5,5,7")))
    assert matrix.values.tolist() == [[1.5, 2, 3], [4.5, 5, 7]]


def test_a_code_is_missing_only_where_no_value_is_near_it():
    assert column_of("x\n31\n-99\n45\n-999\n-2").values.tolist() == [31, 45, -2]
    assert column_of("x\n31\n-99\n45\n-80").values.tolist() == [31, -99, 45, -80]
    assert column_of("x\n31\n-99\n45\n-120").values.tolist() == [31, -99, 45, -120]
    assert column_of("x\n3.1\n-999.9\n4.5").values.tolist() == [3.1, 4.5]


def test_a_column_may_start_late():
    text = "name,x\n" + "a,\n" * 700 + "b,1\nc,5\n"
    assert column_of(text, None).values.tolist() == [1, 5]
    with pytest.raises(InputError, match="Those with numbers are: y, x"):
        column_of("y,x\n" + "3,\n" * 700 + "2,1\n", None)


def test_a_cover_sheet_leads_to_the_list_of_sheets():
    book = workbook(Cover=[["Trial"], ["Year", 2026], ["By", "us"]], Data=[["x"], [1], [5]])
    with pytest.raises(InputError, match=r"'Cover', looks like a cover.*Cover, Data"):
        table_of(book)
    assert read_column(table_of(book, sheet="data"), None, 9).values.tolist() == [1, 5]


def test_a_far_cell_stops_only_its_own_sheet():
    book = workbook(Data=[["x"], [1], [5]], Far=[["x"], *[[]] * 3000, [*[None] * 1000, "oops"]])
    assert column_of(book).values.tolist() == [1, 5]
    with pytest.raises(InputError, match="'Far' reaches as far as ALM3002"):
        table_of(book, sheet="Far")


def test_an_old_workbook_with_a_date_an_error_and_a_far_cell():
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    sheet.write(0, 0, datetime.date(2027, 1, 4), xlwt.easyxf(num_format_str="YYYY-MM-DD"))
    sheet.row(0).set_cell_error(1, "#DIV/0!")
    sheet.write(0, 2, 2.5)
    sheet.write(65535, 255, True)
    book.save(content := io.BytesIO())
    first, last = table_of(content.getvalue()).opening
    assert first.cells[:3] == ["2027-01-04 00:00:00", "#DIV/0!", "2.5"]
    assert (last.line, last.cell(255)) == (65536, "True")
    with pytest.raises(InputError, match="not a readable workbook"):
        table_of(content.getvalue()[:700])


@pytest.mark.parametrize("seed", range(10))
def test_no_cell_of_a_labelled_table_is_a_formula_and_all_others_are_unchanged(seed):
    stream = random.Random(seed)
    formulas = ["=1", "@a", "-1+2", "+a", "-1,2+a", '-1"a']
    harmless = ["-1", "-1,5", "-", "a-b", "a = b", "-5%", "two\nlines", ""]
    rows = [[stream.choice(harmless[: seed + 1]), "1"] for _ in range(1200)]
    rows[stream.randrange(1200)][0] = formula = formulas[seed % len(formulas)]
    quoting = stream.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(text := io.StringIO(), quoting=quoting).writerows([["n", "x"], *rows])
    column = column_of(text.getvalue())
    added = [Labels("s", column.rows, column.rows + 1)]
    written = b"".join(labelled_table(column.body, added)).decode()
    assert list(csv.reader(io.StringIO(written)))[1:] == [
        ["'" * (cell == formula) + cell, "1", str(at)] for at, (cell, _) in enumerate(rows, 1)
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "bom", "named"),
    [
        ("utf-8", b"", None),
        ("utf-8", codecs.BOM_UTF8, None),
        ("utf-8", codecs.BOM_UTF8, "utf-8-sig"),
        ("utf-16le", codecs.BOM_UTF16_LE, None),
        ("utf-16be", codecs.BOM_UTF16_BE, "utf-16"),
        ("utf-32le", codecs.BOM_UTF32_LE, None),
        ("cp1250", b"", None),
        ("cp1250", b"", "cp1250"),
    ],
)
def test_a_labelled_table_is_the_users_own_bytes(encoding, bom, named, separator, ending):
    lines = ['"town"~x ', "~kg", " Łódź~ 007", '"a ""b""\nc"~-1.50', "Ťž~-", "Total~5.5"]

    def saved(lines):
        return bom + "".join(each + ending for each in lines).replace("~", separator).encode(
            encoding
        )

    column = read_column(table_of(saved(lines), encoding=named), "x", 9)
    written = b"".join(
        labelled_table(column.body, [Labels("state", column.rows, np.array([2, 1]))])
    )
    labels = ["state", "", "2", "1", "", ""]
    assert written == saved(map("~".join, zip(lines, labels, strict=True)))
