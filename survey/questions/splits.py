"""Where one group ends and the next begins, marked on the picture.

A page holds a mark as a *step* along the x axis. A choice is ONE_GROUP, or each mark's step as two
hexadecimal digits, so that the fullest page fits into the cookie.
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from survey.questions.kinds import Kind, Prompt, Reply
from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from django.http import QueryDict

    from survey.models import Question, Study
    from survey.viewing import Viewing

ONE_GROUP = "none"
STEPS = 200
MOST_MARKS = 11
"""Twelve groups, which is above any highest option."""
MARKS_CHOICE = re.compile(rf"(?:[0-9a-f]{{2}}){{1,{MOST_MARKS}}}")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")


class Splitting(Kind):
    key = "splits"
    description = "Where one group ends and the next begins, marked on the picture"
    stored = "the number of groups that the respondent marked, up to the highest option"
    words = {"splits_question": Word("Mark where one group ends and the next begins.")}
    task = "On each, mark where one group of values ends and the next begins."
    seconds = 12
    gives_count = True
    has_marks = True

    def labels(self, study: "Study", question: "Question") -> list[str]:
        return list(study.options)

    def read(self, prompt: Prompt, sent: "QueryDict") -> str:
        return sent.get(prompt.field, "")

    def allows(self, prompt: Prompt, choice: str) -> bool:
        if MARKS_CHOICE.fullmatch(choice):
            return max(_steps_in(choice)) <= STEPS
        return choice == ONE_GROUP

    def reply_of(self, prompt: Prompt) -> Reply:
        return marked(places_at(_steps_in(prompt.choice), _axis_of(prompt)), len(prompt.labels))

    def choice_of(self, prompt: Prompt, reply: Reply) -> str:
        low, high = (_axis_of(prompt)[end] for end in ("low", "high"))
        steps = (round((mark - low) / (high - low) * STEPS) for mark in reply.marks or [])
        return bytes(steps).hex() or ONE_GROUP

    def cell_of(self, reply: Reply) -> str:
        return " ".join(map(repr, reply.marks or [])) or ONE_GROUP * bool(reply.value)

    def from_cell(self, cell: str, labels: list[str]) -> Reply:
        # A spreadsheet may have given a lone mark a decimal comma.
        parts = cell.casefold().replace(",", ".").split()
        if parts == [ONE_GROUP]:
            return marked([], len(labels))
        marks = [float(part) for part in parts if NUMBER.fullmatch(part) and part[-1] != "."]
        if len(marks) < len(parts) or not all(map(math.isfinite, marks)):
            raise ValueError(f"give numbers with spaces between them, or {ONE_GROUP} for one group")
        if len(marks) > MOST_MARKS:
            raise ValueError(f"give at most {MOST_MARKS} marks")
        return marked(marks, len(labels))

    def simulate(self, viewing: "Viewing", labels: list[str]) -> list[Reply]:
        replies = [marked([], len(labels))] * len(viewing)
        for showing, axis, shares in viewing.marks():
            steps = (round(share * STEPS) for share in shares)
            replies[showing] = marked(places_at(steps, axis), len(labels))
        return replies


def marked(marks: Iterable[float], highest: int) -> Reply:
    """Returns the reply with these marks. Two in one place part no more groups than one does."""
    distinct = sorted(set(marks))
    return Reply(min(len(distinct) + 1, highest), distinct)


def places_at(steps: Iterable[int], axis: Mapping[str, float]) -> list[float]:
    """Returns them in the item's units, with digits down to a thousandth of the axis or less."""
    low, width = axis["low"], axis["high"] - axis["low"]
    digits = 3 - math.floor(math.log10(width))
    return [round(low + width * step / STEPS, digits) + 0.0 for step in steps]  # never -0.0


def _steps_in(choice: str) -> list[int]:
    return list(bytes.fromhex(choice)) if MARKS_CHOICE.fullmatch(choice) else []


def _axis_of(prompt: Prompt) -> Mapping[str, float]:
    return prompt.item.axis if prompt.item else {}
