"""The columns of `responses` that hold the answers to other questions than the count."""

from collections.abc import Callable, Sequence

from django.db.models import Q

from generator.files.writing import safe_value
from survey.models import Answer, Question, Respondent
from survey.questions.kinds import Reply

OtherCells = Callable[[int, int, bool], str]
"""From the keys of a respondent and an item, and whether it is a repeat, to the end of a line."""


def other_cells(
    questions: Sequence[Question], people: Sequence[Respondent], position: int | None
) -> OtherCells | None:
    if not questions:
        return None
    answers = Answer.objects.filter(respondent__in=people, question__in=questions)
    if position is not None:
        answers = answers.filter(Q(item__position=position) | Q(item=None))
    kinds = {each.pk: each.rules for each in questions}
    cells: dict[tuple[int, int, int | None, bool], object] = {
        (question, who, item, repeat): safe_value(kinds[question].cell_of(Reply(value, marks)))
        for question, who, item, repeat, value, marks in answers.values_list(
            "question", "respondent", "item", "repeat", "value", "marks"
        )
    }

    def ending(who: int, item: int, repeat: bool) -> str:
        keys = (
            (key, who, item, repeat) if kind.is_about_items else (key, who, None, False)
            for key, kind in kinds.items()
        )
        return "".join(f",{cells.get(key, '')}" for key in keys)

    return ending
