import io
import re
import tomllib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.forms.models import model_to_dict

from generator.families import FAMILIES
from survey.design import pictures
from survey.design.validation import check
from survey.models import Answer, Respondent, Study
from survey.researcher.entry_form import EntryForm
from survey.researcher.merging_form import MergingForm
from tests.support import EVERYTHING, form_of, take_part, text_of

STUDY = "/admin/studies/small/"
DESIGN = STUDY + "design/"


@pytest.fixture
def send(admin_client):
    """Opens a form, changes some fields and sends it."""
    return lambda path, **changes: admin_client.post(
        path, form_of(admin_client.get(path)) | changes
    )


def snapshot(slug):
    study = Study.objects.get(slug=slug)
    items = [model_to_dict(item, exclude=["id", "study"]) for item in study.items.all()]
    values = [bytes(item.data) for item in study.items.all()]
    return (
        model_to_dict(study, exclude=["id", "slug", "state", "members", "revision", "starts"]),
        items,
        values,
    )


def test_a_study_survives_the_trip_through_toml(make_study, admin_client):
    make_study(text=EVERYTHING)
    toml = admin_client.get(DESIGN + "study.toml").content
    assert tomllib.loads(toml.decode()) == tomllib.loads(EVERYTHING) | {"slug": "small"}
    form = {"start": "empty", "slug": "again", "file": SimpleUploadedFile("s.toml", toml)}
    assert admin_client.post("/admin/new/", form).status_code == 302
    assert snapshot("again") == snapshot("small")


def test_a_study_survives_the_trip_through_every_form(make_study, send, monkeypatch):
    make_study(text=EVERYTHING)
    before = snapshot("small")
    monkeypatch.setattr(pictures, "picture", None)  # nothing needs drawing again
    monkeypatch.setattr(MergingForm, "clean", lambda form: form.edited.extend(form.fields))
    for path in ("settings/", "words/", "1/", "2/", "3/", "4/", "5/"):
        response = send(DESIGN + path, save="")
        assert response.status_code == 302, response.context["form"].errors
    assert snapshot("small") == before


def test_a_histogram_is_shown_before_it_is_saved(study, send):
    shown = send(DESIGN + "add/blobs/", name="b", std="0.5, 1", centers="0, 4; 0, 9", show="")
    assert "A grid of 4 items" in shown.text and shown.text.count("data:image/svg+xml") == 4
    assert study.items.count() == 3
    send(DESIGN + "add/blobs/", **form_of(shown), save="")
    assert study.items.last().name == "b centers=0/9 std=1"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"std": "0,5"}, "Std : Is 0,5 one number or two?"),
        ({"centers": "[0,5, 4,5]"}, "Centers : Is 0,5 one number or two?"),
        ({"n": "1,000"}, "n : Is 1,000 one number or two?"),
        ({"std": "wide"}, "Std : Should be a number, not 'wide'"),
        ({"n": ""}, "n : Is missing"),
        ({"name": "FLAT"}, "Name : Item 1 ('flat') is already called"),
        ({"role": "check", "expected": "9"}, "Expected : Choose an answer from 1 to 4"),
    ],
)
def test_a_mistake_stands_beside_its_field(study, send, changes, message):
    assert message in text_of(send(DESIGN + "add/blobs/", save="", **changes))
    assert study.items.count() == 3


def test_a_column_is_uploaded_and_only_its_numbers_are_kept(study, send, export):
    file = SimpleUploadedFile("p.csv", b"who;age;size\nsomeone;30,5;1\nother;41;2\n")
    shown = send(DESIGN + "add/values/", name="age", file=file, column="age", bins="5, 9", show="")
    assert "someone" not in shown.text
    send(DESIGN + "add/values/", **form_of(shown), save="")
    assert [row["value"] for row in export("stimuli")[-4:]] == ["30.5", "41.0"] * 2


@pytest.mark.parametrize("text", ["120 135\n210 225", "100,200,300\n400,500,600", "1,250.5 4"])
def test_typed_values_are_not_run_together(study, send, text):
    assert "Nothing was saved" in send(DESIGN + "add/values/", values=text, save="").text


def address(client, action, number):
    """Returns where an entry's button on the design page leads."""
    return re.search(rf'"({DESIGN}{number}/{action}/.*?)"', client.get(DESIGN).text)[1]


