"""Studies in other languages."""

import re
from unittest.mock import Mock

import pytest
from django.core.cache import cache
from django.db import OperationalError
from django.test import Client

from survey.models import Study
from survey.questions.registry import KINDS
from survey.respondent import saving
from survey.respondent.words import WORDS, say
from survey.templatetags.wording import linked
from tests.conftest import SMALL
from tests.support import EVERYTHING, code_on, take_part


def failing_requests():
    """Each is the first that this process hears of the study, as after a restart."""
    for request in (
        lambda: Client(enforce_csrf_checks=True).post("/s/small/2/"),
        lambda: Client().get("/s/small/tanks/"),
        lambda: Client().post("/s/small/withdraw/", {"code": "x" * 200_000}),
        lambda: Client().post("/s/small/", "a=&" * 3000, "application/x-www-form-urlencoded"),
    ):
        cache.clear()
        yield request()


def test_every_word_can_be_set(make_study, client, monkeypatch):
    own = {key: f"ש{number}ש" for number, key in enumerate(WORDS)}
    own = {key: own[key] for key in own if WORDS[key].needs not in KINDS.keys() - {"count"}}
    settings = re.sub(
        r"(?m)^(title|language|instr|question|options|consent|words).*", "", EVERYTHING
    )
    top = ["instructions", "question"]
    study = make_study(
        'title = "ש"\nlanguage = "he"\nconsent = "ש"\noptions = ["א", "ב", "ג"]\n'
        + "".join(f'{"" if key in top else "words."}{key} = "{own[key]}"\n' for key in own),
        settings,
    )
    assert study.words_in_english == []
    seen = [client.get("/s/small/"), client.post("/s/small/"), *failing_requests()]
    strict = Client(enforce_csrf_checks=True)
    seen += [strict.get("/s/small/"), strict.post("/s/small/")]
    seen.append(take_part(client, pages=0, consent="yes"))
    seen += [client.post("/s/small/1/", {"q1": "9"}, follow=True), client.get("/s/small/next/")]
    seen.append(take_part(client, pages=3))
    with monkeypatch.context() as patch:
        client.raise_request_exception = False
        for error in (OperationalError, RuntimeError):
            patch.setattr(saving, "save_page", Mock(side_effect=error))
            seen.append(client.post("/s/small/4/", {"q7": 1}))
    seen += [last := take_part(client), client.post("/s/small/1/", {"q1": 1}, follow=True)]
    for code in ("", code_on(last)):
        seen.append(Client().post("/s/small/withdraw/", {"code": code}, follow=True))
    for changes in [{"revision": "new"}, {"state": "draft"}, {"state": "closed"}, {"simulated": 1}]:
        Study.objects.update(**changes)
        seen.append(client.get("/s/small/"))

    markup = " ".join(response.text for response in seen)
    assert [key for key in own if own[key] not in markup] == []
    assert markup.count('<html lang="he" dir="rtl">') == len(seen)
    text = re.sub(r"<[^>]+>", " ", markup) + " ".join(re.findall(r'alt="(.*?)"', markup))
    assert set(re.findall("[a-z]+", text)) == {"http", "testserver", "s", "small", "withdraw"}


def test_a_translated_word_stands_in_for_one_left_in_english(make_study):
    make_study('language = "de"\nwords = { failed = "Fehler", next = "Weiter" }\n')
    _, *others = failing_requests()
    assert [response.status_code for response in others] == [404, 413, 400]
    for response in others:
        assert re.sub(r"<[^>]+>", " ", response.text).split() == ["Fehler", "Fehler", "Weiter"]


def test_words_left_in_english_are_named(make_study):
    left = make_study('language = "de"\nwords.start = "Los"\n', SMALL).words_in_english
    assert {"next", "options"} <= set(left) and not {"start", "consent_agree"} & set(left)


@pytest.mark.parametrize(
    ("minutes", "expected"), [(1, "دقيقة"), (2, "دقيقتان"), (3, "3 دقائق"), (9, "9 دقائق")]
)
def test_plural_forms(minutes, expected):
    assert say({"start": "{minutes|دقيقة|دقيقتان|# دقائق}"}, "start", minutes=minutes) == expected


def test_a_study_file_can_say_one_minute(make_study, client):
    make_study('instructions = "{items|# Bild|# Bilder}, {minutes} {minutes|Minute|Minuten}"')
    assert "3 Bilder, 1 Minute<" in client.get("/s/small/").text


def test_a_link_keeps_its_direction_and_other_text_stays_text():
    assert linked("<a b> https://example.org/a/، ثم") == (
        '&lt;a b&gt; <a dir="ltr" href="https://example.org/a/" rel="nofollow">'
        "https://example.org/a/</a>، ثم"
    )
