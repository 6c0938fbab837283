import random
from collections import Counter
from itertools import chain

import pytest
from django.test import Client

from survey.design import pictures
from survey.models import Respondent
from survey.respondent import saving, stopwatch
from survey.respondent.questions import cards_on_page, prompts_of
from tests.support import code_on, form_of, pictures_in, take_part, text_of

ITEM = '[[items]]\nname = "%s"\nfamily = "exponential"\nn = 20\n%s\n'


@pytest.fixture
def many(make_study, monkeypatch):
    """A study of that many items, with stand-ins for pictures."""

    def make(count, settings):
        monkeypatch.setattr(pictures, "picture", lambda layout: (str(layout.shape.xs), {}))
        grid = f"grid = {{ seed = {list(range(count))} }}"
        return make_study(settings, '\ntitle = "t"\n' + ITEM % ("i", grid))

    return make


def pictures_on(response):
    return pictures_in(response.text)


def test_a_random_order_is_stable_and_recorded(many, client, export):
    study = many(12, 'order = "random"\nitems_per_page = 5')
    names = dict(study.items.values_list("picture", "name"))
    client.post("/s/small/")
    seen = []
    for page in (1, 2, 3):
        seen += (shown := pictures_on(client.get(f"/s/small/{page}/")))
        assert pictures_on(client.get(f"/s/small/{page}/")) == shown
        client.post(f"/s/small/{page}/", {f"q{n}": n % 4 + 1 for n in range(1, 13)})
    rows = sorted(export("responses"), key=lambda row: int(row["order"]))
    assert [(row["item"], int(row["answer"]), int(row["page"])) for row in rows] == [
        (names[svg], (index + 1) % 4 + 1, index // 5 + 1) for index, svg in enumerate(seen)
    ]
    Client().post("/s/small/")
    assert len({str(person.pages) for person in Respondent.objects.all()}) == 2


def start(study, cookie):
    return saving.start(study, cookie)


def answer_pages(study, respondent, pages):
    for page in pages:
        cards = cards_on_page(study, respondent, page)
        for prompt in prompts_of(cards):
            prompt.choice = "1"
        saving.save_page(study, respondent, page, cards)


def spread(export):
    votes = [sum(int(row[f"votes_{k}"]) for k in range(1, 5)) for row in export("items")]
    return max(votes) - min(votes), sum(votes)


@pytest.mark.further
def test_subsets_stay_balanced_when_a_fifth_drop_out(many, export):
    study, stream = many(200, "items_per_respondent = 20\nitems_per_page = 10"), random.Random(1)
    leaving = set(stream.sample(range(300), 60))
    for arrival in range(300):
        respondent = start(study, f"simulated {arrival}")
        answer_pages(study, respondent, [1, 2][: stream.randrange(2) if arrival in leaving else 2])
    difference, total = spread(export)
    assert difference <= 3 and total == 240 * 20


@pytest.mark.further
def test_simulate_deals_subsets_the_same_way(many, command, export):
    many(200, "items_per_respondent = 20")
    command("simulate", "small", "--respondents", 300, "--dropout", 0.2)
    difference, total = spread(export)
    assert difference <= 3 and total == 240 * 20
    assert Respondent.objects.filter(finished=False).count() == 60


def test_a_crowd_under_way_is_balanced_also_after_its_first_finishers(many):
    study = many(30, "items_per_respondent = 7")
    crowd = [start(study, str(arrival)) for arrival in range(40)]
    for respondent in crowd:
        answer_pages(study, respondent, [1])
    for respondent in crowd[-5:]:
        answer_pages(study, respondent, [2])
    crowd += [start(study, f"late {arrival}") for arrival in range(15)]
    dealt = Counter(chain(*(chain(*respondent.pages) for respondent in crowd)))
    assert max(dealt.values()) - min(dealt.values()) <= 1


def test_withdrawn_items_are_dealt_again(many, client):
    many(9, "items_per_respondent = 3")
    code = code_on(take_part(client))
    first = Respondent.objects.get().pages
    for _ in range(2):
        take_part(Client())
    client.post("/s/small/withdraw/", {"code": code})
    Client().post("/s/small/")
    assert Respondent.objects.last().pages == first


def test_no_one_starts_without_consent(make_study, client):
    make_study('consent = "Taking part is voluntary."')
    assert "Taking part is voluntary." in client.get("/s/small/").text
    assert "tick this box" in client.post("/s/small/").text and not Respondent.objects.exists()
    assert "Thank you" in take_part(client, consent="yes").text


@pytest.fixture
def checked_study(make_study):
    """Shown as: practice, a, check, b, and a and b again."""
    items = [("a", ""), ("c", 'role = "check"\nexpected = 3'), ("b", "seed = 1")]
    items.append(("p", 'role = "practice"'))
    return make_study(
        'title = "t"\nrepeats = 2\nmin_consistency = 0.5\n', "".join(ITEM % each for each in items)
    )


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ("413111", ""),
        ("413112", ""),
        ("412111", "failed_checks"),
        ("413122", "inconsistent"),
        ("414122", "failed_checks inconsistent"),
    ],
)
def test_the_excluded_stay_marked_and_uncounted(checked_study, client, export, answers, reason):
    last = take_part(client, choose=lambda number: answers[number - 1])
    assert "Thank you" in last.text and "xclu" not in last.text
    rows = sorted(export("responses"), key=lambda row: row["order"])
    assert "".join(row["answer"] for row in rows) == answers
    assert [row["role"] for row in rows] == ["practice", "main", "check", "main"] + ["repeat"] * 2
    assert {row["excluded"] for row in rows} == {reason}
    assert len(export("ratings")) == (not reason)
    [row] = export("ratings", "--include-excluded")
    assert list(row.items())[1:] == [("a", "1"), ("b", "1")]
    assert [row["votes_1"] for row in export("items")] == ["0" if reason else "1"] * 2