def names(study):
    return [item.name for item in study.items.all()]


def test_entries_are_moved_and_a_stale_page_moves_the_one_that_it_showed(study, admin_client):
    trio, flat = address(admin_client, "arrange", 3), address(admin_client, "arrange", 1)
    assert "trio is moved up" in admin_client.post(trio, {"action": "up"}, follow=True).text
    admin_client.post(trio, {"action": "up"})
    admin_client.post(flat, {"action": "down"})
    admin_client.post(flat, {"action": "remove"})
    assert names(study) == ["trio", "pair", "flat"]


def test_removing_asks_and_never_hits_the_entry_that_took_the_number(study, admin_client, client):
    client.post("/s/small/")
    flat, trio = address(admin_client, "remove", 1), address(admin_client, "remove", 3)
    asked = text_of(admin_client.get(flat))
    assert "Remove flat?" in asked and "1 respondent on the first page will have to" in asked
    assert names(study) == ["flat", "pair", "trio"]
    assert "flat is removed. 1 respondent" in admin_client.post(flat, follow=True).text
    assert admin_client.get(flat).url == DESIGN
    assert "has been changed or removed" in text_of(admin_client.post(flat, follow=True))
    admin_client.post(DESIGN + "1/remove/")
    assert names(study) == ["pair", "trio"]
    admin_client.post(trio)
    assert names(study) == ["pair"]


def test_forms_open_side_by_side_lose_no_change(study, admin_client):
    edits = [
        (DESIGN + "words/", {"start": "Los"}),
        (DESIGN + "settings/", {"title": "Neu", "allow_skip": "on"}),
        (DESIGN + "words/", {"next": "Weiter"}),
        (DESIGN + "2/", {"bins": "7"}),
        (DESIGN + "2/", {"std": "2"}),
        (DESIGN + "add/exponential/", {"name": "tail"}),
        (DESIGN + "add/lognormal/", {"name": "skew"}),
        (DESIGN + "settings/", {"order": "random"}),
    ]
    forms = [(path, form_of(admin_client.get(path)) | edit) for path, edit in edits]
    admin_client.post(STUDY + "manage/", {"action": "closing", "quota": 9})
    admin_client.post(address(admin_client, "arrange", 2), {"action": "up"})
    for path, form in forms:
        assert " saved." in text_of(admin_client.post(path, form | {"save": ""}, follow=True))
    study, pair = Study.objects.get(), study.items.first()
    assert (study.title, study.allow_skip, study.order, study.quota) == ("Neu", True, "random", 9)
    assert (study.say("start"), study.say("next")) == ("Los", "Weiter")
    assert names(study) == ["pair", "flat", "trio", "tail", "skew"]
    assert (pair.bins, pair.recipe["std"]) == (7, 2)


@pytest.mark.parametrize(
    ("path", "key"), [("settings/", "title"), ("words/", "start"), ("1/", "question")]
)
def test_a_conflict_is_refused_and_keeps_what_was_typed(study, admin_client, send, path, key):
    stale = form_of(admin_client.get(DESIGN + path))
    send(DESIGN + path, save="", **{key: "theirs"})
    refused = admin_client.post(DESIGN + path, stale | {key: "mine", "save": ""})
    assert "changed elsewhere meanwhile, to “theirs”" in text_of(refused)
    assert form_of(admin_client.get(DESIGN + path))[key] == "theirs"
    admin_client.post(DESIGN + path, form_of(refused) | {"save": ""})
    assert form_of(admin_client.get(DESIGN + path))[key] == "mine"


def test_the_form_of_a_removed_entry_overwrites_no_other(study, admin_client):
    stale = form_of(admin_client.get(DESIGN + "2/")) | {"bins": "7", "save": ""}
    admin_client.post(address(admin_client, "remove", 2))
    refused = admin_client.post(DESIGN + "2/", stale)
    assert "removed elsewhere" in text_of(refused) and names(study) == ["flat", "trio"]
    admin_client.post(DESIGN + "2/", form_of(refused) | {"save": ""})
    assert list(study.items.values_list("name", "bins"))[1:] == [("trio", 20), ("pair", 7)]


