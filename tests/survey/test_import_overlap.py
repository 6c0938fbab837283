"""The same people in two files, and other people who happen to agree. All are simulated."""

import csv
import io
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from benchmarks.overlap import CROWDS, crowd, edited, is_flagged, rates
from generator.errors import InputError
from survey import bulk
from survey.imports import storage
from survey.models import Import, Respondent, Study
from tests.support import form_of, text_of

IMPORT = "/admin/studies/small/import/"
PEOPLE = CROWDS["3 items"](Random(1), 60)
FIRST, LATER, OTHERS = PEOPLE[:15], PEOPLE[:30], PEOPLE[30:]


def table(people):
    lines = (
        ",".join([str(len(row) == 3), *(str(row.get(at, "")) for at in (1, 2, 3))])
        for row in people
    )
    return "\n".join(["Finished,flat,pair,trio", *lines])


def waves():
    return {each.wave: each.respondents.count() for each in Import.objects.all()}


@pytest.fixture
def add(study, import_table):
    return lambda people, *options: import_table(table(people), *options)


@pytest.mark.parametrize(
    ("earlier", "file"),
    [
        pytest.param([{1: 4, 2: 4, 3: 1}, *FIRST], LATER, id="test row removed"),
        pytest.param(FIRST, edited(Random(0), FIRST, 1) + LATER[15:], id="one edit"),
        pytest.param(FIRST, edited(Random(0), FIRST, 3) + LATER[15:], id="three edits"),
        pytest.param(LATER, FIRST, id="older file"),
        pytest.param(FIRST[::-1], LATER[::-1], id="newest first"),
        pytest.param([{1: row[1], 2: row[2]} for row in FIRST], LATER, id="all grown"),
        pytest.param([*FIRST[:9], {1: FIRST[9][1]}, *FIRST[10:]], LATER, id="one grown"),
    ],
)
def test_the_same_form_again_is_refused_until_told(add, earlier, file):
    add(earlier)
    for options in ([], ["--dry-run"]):
        with pytest.raises(InputError, match=r"'wave 1'.*counted twice.*--replace-wave.*--add"):
            add(file, *options)
    assert waves() == {"wave 1": len(earlier)}
    add(file, "--replace")
    assert waves() == {"wave 1": len(file)}


@pytest.mark.parametrize(
    "unrelated", [[LATER[20]], [LATER[0]], [{1: 2, 2: 3, 3: 1}] * 4], ids=["one", "first", "usual"]
)
def test_an_import_that_matches_by_chance_is_neither_flagged_nor_replaced(add, unrelated):
    add(unrelated, "--wave=pilot")
    with pytest.raises(InputError, match="nothing to replace"):
        add(FIRST, "--replace")
    add(FIRST)
    add(LATER, "--replace")
    assert waves() == {"pilot": len(unrelated), "wave 2": 30}


def test_a_file_of_several_waves_replaces_them_all(add):
    add(LATER, "--wave=May")
    add(OTHERS)
    with pytest.raises(InputError, match="in common with 'wave 2'"):
        add(PEOPLE, "--replace-wave=may")
    assert "60 imported earlier as 'May', 'wave 2'" in add(PEOPLE, "--replace")
    assert waves() == {"May": 60}


