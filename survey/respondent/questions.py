"""The questions on one page, and the check of what was sent for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from django.core.cache import cache
from django.http import QueryDict
from django.utils.safestring import mark_safe

from survey.models import Respondent, Study
from survey.respondent.dealing import showings

SKIP = "skip"


class ShownItem(NamedTuple):
    pk: int
    role: str
    question: str
    picture: str
    """A data: address. In an <img> no SVG can run a script or load anything."""


@dataclass
class Question:
    item: ShownItem
    number: int
    repeat: bool
    choice: str = ""
    unanswered: bool = False

    def field(self, run: str) -> str:
        """Returns its field's name. An item's name could give away its recipe, or a check."""
        return f"q{self.number}_{run}"

    @property
    def answer(self) -> int | None:
        return None if self.choice in {"", SKIP} else int(self.choice)


def choices(study: Study) -> dict[str, str]:
    labels = {str(value): label for value, label in enumerate(study.options, 1)}
    return labels | {SKIP: study.say("skip")} if study.allow_skip else labels


def questions_on_page(
    study: Study, respondent: Respondent, page: int, draft: Sequence[str] = ()
) -> list[Question]:
    """Returns a page's questions with the saved answers chosen, or else those of the draft."""
    items = _items_at(study, respondent.pages[page - 1])
    questions = [
        Question(items[each.position], each.number, each.repeat)
        for each in showings(respondent.pages[:page])
        if each.page == page
    ]
    if page <= respondent.pages_saved:
        own = [question.item.pk for question in questions]
        answers = respondent.answers.filter(item__in=own, repeat=questions[0].repeat)
        saved = dict(answers.values_list("item", "value"))
        for question in questions:
            question.choice = str(saved.get(question.item.pk) or SKIP)
    else:
        for question, choice in zip(questions, draft, strict=False):
            question.choice = choice if choice in choices(study) else ""
    return questions


def _items_at(study: Study, positions: list[int]) -> dict[int, ShownItem]:
    keys = {at: f"item:{study.pk}:{study.revision}:{at}" for at in positions}
    if len(found := cache.get_many(keys.values())) < len(keys):
        rows = study.items.filter(position__in=positions)
        for item in rows.only("study", "position", "role", "question", "picture"):
            # This leaves nothing to escape, and compresses to half of what base64 does.
            picture = mark_safe("data:image/svg+xml," + quote(item.picture, safe=" =:/,;"))
            found[keys[item.position]] = ShownItem(item.pk, item.role, item.question, picture)
        cache.set_many(found, None)
    return {at: found[key] for at, key in keys.items()}


def take_choices(study: Study, questions: list[Question], sent: QueryDict) -> bool:
    """Returns whether the page is complete. A blank, as from a stale tab, erases nothing."""
    offered, run = choices(study), sent.get("run", "")
    for question in questions:
        # A page that has been open since version 0.2 names no run.
        choice = sent.get(question.field(run)) or sent.get(f"q{question.number}") or question.choice
        question.choice = choice if choice in offered else ""
        question.unanswered = not question.choice and bool(choice or not study.allow_skip)
    # A page without any choice is what the second tap of a double tap sends.
    if not any(question.choice for question in questions):
        for question in questions:
            question.unanswered = True
    return not any(question.unanswered for question in questions)