def test_the_first_answer_freezes_the_items_and_a_copy_is_free(study, client, admin_client, send):
    removal = address(admin_client, "remove", 1)
    take_part(client, pages=1)
    before = snapshot("small")
    for path in ("settings/", "1/", "add/blobs/"):
        response = send(DESIGN + path, order="random", bins=3, save="")
        assert "Nothing was saved" in text_of(response) and "has answers" in response.text
    assert (
        "has answers" in send(DESIGN + "add/blobs/", save="").context["form"].errors["__all__"][0]
    )
    admin_client.post(removal)
    admin_client.post(address(admin_client, "arrange", 1), {"action": "down"})
    assert snapshot("small") == before and Answer.objects.count() == 2

    admin_client.post(STUDY + "manage/", {"action": "copy", "slug": "copy"})
    assert snapshot("copy") == before and Study.objects.get(slug="copy").state == "draft"
    send("/admin/studies/copy/design/1/", bins="3", save="")
    assert snapshot("copy") != snapshot("small") == before


@pytest.mark.parametrize("family", FAMILIES)
def test_each_grid_hint_makes_a_grid(study, admin_client, family):
    form = admin_client.get(f"{DESIGN}add/{family}/").context["form"]
    hints = form.grid_hints()
    assert ("centers" in hints) == (family in {"blobs", "mixture", "cloud_mixture"})
    typed = EntryForm(hints | {"values": "1 2"}, form.opened, is_new=True, frozen="")
    assert typed.is_valid() and typed.entry()["grid"].keys() == hints.keys()
    assert len(check({"title": "t", "items": [typed.entry()]}, "t").items) >= 3


def test_untranslated_words_are_shown_as_respondents_read_them(make_study, admin_client, tmp_path):
    make_study('language = "de"\nwords.start = "Los"\n')
    call_command("create_study", tmp_path / "small.toml", slug="b", stderr=(told := io.StringIO()))
    for text in (text_of(admin_client.get(DESIGN)), told.getvalue()):
        assert "the instructions, the question, the answer options" in text
        assert "“What is stored”" in text and "under Words" in text and "stored_" not in text
    assert "Stored answers" not in text_of(admin_client.get(DESIGN + "words/"))


def test_exclusion_rules_are_fixed_on_opening(study, send):
    for path, changes in [
        ("settings/", {"repeats": 1, "min_consistency": 1}),
        ("1/", {"role": "check", "expected": 1, "save": ""}),
    ]:
        assert "fixed when the study opened" in text_of(send(DESIGN + path, **changes))
    Study.objects.update(state="draft")
    assert send(DESIGN + "settings/", repeats=1, min_consistency=1).status_code == 302


def test_an_empty_study_cannot_open(admin_client):
    admin_client.post("/admin/new/", {"title": "Small", "start": "empty"})
    response = admin_client.post(STUDY + "change/", {"action": "open"}, follow=True)
    assert "needs an item" in response.text and Study.objects.get().state == "draft"
    for path in ("ethics/", "preview/", "preview/1/", "import/", "manage/", "design/study.toml"):
        assert admin_client.get(STUDY + path, follow=True).status_code == 200


def test_a_preview_goes_through_every_page_and_stores_nothing(make_study, admin_client):
    make_study(text=EVERYTHING)
    response, pages = admin_client.post(STUDY + "preview/", {"consent": "yes"}, follow=True), []
    while "Seite" in response.text:
        pages.append(text_of(response))
        answers = {f"q{number}": 1 for number in range(1, 9)}
        response = admin_client.post(response.request["PATH_INFO"], answers, follow=True)
    assert len(pages) == 4 and "Practice" in pages[0] and "Wählen Sie zwei." in "".join(pages)
    assert "C0DE" in response.text and "nothing is stored" in response.text
    assert not Respondent.objects.exists() and "respondent" not in admin_client.cookies


def test_a_large_upload_is_refused_unread(study, admin_client, client, settings):
    assert client.post("/s/small/", {"x": "x" * 10**6}).status_code == 413
    assert admin_client.post("/admin/new/", CONTENT_LENGTH=str(60 * 10**6)).status_code == 413
    settings.MAX_UPLOAD_MEGABYTES = 1
    file = SimpleUploadedFile("a.csv", b"1\n" * 600_000)
    assert "limit of 1 MB" in admin_client.post(STUDY + "import/", {"file": file}).text
