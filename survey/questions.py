"""The questions on one page, and the check of what was sent for them."""

from dataclasses import dataclass

from django.http import QueryDict

from survey.models import OPTIONS, Item, Respondent, Study
from survey.participation import items_on_page

SKIP = "skip"


@dataclass
class Question:
    item: Item
    choice: str = ""
    problem: str = ""

    @property
    def field(self) -> str:
        # By position: an item's name may describe its recipe.
        return f"q{self.item.position}"

    @property
    def answer(self) -> int | None:
        return None if self.choice in {"", SKIP} else int(self.choice)


def choices(study: Study) -> dict[str, str]:
    labels = {str(value): label for value, label in OPTIONS.items()}
    return labels | {SKIP: "Skip this one"} if study.allow_skip else labels


def questions_on_page(study: Study, respondent: Respondent, page: int) -> list[Question]:
    """With the respondent's saved answers, if any, already chosen."""
    items = items_on_page(study, page)
    if page > respondent.pages_saved:
        return [Question(item) for item in items]
    saved = dict(respondent.answers.filter(item__in=items).values_list("item", "value"))
    return [Question(item, str(saved.get(item.pk) or SKIP)) for item in items]


def take_choices(study: Study, questions: list[Question], sent: QueryDict) -> None:
    """Set each question's choice or problem. A blank, as from a stale tab, erases nothing."""
    offered = choices(study)
    for question in questions:
        choice = sent.get(question.field) or question.choice
        if choice in offered:
            question.choice = choice
        elif choice:
            question.choice, question.problem = "", "Choose one of the listed answers."
        elif not study.allow_skip:
            question.problem = "Choose an answer."