def test_an_import_is_not_replaced_on_a_guess_where_most_of_it_would_be_lost(study, import_table):
    def rows(start, stop):
        return table(
            [{1: n % 4 + 1, 2: n // 4 % 4 + 1, 3: n // 16 + 1} for n in range(start, stop)]
        )

    import_table(rows(0, 30))
    with pytest.raises(InputError, match="only some of the people"):
        import_table(rows(20, 50), "--replace")
    assert waves() == {"wave 1": 30}


def test_any_import_can_be_replaced_by_name_and_a_loss_is_said(add):
    add(LATER, "--wave", " First   class ")
    with pytest.raises(InputError, match=r"no import 'frist'.*are: 'First class'"):
        add(OTHERS, "--replace-wave=frist")
    assert "which leaves 27 fewer" in add(OTHERS[:3], "--replace-wave=first CLASS", "--dry-run")
    assert waves() == {"First class": 30}
    assert "which leaves 27 fewer" in add(OTHERS[:3], "--replace-wave=first class", "--wave=new")
    assert waves() == {"new": 3}


@pytest.mark.parametrize(
    ("name", "message"), [("WAVE 2", "exists already"), ("x" * 61, "at most 60"), ("a\0", "shown")]
)
def test_names_are_distinct_and_readable(add, name, message):
    add(FIRST, "--wave=Wave 2")
    with pytest.raises(InputError, match=message):
        add(OTHERS, "--wave", name)
    add(OTHERS)
    assert waves() == {"Wave 2": 15, "wave 3": 30}


def test_the_command_shows_the_overlap_with_each_import(add, tmp_path):
    add(FIRST)
    add([LATER[20]], "--wave=pilot")
    (path := tmp_path / "later.csv").write_text(table(LATER))
    call_command(
        "import_responses", "small", path, "--dry-run", "--add", stderr=(notes := io.StringIO())
    )
    assert notes.getvalue().splitlines()[-2:] == [
        "Overlap with 'wave 1': The file has the answers of 15 of its 15 respondents. "
        "That is more than chance explains.",
        "Overlap with 'pilot': The file has the answers of 1 of its 1 respondent. "
        "That can be chance.",
    ]


def test_the_check_says_when_an_import_freezes_or_closes_the_study(add):
    Study.objects.update(quota=31)
    assert "freeze" in add(FIRST, "--dry-run") and "freeze" in add(FIRST)
    assert add([*LATER, {1: 1}], "--replace", "--dry-run").endswith("earlier as 'wave 1'.\n")
    assert "quota of 31, which closes it" in add(LATER, "--add", "--dry-run")
    assert Study.objects.get().state == "open"
    assert "closes it" in add(LATER, "--add") and Study.objects.get().state == "closed"


def test_replacing_and_deleting_erase(add, monkeypatch):
    erased = []
    monkeypatch.setattr(bulk, "erase_deleted", lambda: erased.append(Respondent.objects.count()))
    add(FIRST)
    add(LATER, "--replace")
    storage.delete_import(Import.objects.get())
    assert erased == [len(LATER), 0]


@pytest.fixture
def upload(admin_client):
    return lambda people: admin_client.post(
        IMPORT, {"file": SimpleUploadedFile("a.csv", table(people).encode())}
    )


@pytest.fixture
def press_import(admin_client):
    def press(page, wave="", **verdicts):
        said = {f"earlier-{Import.objects.get(wave=n).pk}": v for n, v in verdicts.items()}
        return admin_client.post(IMPORT, form_of(page) | said | {"import": "new", "wave": wave})

    return press


def test_the_page_asks_which_import_to_replace(add, upload, press_import):
    add(FIRST, "--wave=may")
    add([LATER[20]], "--wave=pilot")
    asked = press_import(upload(LATER))
    assert "Are these the same people?" in asked.text and "15 of its 15" in text_of(asked)
    taken = press_import(asked, "Pilot", may="replace")
    assert "exists already" in taken.text and waves() == {"may": 15, "pilot": 1}
    assert press_import(taken, "june").status_code == 302
    assert waves() == {"pilot": 1, "june": 30}


def test_the_page_imports_nothing_whose_effects_it_has_not_shown(add, upload, press_import):
    add(LATER, "--wave=may")
    warned = press_import(upload(FIRST), may="replace")
    assert "which leaves 15 fewer" in text_of(warned) and waves() == {"may": 30}
    press_import(warned)
    assert waves() == {"may": 15}


@pytest.mark.parametrize("name", CROWDS)
def test_few_false_alarms_and_few_misses(name):
    found = rates(CROWDS[name], people=20, runs=30)
    assert found["Other people"] < 0.04
    assert min(found[case] for case in ("Later export", "Test row removed", "1 edit")) > 0.9


def test_a_shuffled_file_is_known_by_its_rare_rows():
    people = CROWDS["20 items"](random := Random(0), 40)
    assert is_flagged(people[:20], random.sample(people[1:], 39))


def test_an_import_is_found_amid_many_rows_of_few_kinds():
    people = CROWDS["3 items, near-unanimous"](Random(0), 3000)
    assert is_flagged(people[1000:2000], people)


def test_a_column_that_was_corrected_throughout_hides_no_one():
    people = CROWDS["20 items"](Random(0), 20)
    assert is_flagged([row | {3: row[3] % 4 + 1} for row in people], people)


def test_other_people_are_not_flagged_for_being_sorted_or_more_careful():
    random = Random(0)
    one, other = (
        sorted(crowd(3, 1)(random, 40), key=lambda row: [*row.values()]) for _ in range(2)
    )
    assert not is_flagged(one, other)
    assert not is_flagged(crowd(20, 0.03)(random, 1000), crowd(20, 0.25)(random, 1000))


def test_the_published_respondents_are_told_apart_and_known_again(shared):
    _, *lines = csv.reader((shared / "published-study/ratings.csv").read_text().splitlines())
    people = [dict(enumerate(map(int, line[1:]), 1)) for line in lines]
    for random in map(Random, range(50)):
        random.shuffle(people)
        assert not is_flagged(people[:5], people[5:])
        assert is_flagged(people, edited(random, people[1:], 1))
