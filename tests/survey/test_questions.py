"""Stored questions: asking, saving, exporting and importing them, and adding a kind."""

import re

import pytest

from analysis.study.stored.loading import dataset_of
from generator.errors import InputError
from survey import lifecycle
from survey.models import Study
from survey.questions.kinds import Kind
from survey.questions.registry import KINDS
from survey.respondent.word_entry import Word
from survey.respondent.words import WORDS
from tests.support import form_of, take_part, text_of

BACKGROUND = """background = [
  { name = "stats", question = "Statistics?", choices = ["None", "Some", "-"] },
  { name = "lens", question = "Glasses?", choices = ["Yes", "No"] },
]
"""
SURE = 'ask = ["confidence", "count"]\n' + BACKGROUND
ALL = 'ask = ["count", "splits", "confidence"]\n' + BACKGROUND


def send(client, page, **choices):
    """Sends the page. `q1` is the first count, and `q1_confidence` the scale below it."""
    form = form_of(page)
    for key, choice in choices.items():
        form[re.sub(r"^q\d+", rf"\g<0>_{form['run']}", key) if key != "go" else key] = choice
    return client.post(page.request["PATH_INFO"], form, follow=True)


def chosen(page):
    run = form_of(page)["run"]
    return {key.replace(f"_{run}", ""): k for key, k in form_of(page).items() if key[0] == "q"}


def answers(rows):
    """Returns each person's rows without what an import does not keep."""
    people = {}
    for row in rows:
        dropped = {"respondent", "date", "order", "page", "seconds", "quick"}
        kept = tuple(cell for title, cell in row.items() if title not in dropped)
        people.setdefault(row["respondent"], []).append(kept)
    return sorted(people.values())


def test_every_question_must_be_answered_and_none_is_lost_on_the_way(make_study, client, export):
    make_study(SURE)
    page = send(client, take_part(client, pages=0), q1=1, q2=2, q2_confidence=4)
    assert chosen(page) == {"q1": "1", "q2": "2", "q2_confidence": "4"}
    assert text_of(page).count("Choose an answer") == 1 and export("responses") == []
    page = send(client, send(client, page, q1_confidence=3), q3=3, q3_confidence=1)
    assert "Page 3 of 3" in text_of(page) and "<img" not in page.text
    page = send(client, page, q4_background=4, go="back")
    assert chosen(page) == {"q3": "3", "q3_confidence": "1"}
    page = send(client, page, q3_confidence=2)
    assert chosen(page) == {"q4_background": "4"}
    page = send(client, page, q5_background=4)
    assert text_of(page).count("Glasses?") == 2, "it has three choices, and is named as missing"
    assert "Thank you" in text_of(send(client, page, q5_background=1))
    titles = "answer", "confidence", "background_stats", "background_lens"
    assert [[row[title] for title in titles] for row in export("responses")] == [
        ["1", "3", "4", "1"],
        ["2", "4", "4", "1"],
        ["3", "2", "4", "1"],
    ]
    assert list(export("ratings")[0].values())[1:] == ["1", "2", "3"]


def test_checks_and_repeats_go_by_the_counts(make_study, client, export):
    study = make_study(
        'ask = ["count", "confidence"]\nrepeats = 1\nmin_consistency = 1\n',
        'title = "T"\nitems = [{ name = "a", family = "pair", n = 9, separation = 1 },'
        '{ name = "b", family = "pair", n = 9, separation = 9, role = "check", expected = 2 }]',
    )
    page = send(client, take_part(client, pages=0), q1=1, q1_confidence=4, q2=2, q2_confidence=3)
    send(client, page, q3=1, q3_confidence=2)
    assert [(row["finished"], row["excluded"]) for row in export("respondents")] == [("true", "")]
    dataset = dataset_of(study)
    assert sorted(dataset.answers.value) == [1, 1, 2]
    assert sorted(dataset.others["confidence"].value) == [2, 3, 4]


def test_a_studys_own_question_is_the_marks_where_no_count_is_asked(make_study, client):
    make_study('ask = ["splits"]\nquestion = "Where is the gap?"\n')
    assert "1. Where is the gap?" in text_of(take_part(client, pages=0))


def test_skipping_an_item_takes_back_what_cannot_be_unticked(make_study, client, export):
    make_study(ALL + "allow_skip = true\n")
    one_group = {"q1_splits": "none", "q1_confidence": 4, "q2_splits": "none"}
    page = send(client, take_part(client, pages=0), q1="skip", **one_group)
    page = send(client, page, go="back")
    assert chosen(page)["q1"] == "skip" and "q2" not in chosen(page)
    send(client, page)
    given = [(row["answer"], row["splits"], row["confidence"]) for row in export("responses")]
    assert given == [("", "", ""), ("", "none", "")]


