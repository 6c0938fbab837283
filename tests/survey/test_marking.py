import gzip
import random
import tomllib
from unittest.mock import Mock

import numpy as np
import pytest
from django.db import OperationalError
from django.http import HttpResponse
from django.test import Client

from generator.charts import charts_for
from modesurvey.middleware import POLICY
from survey.design.problems import DesignError
from survey.design.validation import check
from survey.models import Answer, Respondent
from survey.questions.kinds import Prompt, Reply, ShownItem
from survey.questions.registry import KINDS
from survey.questions.splits import MOST_MARKS, STEPS
from survey.respondent import saving
from survey.respondent.bookmark import Bookmark
from tests.conftest import SMALL
from tests.support import ROOT, form_of, text_of

SPLITS, LABELS = KINDS["splits"], ["1", "2", "3", "4"]


def test_marks_come_back_exactly_from_the_database_and_a_table_on_any_axis():
    stream = random.Random(0)
    for _ in range(300):
        width = 10 ** stream.uniform(-90, 80)
        low = width * stream.choice([-1, 1]) * 10 ** stream.uniform(-3, 12)
        item = ShownItem(1, "main", "", "", {"low": low, "high": low + width})
        steps = sorted(stream.sample(range(1, STEPS + 1), stream.randint(0, MOST_MARKS)))
        prompt = Prompt(SPLITS, 1, item, "q", "", LABELS, "", bytes(steps).hex() or "none")
        reply = prompt.reply
        assert reply.value == min(len(steps) + 1, 4)
        shares = [(mark - low) / width for mark in reply.marks]
        assert shares == pytest.approx([step / STEPS for step in steps], abs=0.001)
        assert SPLITS.choice_of(prompt, reply) == prompt.choice
        assert SPLITS.from_cell(SPLITS.cell_of(reply), LABELS) == reply


@pytest.mark.parametrize("cell", ["x", "1, 2", "1,2,3", "nan", "1e999", "none 1", "1_0", "1 " * 12])
def test_a_cell_that_holds_no_marks_is_refused(cell):
    with pytest.raises(ValueError, match="give "):
        SPLITS.from_cell(cell, LABELS)


def test_a_cell_may_have_any_order_and_a_decimal_comma():
    assert SPLITS.from_cell("2,5  -1E3 2.5", LABELS) == Reply(3, [-1000, 2.5])
    assert SPLITS.cell_of(Reply()) == ""


def test_simulated_marks_lie_in_the_valleys_and_agree_with_the_count(make_study, command):
    make_study('ask = ["count", "splits"]\nhighest_option = 10\n')
    command("simulate", "small", "--respondents", 40)
    answers = Answer.objects.order_by("respondent", "item")
    splits = list(answers.filter(question__kind="splits"))
    counts = list(answers.filter(question__kind="count").values_list("value", flat=True))
    assert [each.value for each in splits] == [len(each.marks) + 1 for each in splits] == counts
    trio = np.array([each.marks for each in splits[2::3] if each.value == 3])
    assert len(trio) > 20
    assert trio.mean(axis=0) == pytest.approx([5, 15], abs=0.5)
    assert trio.std(axis=0).min() > 0.1


ALONE = 'ask = ["splits"]\n'


class Marker:
    """Sends a page as it came, with each named item's places in percent, or its radio button."""

    def __init__(self, client, base="/s/small/"):
        self.client, self.page = client, client.post(base, follow=True)

    @property
    def path(self):
        return self.page.request["PATH_INFO"]

    @property
    def places(self):
        form = form_of(self.page)
        return [form[name.replace("_on", "_at")] for name in form if "_splits_on" in name]

    def form(self, **answers):
        form = form_of(self.page)
        for number, answer in answers.items():
            field = f"{number}_{form['run']}_splits"
            form = {name: form[name] for name in form if not name.startswith(f"{field}_on")}
            if isinstance(answer, str):
                form[field] = answer
                continue
            for at, place in enumerate(answer, 1):
                form |= {f"{field}_on{at}": "on", f"{field}_at{at}": place}
        return form

    def send(self, go="", **answers):
        self.page = self.client.post(self.path, self.form(**answers) | {"go": go}, follow=True)
        return text_of(self.page)


@pytest.fixture
def study_of_marks(make_study):
    return make_study(ALONE)


def stored():
    return [(each.value, len(each.marks or [])) for each in Answer.objects.order_by("item")]


def test_asked_alone_the_marks_give_the_count(make_study, client, export):
    make_study(ALONE)
    marker = Marker(client)
    marker.send(q1="none", q2=[90, 10, 30, 50, 70])
    assert "Thank you" in marker.send(q3=[66, 33])
    assert stored() == [(1, 0), (4, 5), (3, 2)]
    assert list(export("ratings")[0].values())[1:] == ["1", "4", "3"]
    assert Answer.objects.get(item__name="trio").marks == pytest.approx([5.5, 14.5], abs=1)


def test_a_mark_without_a_place_of_its_own_is_never_stored(study_of_marks, client):
    marker = Marker(client)
    for wrong in ["2", "skip", "ff", [0], [40, 40], [-1], [100.5], ["nan"], ["٣"], [""]]:
        text = marker.send(q1=[12.5], q2=wrong)
        assert "2 needs an answer" in text and "1 needs an answer" not in text, wrong
        assert marker.places[0] == "12.5" and not stored()


