import pytest
from django.db import OperationalError

from generator.errors import InputError
from survey import bulk
from survey.models import Import, Respondent
from tests.support import take_part

WEEK_1 = "id,flat,pair,trio\na,1,2,3\nb,1,2,3\nc,4,,1\n"
WEEK_2 = WEEK_1 + "d,2,2,2\n"
ROWS = [("1", "2", "3"), ("1", "2", "3"), ("4", "", "1")]

pytestmark = pytest.mark.usefixtures("study")


@pytest.fixture
def rows(export):
    return lambda: sorted((row["flat"], row["pair"], row["trio"]) for row in export("ratings"))


@pytest.mark.parametrize(
    "text",
    [
        WEEK_1,
        "eyesight,flat,pair,trio\nAverage,1,2,3\nGood,1,2,3\nPoor,4,,1\n",
        "Answers, May;;\n;;\n TRIO ;Pair;flat\n3;2;1\n\n3,0;2,0;1,0\n1;NA;4,0\n;;\n",
        "flat\tpair\ttrio\n1 (or none)\t2\t3\n1 OR NONE\t2\t3\n4 or more\t\t1\n",
        ",flat,pair,trio\n0,1.0,2E+00,3\n1,1,2,3,\n2,4+,nan,1\n3,,,\nExported on Monday\n",
    ],
)
def test_the_same_answers_saved_in_other_ways(import_table, rows, text):
    assert "Imported 3 respondents" in import_table(text)
    assert rows() == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No header row"),
        ("flat,pair,trio\n", "no answers below"),
        ("flat,pair,tiro\n1,2,3\n", "line 1 has no column for: trio"),
        ("flat,pair,trio,Flat\n1,2,3,4\n", "Columns 1, 4 .* 'flat'"),
        (WEEK_1 + "d,1,5,1\n", "Line 5, column 'pair': '5' is not an answer"),
        (WEEK_1 + "d,1,2.5,1\n", "'2.5' is not an answer"),
        (WEEK_1 + "d,1,0,1\n", "'0' is not an answer"),
        (WEEK_1 + "Majority answer:,2,2,3\n", "Line 5 looks like a summary"),
        (WEEK_1 + "d,1,2\n", "Line 5 has 3 cells"),
        (WEEK_1 + "d,1,2,3,4\n", "Line 5 has 5 cells"),
    ],
)
def test_a_bad_file_is_refused_whole(import_table, text, message):
    with pytest.raises(InputError, match=message):
        import_table(text)
    assert not Respondent.objects.exists() and not Import.objects.exists()


def test_a_later_export_of_the_same_form_needs_a_choice(import_table, rows):
    import_table(WEEK_1)
    for repeat in (WEEK_2, "trio;flat;pair\n1;4;\n3;1;2\n3;1;2\n"):
        with pytest.raises(InputError, match=r"--replace.*--add"):
            import_table(repeat)
    assert rows() == ROWS
    import_table(WEEK_2, "--replace")
    assert len(rows()) == 4
    import_table(WEEK_2, "--add")
    assert len(rows()) == 8


def test_identical_rows_are_counted_when_files_are_compared(import_table, rows):
    import_table(WEEK_1)
    import_table("flat,pair,trio\n1,2,3\n4,,1\n2,2,2\n")
    assert len(rows()) == 6


def test_replacing_spares_other_imports_and_collected_answers(import_table, rows, client):
    take_part(client, choose=lambda number: number)
    import_table("flat,pair,trio\n3,3,3\n")
    with pytest.raises(InputError, match="nothing to replace"):
        import_table(WEEK_1, "--replace")
    import_table(WEEK_1)
    assert "in the place of 3" in import_table(WEEK_2, "--replace")
    assert rows() == sorted([*ROWS, ("1", "2", "3"), ("2", "2", "2"), ("3", "3", "3")])


def test_a_row_replaces_one_earlier_person_at_most(import_table, rows):
    for _ in range(2):
        import_table(WEEK_1, "--add")
    with pytest.raises(InputError, match="only some of the people in 'wave 1', 'wave 2'"):
        import_table(WEEK_2, "--replace")
    assert len(rows()) == 6


def test_a_studys_own_export_does_not_double_its_respondents(import_table, rows, client, command):
    take_part(client)
    import_table(WEEK_1)
    with pytest.raises(InputError, match="exported from small"):
        import_table(command("export", "small", "ratings"), "--replace-wave=wave 1")
    assert len(rows()) == 4


def test_simulated_respondents_stay_simulated(make_study, command, import_table, export):
    make_study(slug="trial")
    command("simulate", "trial", "--respondents", 5)
    simulated = command("export", "trial", "ratings")
    with pytest.raises(InputError, match="mixes simulated"):
        import_table(simulated + "a,1,2,3\n")
    assert "5 simulated" in import_table(simulated)
    assert {row["source"] for row in export("responses")} == {"simulated"}


def test_a_failed_replacement_keeps_the_earlier_import(import_table, rows, monkeypatch):
    def fail(*args):
        raise OperationalError("database or disk is full")

    import_table(WEEK_1)
    monkeypatch.setattr(bulk, "publish", fail)
    with pytest.raises(OperationalError):
        import_table(WEEK_2, "--replace")
    assert rows() == ROWS


def test_too_many_rows_are_refused(import_table, monkeypatch):
    monkeypatch.setattr(bulk, "MAX_RESPONDENTS", 3)
    with pytest.raises(InputError, match="the limit is 3"):
        import_table(WEEK_2)
