import re
from datetime import UTC, datetime

import pytest

from analysis.methods.registry import METHODS
from analysis.study.stored import plain_tables
from generator.errors import InputError
from tests.support import NAMING_ITEMS


def row_of(agreement, a, b):
    return next(row for row in agreement if (row["subset"], row["a"], row["b"]) == ("all", a, b))


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("agreement", "subset,a,b,items,respondents,kappa,kappa_low,kappa_high,alpha,"),
        ("choices", "item,method,k,answer,"),
        ("metrics", "item,k,sc,ncd,ncdc,"),
        ("stimuli", "item,value\n"),
        ("responses", "respondent,item,answer,"),
        ("ratings", "respondent,flat,pair,trio\n"),
    ],
)
def test_each_table_has_its_columns_before_any_answer(study, command, table, columns):
    assert command("export", "small", table).startswith(columns)


def test_agreement_of_a_table_worked_by_hand(study, import_table, export):
    import_table("flat,pair,trio\n1,2,3\n1,2,4\n")
    agreement = export("agreement")
    # Two of three items agree, and chance is (4 + 4 + 1 + 1) / 36.
    people = row_of(agreement, "people", "people")
    assert float(people["kappa"]) == pytest.approx(7 / 13)
    assert float(people["alpha"]) == pytest.approx(8 / 13)
    assert "needs 3 votes" in row_of(agreement, "sc", "majority")["undefined_because"]
    import_table("flat,pair,trio\n1,2,3\n1,2,4\n", "--add")
    method = row_of(export("agreement"), "sc", "majority")  # it picks 2, 2, 3 against 1, 2, 3
    assert float(method["kappa"]) == pytest.approx(5 / 11)
    assert (method["ties"], method["respondents"], method["samples"]) == ("1", "4", "3")
    count = len(METHODS)
    assert sum(row["subset"] == "all" for row in agreement) == count * (count + 3) / 2 + 2


def test_an_unanswered_item_is_left_out_of_the_comparison(study, import_table, export):
    import_table("flat,pair,trio\n" + ",2,3\n" * 3)
    method = row_of(export("agreement"), "sc", "majority")
    assert (method["items"], float(method["kappa"])) == ("2", 1)


def test_a_high_pick_counts_as_the_last_option(study, import_table, export):
    import_table("flat,pair,trio\n" + "4,1,1\n" * 3)
    pick = next(row for row in export("choices") if row["method"] == "ncd")
    assert int(pick["k"]) > 4 and pick["answer"] == "4"
    # NCD says "4 or more" to all three, so one item agrees; chance is (16 + 4) / 36.
    assert float(row_of(export("agreement"), "ncd", "majority")["kappa"]) == pytest.approx(-1 / 2)


def test_unfinished_respondents_are_marked_and_count_only_on_request(study, client, export):
    client.post("/s/small/")
    client.post("/s/small/1/", {"q1": 1, "q2": 2})
    today = datetime.now(UTC).date().isoformat()
    assert [(row["finished"], row["date"]) for row in export("responses")] == [("false", today)] * 2
    assert export("ratings") == []
    method = row_of(export("agreement"), "sc", "majority")
    assert (method["kappa"], method["kappa_band"]) == ("", "undefined")
    assert method["undefined_because"] == "there are no answers"

    assert [row["pair"] for row in export("ratings", "--include-unfinished")] == ["2"]
    people = row_of(export("agreement", "--include-unfinished"), "people", "people")
    assert people["respondents"] == "1"


def test_labels_hide_the_order_of_arrival(study, import_table, export):
    arrival = [1] * 30 + [2] * 30
    import_table("id,flat,pair,trio\n" + "".join(f"panel7,{answer},1,1\n" for answer in arrival))
    for table in ("responses", "ratings"):
        labels = [row["respondent"] for row in export(table)]
        assert labels == sorted(labels) and re.fullmatch(r"r[0-9a-f]{16}", labels[0])
    answers = [int(row["flat"]) for row in export("ratings")]
    assert sorted(answers) == arrival != answers


def test_names_are_not_formulas_and_can_be_imported_again(make_study, import_table, command):
    item = '{ name = "%s", family = "exponential", n = 9 }'
    make_study(text=f'title = "t"\nitems = [{item % "=cmd|x"}, {item % "峰, -1"}]')
    import_table('=cmd|x,"峰, -1"\n1,2\n')
    for table in NAMING_ITEMS:
        text = command("export", "small", table)
        assert text.count("=cmd") == text.count("'=cmd") > 0 and '"峰, -1"' in text
    assert "Imported 1 " in import_table(command("export", "small", "ratings"), "--add")


def test_output_goes_to_a_file(study, command, tmp_path):
    assert command("export", "small", "metrics", "--output", tmp_path / "m.csv") == ""
    assert (tmp_path / "m.csv").read_text() == command("export", "small", "metrics")
    with pytest.raises(InputError, match=r"Cannot write.*absent"):
        command("export", "small", "metrics", "--output", tmp_path / "absent/m.csv")


def test_responses_are_whole_across_batches(study, import_table, export, monkeypatch):
    monkeypatch.setattr(plain_tables, "RESPONDENTS_AT_ONCE", 2)
    import_table("trio,flat,pair\n3,1,2\n4,,2\n1,1,1\n2,3,4\n,,3\n")
    stored = study.answers.order_by("respondent__label", "item__position")
    expected = stored.values_list("respondent__label", "item__name", "value")
    assert [(row["respondent"], row["item"], row["answer"]) for row in export("responses")] == [
        (label, name, str(value or "")) for label, name, value in expected
    ]