def test_an_incomplete_change_to_a_saved_page_is_shown_and_loses_nothing(study_of_marks, client):
    marker = Marker(client)
    marker.send(q1=[20], q2=[50])
    marker.send("back", q3=[70])
    assert marker.places == ["20", "50"]
    assert "Add a mark, or say" in marker.send("back", q1=[25, 35], q2=[])
    assert marker.places == ["25", "35"] and stored() == [(2, 1), (2, 1)]
    assert 'value="50"' in client.get("/s/small/1/").text
    marker.send(q2="none")
    assert marker.places == ["70"] and stored() == [(3, 2), (1, 0)]


def test_removing_every_mark_skips_an_item_but_a_stale_tab_erases_nothing(make_study, client):
    make_study(ALONE + "allow_skip = true\n")
    marker = Marker(client)
    stale = marker.form(q1=[30])
    marker.send(q1=[20], q2=[50])
    client.post("/s/small/1/", stale)
    assert stored() == [(2, 1), (2, 1)]
    marker.send("back")
    marker.send(q2=[])
    assert stored() == [(2, 1), (None, 0)]


def test_checks_and_repeats_go_by_the_number_of_groups(make_study, client, export):
    items = SMALL.replace('name = "pair",', 'name = "pair", role = "check", expected = 2,')
    make_study(ALONE + "repeats = 2\nmin_consistency = 1\n", items.replace("page = 2", "page = 5"))
    for marks, again in [([50], [60]), ([], [60]), ([50], [30, 60])]:
        marker = Marker(Client())
        marker.send(q1=[40], q2=marks or "none", q3=[40])
        assert "Thank you" in marker.send(q4=again, q5=again)
    excluded = Respondent.objects.order_by("pk").values_list("excluded", flat=True)
    assert list(excluded) == ["", "failed_checks", "inconsistent"]


def test_the_fullest_pages_fit_into_the_cookie():
    page = ["c8" * MOST_MARKS, "skip", "4"] * 50
    bookmark = Bookmark("s" * 64, "1" * 20, "r" * 32).with_draft(999, True, page)
    bookmark.with_draft(998, False, page).give(response := HttpResponse(), "/s/" + "x" * 50)
    assert len(response.cookies.output()) < 4000


def test_marks_outlast_a_failure_of_the_database(study_of_marks, client, monkeypatch):
    marker = Marker(client)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "save_page", Mock(side_effect=OperationalError))
        failed = client.post(marker.path, marker.form(q1=[20, 40], q2="none"))
    assert failed.status_code == 503
    client.post(marker.path, form_of(failed))
    assert stored() == [(3, 2), (1, 0)]


def test_the_preview_keeps_marks_and_stores_none(study_of_marks, admin_client):
    marker = Marker(admin_client, "/admin/studies/small/preview/")
    assert "Drag each mark" in marker.send(q1=[20, 0], q2="none")
    assert marker.places == ["20", "0"]
    assert "Page 2" in marker.send(q1=[20]) and not stored()


def test_only_pages_with_marks_may_run_a_script(study_of_marks, client):
    assert "script-src" not in client.get("/s/small/")["Content-Security-Policy"]
    policy = Marker(client).page["Content-Security-Policy"]
    assert policy == POLICY + "; script-src 'self'"


def test_every_word_of_the_marks_can_be_set(make_study, client):
    own = {key: f"ש{number}ש" for number, key in enumerate(SPLITS.words)}
    words = "".join(f'words.{key} = "{text}"\n' for key, text in own.items())
    study = make_study(ALONE + 'language = "he"\n' + words)
    assert not {"question", "options", *own} & set(study.words_in_english)
    marker = Marker(client)
    marker.send(q1=[0])
    assert [key for key, text in own.items() if text not in marker.page.text] == []


@pytest.mark.parametrize(
    "setting", ['answer_type = "categories"', 'highest_option = 2\noptions = ["flat", "humped"]']
)
def test_marks_cannot_stand_for_categories(setting):
    content = tomllib.loads(f"{ALONE}{setting}\n{SMALL}")
    with pytest.raises(DesignError, match="a number of groups"):
        check(content, "small")
    assert check(content | {"ask": ["splits", "count"]}, "small").settings.kinds[0] == "splits"


def test_the_ethics_sheet_tells_of_the_marks_and_their_script(study_of_marks, admin_client):
    sheet = text_of(admin_client.get("/admin/studies/small/ethics/"))
    assert "You can set up to 11 marks." in sheet and "The background questions" not in sheet
    assert "they mark where one group ends" in sheet and "one script" in sheet
    assert "how many clusters" not in sheet and "The answers are" not in sheet


@pytest.mark.further
@pytest.mark.parametrize("chart", charts_for(1))
def test_a_page_of_four_large_items_is_light(make_study, client, chart):
    item = f'name = "i", family = "exponential", n = 100_000, chart = "{chart}", replicates = 4'
    make_study(ALONE, f'title = "t"\nitems = [{{ {item} }}]')
    files = [(ROOT / "static" / name).read_bytes() for name in ("survey.css", SPLITS.stylesheet)]
    files += [(ROOT / "static" / SPLITS.script).read_bytes()]
    size = len(gzip.compress(Marker(client).page.content)) + sum(map(len, files))
    assert size < 60_000
