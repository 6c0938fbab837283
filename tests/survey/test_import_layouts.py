"""Files as survey tools write them. The layouts follow their documentation and real exports."""

import csv
import io
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from generator.errors import InputError
from survey.imports.matching import match
from survey.models import Import, Respondent
from tests.support import EVERYTHING, form_of, take_part, text_of, workbook

IMPORT = "/admin/studies/small/import/"
ROWS = [("1", "2", "3"), ("4", "", "1")]
IDS = ",".join(f'"{{""ImportId"":""{key}""}}"' for key in ["startDate", *"abcdef"])
QUALTRICS = "StartDate,Status,Finished,ResponseId,{}\n{},Response Type,Finished,Response ID,{}\n"
LAYOUTS = {
    "Google Forms quiz": "Timestamp,Total score,"
    + ",".join(f"Plot {n},Plot {n} [Score],Plot {n} [Feedback]" for n in ("flat", "pair", "trio"))
    + "\nt,0 / 0,1 or none,-- / 0,,2,-- / 0,,3,-- / 0,"
    "\nt,0 / 0,4 or more,-- / 0,,,-- / 0,,1,-- / 0,",
    "Google Forms grid": "Timestamp,How many? [trio],How many? [flat],How many? [pair],A pair?\n"
    "t,3,1,2,4\nt,1,4,,4",
    "numbered questions": "9. Plot flat,10. Plot pair,11. Plot trio\n1,2,3\n4,,1",
    "Microsoft Forms quiz": "Id,Email,Plot\xa0flat,Points - Plot flat,Plot pair,Points - Plot pair,"
    "Plot trio\xa0,Points - Plot trio\n1,anonymous,1,0,2,0,3,0\n2,anonymous,4\xa0or more,0,,0,1,0",
    "Qualtrics, names in the texts": QUALTRICS.format(
        "Q1,Q2,Q3", "Start Date", "Plot - flat,Plot - pair,Plot - trio"
    )
    + f"{IDS}\n2025-01-01,Survey Preview,True,R_0,2,2,2\n2025-01-01,Spam,True,R_1,2,2,2\n"
    "2025-01-01,IP Address,True,R_2,1,2,3\n2025-01-01,IP Address,True,R_3,4,-99,1\n"
    "2025-01-01,IP Address,False,R_4,3,,",
    "Qualtrics, translated, numeric, without ids": QUALTRICS.format(
        "flat,pair,trio", "Anfangsdatum", "Wie viele?,Wie viele?,Wie viele?"
    )
    + "45000.5,1,1,R_0,2,2,2\n45000.5,0,1,R_2,1,2,3\n45000.5,0,1,R_3,4,,1\n45000.5,0,0,R_4,3,,",
    "Qualtrics, cut to one header row": "StartDate,Status,Finished,flat,pair,trio\n"
    "1/2/25 9:00,0,1,1,2,3\n1/2/25 9:00,0,1,4,,1",
    "Qualtrics, legacy": "V1,V7,V10,flat,pair,trio,\nResponseID,Status,Finished,a?,b?,c?,\n"
    "R_1,0,1,1,2,3,\nR_2,0,1,4,,1,\nR_3,1,1,2,2,2,",
    "LimeSurvey, code and text": "id. Response ID,submitdate. Date submitted,flat. How many?,"
    "pair. And here?,trio. Last one,flatTime. Question time: flat\n"
    "1,1980-01-01,1,2,3,9.1\n2,1980-01-01,4,N/A,1,3.2\n3,,2,,,1.5",
    "LimeSurvey, dates cleared": "id,submitdate,Q1[flat],Q1[pair],Q1[trio]\n1,,1,2,3\n2,,4,,1",
    "Qualtrics, through pandas": "StartDate,Status,Finished,flat,pair,trio\n1,0.0,1.0,1,2,3\n"
    "1,0.0,1.0,4,,1\n1,1.0,1.0,2,2,2\n1,0.0,0.0,3,,",
    "a status of one's own": "status,flat,pair,trio\n1,1,2,3\n2,4,,1",
    "pandas pivot": ",answer,answer,answer\nitem,flat,pair,trio\nwho,,,\na,1.0,2.0,3.0\nb,4.0,,1.0",
    "pandas melt": ",Timestamp,variable,value\n0,t1,flat,1.0\n1,t2,flat,4.0\n2,t1,pair,2.0\n"
    "3,t2,pair,\n4,t1,trio,3.0\n5,t2,trio,1.0",
    "long, worded": "Wave 1\nid,Rating,Participant ID,Question\n1,1,a,Plot flat\n2,4,b,Plot flat\n"
    "3,2,a,Plot pair\n4,3,a,Plot trio\n5,1,b,Plot trio",
    "long, items known by content": "Person,Bild,Zahl\n"
    "a,FLAT,1\na,pair,2\na,trio,3\nb,flat,4\nb,trio,1",
}

