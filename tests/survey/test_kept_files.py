"""A chosen file stays with its form until it is used, replaced or dropped."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from survey.models import Study
from tests.support import form_of, text_of, workbook

ADD = "/admin/studies/small/design/add/values/"
TABLE = "age,size\n30,1\n41,2\n"
ONE_ITEM = 'title = "T"\nitems = [{ name = "a", family = "exponential", n = 9 }]'


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


@pytest.fixture
def walk(admin_client):
    """Opens a page, and sends its form once for each step. Returns the last page."""

    def send(path, *steps):
        page = admin_client.get(path)
        for changes in steps:
            page = admin_client.post(path, form_of(page) | changes, follow=True)
        return page

    return send


@pytest.fixture
def added(study, export):
    def values():
        stored = [row["value"] for row in export("stimuli") if row["item"] == "values 4"]
        return list(map(float, stored)), study.items.last().recipe.get("source")

    return values


def test_the_column_named_last_is_saved(walk, added):
    first = {"file": upload("p.csv", TABLE), "column": "age", "show": ""}
    walk(ADD, first, {"column": "size", "save": ""})
    assert added() == ([1, 2], "p.csv, column size")


def test_the_sheet_named_last_is_saved(walk, added):
    book = workbook(one=[["x"], [1], [2]], two=[["x"], [7], [8]])
    walk(ADD, {"file": upload("p.xlsx", book), "show": ""}, {"sheet": "two", "save": ""})
    assert added()[0] == [7, 8]


def test_what_was_typed_after_reading_a_column_stays(walk, added):
    first = {"file": upload("p.csv", TABLE), "column": "age", "source": "Census", "show": ""}
    walk(ADD, first, {"values": "30\n45", "save": ""})
    assert added() == ([30, 45], "Census")


def test_an_items_file_outlasts_errors_and_is_replaced(walk, added):
    steps = [{"file": upload("p.csv", TABLE), "save": ""}, {"column": "age", "bins": 0, "save": ""}]
    assert "Your file is kept: p.csv" in text_of(page := walk(ADD, *steps))
    assert form_of(page)["name"] == "values 4" and "Nothing was saved" in page.text
    first = {"file": upload("p.csv", TABLE), "column": "age", "show": ""}
    walk(ADD, first, {"file": upload("q.csv", "age\n5\n6\n"), "save": ""})
    assert added() == ([5, 6], "q.csv, column age")


def test_another_column_of_a_dropped_file_is_refused(study, walk):
    first = {"file": upload("p.csv", TABLE), "column": "age", "show": ""}
    page = text_of(walk(ADD, first, {"drop_file": "on", "column": "size", "save": ""}))
    assert "Choose the file" in page and "is kept" not in page and study.items.count() == 3


@pytest.mark.parametrize(
    ("second", "items"), [({}, 1), ({"drop_file": "on", "title": "Empty"}, 0)], ids=["kept", "not"]
)
def test_a_study_file_outlasts_an_error(walk, second, items):
    first = {"file": upload("Анкета (1).toml", ONE_ITEM), "slug": "a b"}
    walk("/admin/new/", first, {"slug": ""} | second)
    assert Study.objects.get().item_count == items


def test_a_kept_file_does_not_override_a_built_in_study(walk):
    page = walk("/admin/new/", {"file": upload("s.toml", "title =")}, {"start": "published"})
    assert "but not both" in text_of(page) and not Study.objects.exists()


def test_a_file_outlasts_a_replacement_that_is_too_large(walk, settings):
    settings.MAX_UPLOAD_MEGABYTES = 1
    steps = [{"file": upload("s.toml", "title =")}, {"file": upload("l.toml", "#" * 2 * 10**6)}]
    page = text_of(walk("/admin/new/", *steps))
    assert "l.toml is larger" in page and "Your file is kept: s.toml" in page


def test_picks_outlast_a_taken_name(study, walk):
    first = {"method": "SC+", "file": upload("k.csv", "item,k\nflat,1\npair,2\ntrio,3\n")}
    page = walk("/admin/studies/small/methods/", first, {"method": "Mine"})
    assert "Mine is now part of the comparison" in text_of(page)


def test_a_table_to_quantify_outlasts_a_wrong_encoding(walk):
    first = {"file": upload("t.csv", "x\n1\n1\n9\n9\n"), "encoding": "nonsense"}
    assert "x: 2 states" in text_of(walk("/admin/quantify/", first, {"encoding": ""}))


def test_a_table_to_cluster_is_replaced_after_an_error(walk):
    steps = [{"file": upload("t.xlsx", workbook(one=[["x"]])), "sheet": "two"}]
    assert "Your file is kept: t.xlsx" in text_of(walk("/admin/clusters/", *steps))
    steps = [{"file": upload("a.csv", "x"), "encoding": "no"}, {"file": upload("b.csv", "x")}]
    assert "Your file is kept: b.csv" in text_of(walk("/admin/clusters/", *steps))