def test_the_dashboard_gives_the_reasons(checked_study, client, admin_client):
    take_part(client)
    page = text_of(admin_client.get("/admin/studies/small/"))
    assert "From 0 respondents" in page and "exclude 1 (1 failed attention checks)" in page
    assert "From 1 respondent" in text_of(admin_client.get("/admin/studies/small/?excluded"))


@pytest.mark.parametrize(("least", "reason"), [(5, ""), (5.1, "too_fast")])
def test_seconds_are_durations(make_study, client, export, monkeypatch, least, reason):
    make_study(f"record_seconds = true\nmin_seconds_per_item = {least}")
    clock = [1_900_000_000.0]
    monkeypatch.setattr(stopwatch, "time", type("", (), {"time": lambda: clock[0]}))
    form = form_of(client.post("/s/small/", follow=True))
    clock[0] += 4
    form = form_of(client.post("/s/small/1/", form, follow=True))  # comes back, unanswered
    clock[0] += 8.5
    for _ in "double click":
        response = client.post("/s/small/1/", form | {"q1": 1, "q2": 1}, follow=True)
    clock[0] += 2.5
    client.post("/s/small/2/", form_of(response) | {"q3": 1})
    rows = export("responses")
    assert [row["seconds"] for row in rows] == ["12.5", "12.5", "2.5"]
    assert rows[0]["excluded"] == reason
    assert "19000000" not in str(list(Respondent.objects.values("pages", "seconds")))


def test_no_seconds_are_kept_unasked(study, client, export):
    client.post("/s/small/")
    client.post("/s/small/1/", {"q1": 1, "q2": 1})
    assert Respondent.objects.get().seconds == []


