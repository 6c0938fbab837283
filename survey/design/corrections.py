"""What may change once a study has answers, and the record of those changes."""

from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from operator import itemgetter
from typing import Any, TypedDict

from django.utils import timezone

from survey.design.schema import Closing, Ending, Settings, Words
from survey.design.untranslated import SETTINGS, quoted
from survey.design.validation import Content
from survey.models import Design, Study

WORDING = ("title", "language", "instructions", "question", "consent")
MOST_QUOTED = 3
CORRECTABLE = {
    *WORDING,
    "words",
    "answer_type",
    "methods",
    *Ending.model_fields,
    *Closing.model_fields,
}


class Correction(TypedDict):
    day: str
    key: str
    """A setting, `words.KEY`, or else `items.NAME` or `background.NAME` for their question."""
    before: Any
    after: Any


def frozen_part(content: Content) -> Content:
    """Returns all that a correction must leave as it is."""
    return {key: value for key, value in content.items() if key not in CORRECTABLE} | {
        "items": [entry | {"question": ""} for entry in content["items"]],
        "background": [each | {"question": ""} for each in content.get("background", [])],
        "consent": bool(content.get("consent", "").strip()),
    }


def between(old: Content, new: Content, english: Mapping[str, str]) -> list[Correction]:
    day = timezone.now().date().isoformat()
    return [
        Correction(day=day, key=key, before=before, after=after)
        for (key, before), (_, after) in zip(
            recorded(old, english), recorded(new, english), strict=True
        )
        if before != after
    ]


def recorded(content: Content, english: Mapping[str, str]) -> Iterator[tuple[str, Any]]:
    """Yields the texts that respondents read. `english` is the study's, for those left unset."""
    for key in (*WORDING, *Ending.model_fields):
        yield key, content.get(key, english.get(key, Settings.model_fields[key].default))
    for key, field in Words.model_fields.items():
        yield f"words.{key}", content.get("words", {}).get(key, english.get(key, field.default))
    for entry in content["items"]:
        yield f"items.{entry['name']}", entry.get("question", "")
    for each in content.get("background", []):
        yield f"background.{each['name']}", each["question"]


def corrections_of(study: Study) -> list[Correction]:
    found: list[Correction] = Design.objects.values_list("corrections", flat=True).get(study=study)
    return found


def by_day(study: Study, shown: Callable[[str], str] = str) -> list[tuple[str, list[str]]]:
    """Returns each day with a phrase for each correction. Texts pass through `shown` first."""
    days = groupby(corrections_of(study), itemgetter("day"))
    return [(day, [described(each, shown) for each in made]) for day, made in days]


def described(correction: Correction, shown: Callable[[str], str]) -> str:
    key, _, part = correction["key"].partition(".")
    parts = {"items": f"the question of {part}", "background": f"the question on {part}"}
    name = {**SETTINGS, "words": "a phrase on the pages", **parts}[key]
    if key in Ending.model_fields:
        return name
    changes = list(_changes(shown(correction["before"]), shown(correction["after"])))
    more = ", and more" if len(changes) > MOST_QUOTED else ""
    return f"{name} ({', '.join(changes[:MOST_QUOTED])}{more})" if changes else name


def _changes(before: str, after: str) -> Iterator[str]:
    """Yields each run of changed words, with a neighbour on either side."""
    old, new = before.split(), after.split()
    for steps in SequenceMatcher(None, old, new).get_grouped_opcodes(1):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = steps[0], steps[-1]
        was, now = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
        yield f"{quoted(was) if was else 'none'} became {quoted(now) if now else 'none'}"
