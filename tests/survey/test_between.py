"""A factor between respondents, and each sample once."""

import re
from collections import Counter
from itertools import chain

import pytest
from django.test import Client

from generator.errors import InputError
from survey.models import Respondent
from survey.respondent import saving
from tests.support import code_on, pictures_in, take_part, text_of
from tests.survey.test_fielding import answer_pages

ITEM = '[[items]]\nname = "%s"\nfamily = "exponential"\nn = 20\n%s\n'
CHARTS = 'grid = { chart = ["histogram", "strip"], seed = %s }'
STUDY = '\ntitle = "t"\nitems_per_page = 2\n' + ITEM % ("i", CHARTS % [1, 2, 3, 4])
BETWEEN, ONCE = 'between = "chart"\n', "each_sample_once = true\n"
CHECK = 'role = "check"\nexpected = 1\n'


def met(respondent):
    """Returns the items in the order shown."""
    items = {item.position: item for item in respondent.study.items.all()}
    return [items[position] for position in chain(*respondent.pages)]


def finish(study, cookie):
    respondent = saving.start(study, cookie)
    answer_pages(study, respondent, range(1, len(respondent.pages) + 1))
    return respondent


def test_each_meets_one_level_with_its_own_practice_and_is_told_its_length(make_study):
    extras = ITEM % ("try", 'role = "practice"\n' + CHARTS % [8]) + ITEM % ("check", CHECK)
    make_study(BETWEEN + "repeats = 1", STUDY + extras + ITEM % ("more", 'chart = "strip"'))
    assert "You will see 7–8 " in text_of(Client().get("/s/small/"))
    told = {}
    for _ in range(2):
        page = Client().post("/s/small/", follow=True).text
        told[Respondent.objects.last().level] = re.search(r'alt="\w+ 1 of (\d+)"', page)[1]
    assert told == {"histogram": "7", "strip": "8"}
    for respondent in Respondent.objects.all():
        items = met(respondent)
        assert {item.chart for item in items if item.role != "check"} == {respondent.level}
        assert Counter(item.role for item in items)["check"] == 1 and items[0].role == "practice"


def test_items_without_the_factor_go_to_everyone(make_study):
    pairs = '[[items]]\nname = "p"\nfamily = "pair"\nn = 20\ngrid = { separation = [1, 2.5] }\n'
    study = make_study('between = "separation"\ntitle = "t"\n', pairs + ITEM % ("all", ""))
    dealt = {each.level: each.pages for each in (saving.start(study, key) for key in "ab")}
    assert dealt == {"1": [[1, 3]], "2.5": [[2, 3]]}


def test_a_place_is_held_until_others_have_overtaken_its_holder(make_study):
    study = make_study(BETWEEN, STUDY)
    silent = saving.start(study, "silent").level
    levels = [finish(study, str(arrival)).level for arrival in range(4)]
    assert levels[0] != silent and Counter(levels) == {"histogram": 2, "strip": 2}
    crowd = Counter(saving.start(study, f"crowd {arrival}").level for arrival in range(10))
    assert crowd == {"histogram": 5, "strip": 5}


def test_the_excluded_and_the_withdrawn_are_replaced(make_study):
    make_study(BETWEEN, STUDY + ITEM % ("check", CHECK))
    code = code_on(take_part(first := Client(), choose=lambda number: 1))
    for _ in range(3):
        take_part(Client(), choose=lambda number: 2)
    kept, *excluded = Respondent.objects.values_list("level", flat=True).order_by("pk")
    assert kept not in excluded
    take_part(Client(), choose=lambda number: 1)
    first.post("/s/small/withdraw/", {"code": code})
    Client().post("/s/small/")
    assert Respondent.objects.last().level == kept


def test_no_one_sees_a_sample_twice_and_its_items_come_equally_often(make_study):
    study = make_study(ONCE + "repeats = 1", STUDY)
    assert study.shown_count == 5
    people = [met(finish(study, str(arrival))) for arrival in range(6)]
    for *items, repeat in people:
        assert len({bytes(item.data) for item in items}) == 4 and repeat in items
        assert Counter(item.chart for item in items) == {"histogram": 2, "strip": 2}
    assert set(Counter(item for own in people for item in own[:-1]).values()) == {3}


def test_simulated_respondents_are_dealt_alike(make_study, command):
    by_bins = STUDY.replace('chart = ["histogram", "strip"]', "bins = [5, 9]")
    make_study('between = "bins"\nitems_per_respondent = 3', by_bins)
    command("simulate", "small", "--respondents", 100, "--dropout", 0.3)
    finished = Respondent.objects.filter(finished=True)
    assert all(34 <= count <= 36 for count in Counter(each.level for each in finished).values())
    assert all({str(item.bins) for item in met(each)} == {each.level} for each in finished[:5])


@pytest.mark.parametrize(
    ("settings", "extra", "cause"),
    [
        ('between = "charts"', "", "'charts' does not vary .* did you mean chart"),
        ('between = "seed"', "", "choose from chart.*, or give it several values"),
        ('between = "bins"', ITEM % ("b", f"grid = {{ bins = {[*range(2, 20)]} }}"), "limit is 12"),
        (BETWEEN + "items_per_respondent = 5", "", "at chart=histogram can get 4 main items"),
        (ONCE + "repeats = 5", "", "repeats: a respondent can get 4 main items, one of each"),
        (ONCE, ITEM % ("c", CHECK + "seed = 2"), "'c' has the same values as 'i chart=histogram"),
        (
            BETWEEN,
            ITEM % ("c", CHECK + CHARTS % [7]) + ITEM % ("d", CHECK),
            r"attention checks \(2 at histogram, 1 at strip\)",
        ),
    ],
)
def test_a_design_that_cannot_be_dealt_is_refused(make_study, settings, extra, cause):
    with pytest.raises(InputError, match=cause):
        make_study(settings, STUDY + extra)


def test_the_preview_shows_each_level(make_study, admin_client):
    study = make_study(BETWEEN, STUDY)
    pictures = dict(study.items.values_list("picture", "chart"))
    for level in ("strip", "histogram"):
        admin_client.get(f"/admin/studies/small/preview/1/?level={level}")
        page = admin_client.get("/admin/studies/small/preview/2/").text
        assert {pictures[each] for each in pictures_in(page)} == {level}


def test_the_builder_offers_the_factors_and_takes_the_choice_back(make_study, admin_client):
    study, path = make_study("", STUDY), "/admin/studies/small/design/settings/"
    choices = admin_client.get(path).context["form"].fields["between"].choices
    assert [value for value, _ in choices] == ["", "chart"]
    for between, shown in [("chart", 4), ("", 8)]:
        admin_client.post(path, {"between": between})
        study.refresh_from_db()
        assert (study.between, study.shown_count) == (between, shown)
        assert study.items.exclude(level="").exists() == bool(between)