pytestmark = pytest.mark.usefixtures("study")


@pytest.fixture
def rows(export):
    return lambda: sorted((row["flat"], row["pair"], row["trio"]) for row in export("ratings"))


@pytest.mark.parametrize("form", ["csv", "xlsx", "unicode text"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_tools_export(command, rows, tmp_path, layout, form):
    table, text = list(csv.reader(io.StringIO(LAYOUTS[layout]))), io.StringIO()
    csv.writer(text, delimiter="," if form == "csv" else "\t").writerows(table)
    content = text.getvalue().encode("utf-8" if form == "csv" else "utf-16")
    (path := tmp_path / "answers").write_bytes(workbook(S=table) if form == "xlsx" else content)
    command("import_responses", "small", path)
    assert rows() == ROWS


@pytest.mark.parametrize(
    ("titles", "found"),
    [
        (["I agree", "A", "B"], {"A": 1, "B": 2}),
        (["I agree", "A comment", "B"], {"B": 2}),
        (["I agree", "Plot A", "Plot B", "Plot I"], {"A": 1, "B": 2, "I": 3}),
        (["I agree", "Plot A", "Plot B"], {"A": 1, "B": 2}),
        (["Plot A", "Plot B", "Plot I", " i "], {"A": 0, "B": 1, "I": 3}),
        (["A", "B", "A sure?", "B sure?", "I sure?"], {"A": 0, "B": 1}),
        (["Do I see a peak in B?", "Do I see a peak in A?"], {"B": 0, "A": 1}),
        (["图A有几个峰", "图B有几个峰", "item_I"], {"A": 0, "B": 1}),
        (["Peaks in A", "Peaks in B", "Peaks in I?", "Sure of A", "Sure of B", "Sure of I"], {}),
        (["lat", "lit", "lbt"], {}),
        (["Plot A", "Plot B", "Sure A", "Sure B"], {}),
    ],
)
def test_wording_is_stripped_only_where_items_share_it(titles, found):
    assert match(titles, ["A", "B", "I"]).columns == found


@pytest.mark.parametrize("seed", range(25))
def test_names_that_contain_each_other_find_their_columns(seed):
    stream = random.Random(seed)
    names = ["g", "g n=1", "g n=10", "g n=1 seed=1", "g n=1 seed=10", "1", "n"]
    wording = stream.choice(["{}", "Plot {}", "{}: how many?", "Q1[{}]", "item_{}"])
    titles = [*(wording.format(name.upper()) for name in names), "Time", "I agree"]
    stream.shuffle(titles)
    found = match(titles, names).columns
    assert {name: titles[at] for name, at in found.items()} == {
        name: wording.format(name.upper()) for name in names
    }


SAME_TITLES = "Time,How many?,How many?,How many?\nt,1,2,3\nt,4,,1\n"


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (SAME_TITLES, "line 1 has no column for: flat, pair, trio.*--map", ["--first-column=2"]),
        (
            "response_id,name,item,answer\n1,x,flat,1\n2,x,pair,2\n3,x,trio,3\n4,y,flat,4\n5,y,trio,1",
            "'response_id' gives every answer its own respondent",
            ["--long", "name", "item", "answer"],
        ),
        (
            ",,0\nx,flat,1\nx,pair,2\nx,trio,3\ny,flat,4\ny,trio,1",
            "has a row for each answer, but line 1",
            ["--long", "1", "2", "3"],
        ),
        ("x,pair,trio\n1,2,3\n4,,1\n", "no column for: flat", ["--map", "FLAT=x"]),
        ("flat,flat,pair,trio\n2,1,2,3\n2,4,,1\n", "Columns 1, 2 on line 1", ["--map=flat=#2"]),
        (
            "a,b,c,d\nx,flat,1,9\nx,pair,2,9\nx,trio,3,9\ny,flat,4,9\ny,trio,1,9\n",
            "which column holds the respondent and the answer.*--long",
            ["--long", "a", "2", "c"],
        ),
    ],
)
def test_unclear_columns_are_left_to_the_user(import_table, rows, text, message, options):
    with pytest.raises(InputError, match=message):
        import_table(text)
    assert "Would import 2" in import_table(text, "--dry-run", *options) and rows() == []
    import_table(text, *options)
    assert rows() == ROWS


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (SAME_TITLES, ["--first-column=3"], "Fewer than 3 columns"),
        (SAME_TITLES, ["--first-column=2", "--map=flat=3"], "Column 3 is given to several"),
        (SAME_TITLES, ["--map=flot=2"], "no item 'flot'"),
        ("1,2,3\n4,,1\n", ["--first-column=#1"], "line 1 holds answers"),
        ("rater,item,answer\na,flat,1\na,Flat,2\n", [], "Line 3, column 'item'.*before"),
        ("rater,item,answer\na,flat,1\na,flot,2\n", [], "Line 3, column 'item': 'flot'"),
        ("rater,item,answer\na,flat,1\n,pair,2\n", [], "Line 3, column 'rater' is empty"),
        ("rater,item,answer\na,flat,1\na,pair,two\n", [], "Line 3, column 'answer': 'two'"),
        (
            QUALTRICS.format("flat,pair,trio", "Start Date", "pair,flat,trio") + "1,0,1,R,1,2,3",
            [],
            "Columns 5, 6 on line 1 could each be",
        ),
    ],
)
def test_what_cannot_be_placed_stops_the_import(import_table, text, options, message):
    with pytest.raises(InputError, match=message):
        import_table(text, *options)
    assert not Respondent.objects.exists()