def test_the_last_page_leads_back_to_the_panel(make_study, client):
    make_study('completion_code = "C0DE"\nreturn_url = "https://panel.example/?a=1&cc=C0DE"')
    assert "C0DE" not in client.post("/s/small/", follow=True).text
    assert "C0DE" not in client.get("/s/small/thanks/", follow=True).text
    last = take_part(client).text
    link = last.index('href="https://panel.example/?a=1&amp;cc=C0DE"')
    assert link < last.index(">C0DE<") < last.index("are saved") and "close" not in last


def test_the_highest_option_reaches_the_results(make_study, client, export):
    make_study("highest_option = 6")
    assert "5 6 or more" in text_of(client.post("/s/small/", follow=True))
    assert "not saved" in client.post("/s/small/1/", {"q1": 7, "q2": 1}, follow=True).text
    take_part(client, choose=lambda _: 6)
    assert [row["votes_6"] for row in export("items")] == ["1"] * 3
    assert max(int(row["answer"]) for row in export("choices")) == 6


def test_the_excluded_get_the_second_code_and_link_alone(make_study):
    ending = 'completion_code = "PAID"\nreturn_url = "https://panel.example/?cc=PAID"\n'
    check = ITEM % ("c", 'role = "check"\nexpected = 3')
    items = 'title = "t"\n' + ITEM % ("a", "") + check
    second = 'excluded_code = "LOOK"\nexcluded_url = "https://panel.example/?cc=LOOK"\n'
    for slug, settings, shown in [("both", second, 2), ("code", second.split("\n")[0] + "\n", 1)]:
        make_study(ending + settings, items, slug)
        passed, failed = (take_part(Client(), slug, lambda _, k=k: k).text for k in (3, 1))
        assert (passed.count("PAID"), passed.count("LOOK")) == (2, 0)
        assert (failed.count("PAID"), failed.count("LOOK")) == (0, shown)
    make_study(ending, items, "one")
    assert take_part(Client(), "one").text.count("PAID") == 2


def test_the_quota_counts_those_whom_no_rule_excludes(checked_study, admin_client):
    admin_client.post("/admin/studies/small/manage/", {"action": "closing", "quota": 1})
    take_part(Client())
    assert Client().get("/s/small/").status_code == 200
    take_part(Client(), choose=lambda _: 3)
    assert Client().get("/s/small/").status_code == 403
    assert "over the quota" not in text_of(admin_client.get("/admin/studies/small/"))


def test_a_failed_check_excludes_the_unfinished_too(checked_study, export):
    take_part(Client(), pages=1)  # has not met the check
    take_part(Client(), pages=2, choose=lambda _: 3)
    take_part(failing := Client(), pages=2, choose=lambda _: 1)

    def counted():
        return sorted(row["a"] for row in export("ratings", "--include-unfinished") if row["a"])

    assert counted() == ["3"]
    [failures] = [row for row in export("quality") if row["measure"] == "failed_check"]
    assert (failures["count"], failures["of"]) == ("1", "2")
    failing.post("/s/small/2/", {"q3": 3})
    assert counted() == ["1", "3"], "a correction takes the mark away"


def test_simulated_dropouts_meet_the_same_rules(checked_study, command, export):
    command("simulate", "small", "--respondents", 400, "--dropout", 1)
    checks = [row for row in export("responses") if row["role"] == "check"]
    assert {(row["answer"] == "3", row["excluded"]) for row in checks} == {
        (True, ""),
        (False, "failed_checks"),
    }


def test_a_long_pause_counts_as_an_hour_on_its_own_page(make_study, client, monkeypatch):
    make_study("record_seconds = true")
    clock = [1_900_000_000.0]
    monkeypatch.setattr(stopwatch, "time", type("", (), {"time": lambda: clock[0]}))
    client.post("/s/small/")
    for seconds, page, form in [
        (90_000, 1, {"q1": 1, "q2": 1}),
        (4, 2, {"go": "back"}),
        (50, 1, {}),
        (3, 2, {"q3": 1}),
    ]:
        clock[0] += seconds
        client.post(f"/s/small/{page}/", form)
    assert Respondent.objects.get().seconds == [3600, 7]