def test_a_copy_asks_the_same(make_study, client):
    lifecycle.open_study(lifecycle.copy_study(make_study(SURE), "copy"))
    assert "Thank you" in text_of(take_part(client, "copy"))
    assert [each.answers.count() for each in Study.objects.order_by("pk")] == [0, 3 * 2 + 2]


@pytest.mark.parametrize(
    "setting, message",
    [
        ('ask = ["confidence"]', "ask: add one of"),
        ('ask = ["colour"]', "there is no 'colour'; choose from splits, count, confidence"),
        (BACKGROUND.replace("lens", "Stats"), "give each question a different name"),
        (BACKGROUND.replace("choices", "choises", 1), "background 1, choises: unknown key; did"),
        (BACKGROUND.replace('"No"', '"prefer not to say"'), "background 2, choices: “Prefer"),
    ],
)
def test_a_faulty_question_is_named(make_study, setting, message):
    with pytest.raises(InputError, match=message):
        make_study(setting + "\n")


@pytest.mark.parametrize("asking, table", [(ALL, "responses"), ('ask = ["splits"]\n', "splits")])
def test_our_own_tables_import_whole(make_study, command, export, import_table, asking, table):
    make_study(asking), make_study(asking, slug="again")
    command("simulate", "small", "--respondents", 12)
    text = command("export", "small", table)
    if table == "splits":  # as a German spreadsheet saves it
        text = text.replace(",", ";").replace(".", ",")
    assert "Imported 12" in import_table(text, slug="again")
    before = export("responses")
    assert {"none"} < {row["splits"] for row in before}
    assert answers(export("responses", slug="again")) == answers(before)


def test_marks_beside_a_skipped_count_are_kept(make_study, export, import_table):
    make_study(ALL)
    import_table("Respondent,Item,Answer,Splits,Background Stats\np,pair,,5,none\np,flat,1,,None\n")
    assert [(r["answer"], r["splits"], r["background_stats"]) for r in export("responses")] == [
        ("1", "", "1"),
        ("", "5.0", "1"),
    ]
    assert [row["position"] for row in export("splits")] == ["5.0"]


@pytest.mark.parametrize(
    "asking, rows, message",
    [
        (ALL, "answer,confidence\np,pair,2,5", "Line 2, column 'confidence': '5' is not an answer"),
        (ALL, "answer,splits\np,pair,2,5000", "outside the item's axis"),
        (ALL, "answer,background_lens\np,pair,2,1\np,flat,1,2", "Line 3.* other rows differ"),
        (ALL, "position\np,pair,5\np,trio,5", "Import its table responses"),
        ("", "position\np,pair,2\np,trio,3", "into a study that asks for splits"),
        ('ask = ["splits"]\n', "position\np,pair,5\np,pair,\np,trio,5", "stands for one group"),
        ('ask = ["splits"]\n', "position,groups\np,pair,,2\np,trio,5,2", "Line 2: .* 0 marks"),
        ('ask = ["splits"]\n', "position\np,pair,5\np,trio,left", "'left' is not a number"),
    ],
)
def test_a_faulty_answer_is_named(make_study, import_table, asking, rows, message):
    study = make_study(asking)
    with pytest.raises(InputError, match=message):
        import_table(f"respondent,item,{rows}\n")
    assert not study.respondents.exists()


class Liking(Kind):
    key, description, stored = "liking", "Whether they like it", "whether it was liked"
    words = {"liking": Word("Pretty?"), "liking_1": Word("No"), "liking_2": Word("Yes")}


def test_a_new_kind_needs_only_its_definition(
    make_study, client, admin_client, command, export, import_table, monkeypatch
):
    monkeypatch.setitem(KINDS, "liking", Liking())
    for key, word in Liking.words.items():  # as the list of words does at the start
        monkeypatch.setitem(WORDS, key, word._replace(needs="liking"))
    for slug in "small", "again", "simulated":
        make_study('ask = ["count", "liking"]\n', slug=slug)
    assert "Pretty? No Yes" in text_of(take_part(client, pages=0))
    take_part(client)
    import_table(command("export", "small", "responses"), slug="again")
    assert [row["liking"] for row in export("responses", slug="again")] == ["2"] * 3
    command("simulate", "simulated", "--respondents", 9)
    assert {row["liking"] for row in export("responses", slug="simulated")} == {"1", "2"}
    assert "whether it was liked" in text_of(admin_client.get("/admin/studies/small/ethics/"))