def beside_each(*titles):
    """Three questions, each followed by columns whose cells could pass for answers."""
    header = ",".join(title.format(n) for n in (1, 2, 3) for title in titles)
    lines = (",".join(cell + ",2" * (len(titles) - 1) for cell in row) for row in ROWS)
    return f"When,{header}\n" + "".join(f"t,{line}\n" for line in lines)


@pytest.mark.parametrize(
    "titles",
    [
        ("How many?{}", "Points - How many?{}", "Feedback - How many?{}"),
        ("Wie viele?{}", "Punkte – Wie viele?{}", "Feedback – Wie viele?{}"),
        ("How many?", "How many? [Score]", "How many? [Feedback]"),
        ("Combien ?", "Combien ? [Note]", "Combien ? [Commentaires]"),
        ("Q{}", "T{}_First Click", "T{}_Last Click", "T{}_Page Submit", "T{}_Click Count"),
        ("How many?.{}", "Timing - Click Count.{}"),
        ("Q{}", "Q{}_DO_1", "Q{}_DO_2", "Q{}_4_TEXT"),
        ("Q{}", "Q{}_DO"),
        ("G{}", "G{}[comment]", "groupTime{}", "G{}Time"),
        ("What would you do",),
        ("How many? [{}]",),
    ],
)
def test_items_in_order_pass_over_what_a_tool_adds(import_table, rows, titles):
    import_table(beside_each(*titles), "--first-column=#2")
    assert rows() == ROWS


@pytest.mark.parametrize(
    ("first", "message"), [("#3", "holds points"), ("#4", "Fewer than 3 columns of answers")]
)
def test_points_never_stand_in_for_an_item(import_table, first, message):
    with pytest.raises(InputError, match=message):
        import_table(beside_each("Q{}", "Points - Q{}"), "--first-column", first)


def test_a_microsoft_quiz(shared, make_study, command, export):
    item = '{ name = "%s", family = "exponential", n = 9 }'
    make_study(text=f'title = "t"\nitems = [{",".join(item % n for n in "abcd")}]', slug="quiz")
    command(
        "import_responses", "quiz", shared / "awkward-files/answers-quiz.csv", "--first-column=8"
    )
    assert [[row[n] for n in "abcd"] for row in export("ratings", slug="quiz")] == [
        list("1234")
    ] * 2


@pytest.mark.parametrize(
    ("people", "others"),
    [
        ("0|4|16|32|48", "1|2|8|9|12|17|40|256|256.0|260"),
        (
            "IP Address|Imported|Offline|EX|EX Offline",
            "Survey Test|Survey Preview Spam|Imported Spam|"
            "Offline Survey Preview|EX Spam|Synthetic",
        ),
    ],
)
def test_only_people_among_qualtrics_statuses_are_imported(import_table, rows, people, others):
    lines = [f"t,{status},1,1,2,3" for status in people.split("|")]
    lines += [f"t,{status},1,4,4,4" for status in others.split("|")]
    import_table("\n".join(["StartDate,Status,Finished,flat,pair,trio", *lines]))
    assert rows() == [("1", "2", "3")] * 5


def test_an_unfinished_row_fails_only_the_checks_that_it_answered(make_study, import_table):
    item = '{ name = "%s", family = "exponential", n = 9%s }'
    items = [item % ("a", ""), *(item % (n, ', role = "check", expected = 2') for n in "xy")]
    study = make_study(text=f'title = "t"\nitems = [{",".join(items)}]', slug="checked")
    import_table("Finished,a,x,y\n0,1,3,\n0,1,2,\n0,1,,\n1,1,2,\n1,1,2,2", slug="checked")
    marks = study.respondents.order_by("pk").values_list("excluded", flat=True)
    assert list(marks) == ["failed_checks", "", "", "failed_checks", ""]


def test_a_row_of_answers_is_no_header_for_items_with_numbers_as_names(make_study, import_table):
    item = '{ name = "%d", family = "exponential", n = 9 }'
    make_study(text=f'title = "t"\nitems = [{item % 1}, {item % 2}]', slug="numbers")
    with pytest.raises(InputError, match="no column for: 1, 2"):
        import_table("Q1,Q2\n3,3\n2,1\n4,4\n", slug="numbers")
    assert "Imported 2" in import_table("2,1\n1,2\n3,4\n", slug="numbers")


def test_the_studys_own_labels_and_checks_apply(make_study, import_table, export):
    study = make_study(text=EVERYTHING.replace("failed_checks = 1", "failed_checks = 0"), slug="de")
    header = ",".join(item.name for item in study.main_items)
    import_table(f"{header},check\n{'Eins,' * 10}zwei\n{'drei oder mehr,' * 10}1", slug="de")
    found = {
        (row["answer"], row["excluded"])
        for row in export("responses", slug="de")
        if row["role"] == "main"
    }
    assert found == {("1", ""), ("3", "failed_checks")}


def test_exported_responses_give_the_same_results_in_a_copy(make_study, command, import_table):
    for slug in ("one", "two"):
        make_study(text=EVERYTHING.replace("consistency = 0.5", "consistency = 1"), slug=slug)
    command("simulate", "one", "--respondents", 60, "--dropout", 0.3)
    responses = command("export", "one", "responses")
    assert ",false,simulated," in responses and "inconsistent" in responses
    import_table(responses, slug="two")
    assert command("export", "two", "items") == command("export", "one", "items")


@pytest.fixture
def upload(admin_client):
    return lambda text: admin_client.post(
        IMPORT, {"file": SimpleUploadedFile("a.csv", text.encode())}
    )


def said(verdict):
    return {"import": "new", f"earlier-{Import.objects.get().pk}": verdict}


def test_an_upload_is_reported_before_anything_is_stored(upload, admin_client, rows):
    checked = upload(LAYOUTS["Qualtrics, names in the texts"])
    page = text_of(checked)
    assert "flat ← Plot - flat (#5)" in page and "ignored and not stored Start Date" in page
    assert "a test or spam 4, 5" in page and "stored but not counted 1" in page
    assert not Respondent.objects.exists() and "no-store" in checked["Cache-Control"]
    admin_client.post(IMPORT, form_of(checked) | {"import": "new"})
    assert rows() == ROWS
    in_another_tab = form_of(checked) | {"import": "new", "csrfmiddlewaretoken": "another"}
    again = admin_client.post(IMPORT, in_another_tab)
    assert "Are these the same people?" in again.text and rows() == ROWS
    admin_client.post(IMPORT, form_of(again) | said("replace"))
    assert rows() == ROWS and Respondent.objects.count() == 3


def test_a_double_click_adds_a_file_once(upload, admin_client, import_table, rows):
    import_table(text := "flat,pair,trio\n1,2,3\n")
    form = form_of(upload(text)) | said("keep")
    for _ in range(2):
        admin_client.post(IMPORT, form)
    assert len(rows()) == 2


def test_a_file_of_unfinished_respondents_is_known_again(import_table):
    import_table(text := "Finished,flat,pair,trio\nFalse,1,2,\n")
    with pytest.raises(InputError, match="counted twice"):
        import_table(text)


def test_columns_are_mapped_in_the_upload_and_checked_again(upload, admin_client, rows):
    unclear = upload(SAME_TITLES)
    assert "need your choice" in unclear.text and "--map" not in unclear.text
    choice = {"column-1": "#2", "column-2": "none", "column-3": "#4", "import": "new"}
    checked = admin_client.post(IMPORT, form_of(unclear) | choice)
    assert "does not cover pair" in text_of(checked) and rows() == []
    admin_client.post(IMPORT, form_of(checked) | {"import": "new"})
    assert rows() == [("1", "", "3"), ("4", "", "1")]


def test_an_import_is_deleted_as_a_whole(import_table, admin_client, client, rows):
    take_part(client)
    import_table("flat,pair,trio\n1,2,3\n4,,1\n")
    import_table("flat,pair,trio\n3,3,3\n")
    url = f"{IMPORT}{Import.objects.first().pk}/delete/"
    assert "2 respondents will go" in text_of(admin_client.get(url)) and len(rows()) == 4
    admin_client.post(url)
    assert rows() == [("2", "2", "2"), ("3", "3", "3")]
    assert admin_client.get(url).url == admin_client.post(url, {"again": 1}).url == IMPORT
