"""Where one group ends and the next begins, marked on the picture.

A page holds a mark as a *step* along the x axis. A choice is ONE_GROUP, or each mark's step as two
hexadecimal digits, so that the fullest page fits into the cookie. A new mark waits at step 0,
which is never stored: no answer holds a place that its respondent did not choose.
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from survey.questions.kinds import ERASED, SKIP, Kind, Prompt, Reply
from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from django.http import QueryDict

    from survey.viewing import Viewing

ONE_GROUP = "none"
STEPS = 200
MOST_MARKS = 11
"""Twelve groups, which is above any highest option."""
MARKS_CHOICE = re.compile(rf"(?:[0-9a-f]{{2}}){{1,{MOST_MARKS}}}")
PERCENT = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,20})?|100(?:\.0)?")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")


class Board(NamedTuple):
    """The sliders under a picture, with numbers as HTML writes them."""

    lanes: list[tuple[int, str, str]]
    """Each one's number, that as text, and its place in percent if its mark is set."""
    left: str
    right: str
    """The picture's margins beside the axis."""
    ends: str
    """The axis's ends for screen readers, unless the picture hides them."""
    step: str = f"{100 / STEPS:g}"


class Splitting(Kind):
    key = "splits"
    description = "Where one group ends and the next begins, marked on the picture"
    stored = "the number of groups that the respondent marked, up to the highest option"
    words = {
        "splits_question": Word("Mark where one group ends and the next begins."),
        "splits_tap": Word("Tap or click between two groups."),
        "splits_drag": Word("Add a mark, and drag it between two groups."),
        "splits_add": Word("Add a mark"),
        "splits_one": Word("There is only one group (or none)"),
        "splits_groups": Word("Number of groups:"),
        "splits_mark": Word("Mark {number}"),
        "splits_remove": Word("Remove mark {number}"),
        "splits_unplaced": Word("Not placed yet"),
        "splits_full": Word("You can set up to {number} marks.", number=MOST_MARKS),
        "splits_needed": Word("Add a mark, or say that there is only one group."),
        "splits_misplaced": Word("Drag each mark to a place of its own, or remove it."),
    }
    task = "On each, mark where one group of values ends and the next begins."
    seconds = 12
    gives_count = True
    has_marks = True
    template, stylesheet, script = "survey/_splits.html", "splits.css", "splits.js"

    def read(self, prompt: Prompt, sent: "QueryDict") -> str:
        """Marks come before the radio buttons, which the page hides while it has any."""
        field, numbers = prompt.field, range(1, MOST_MARKS + 1)
        places = [sent.get(f"{field}_at{at}", "") for at in numbers if f"{field}_on{at}" in sent]
        shares = (float(each) / 100 if PERCENT.fullmatch(each) else 0 for each in places)
        marks = bytes(round(share * STEPS) for share in shares).hex()
        return marks or sent.get(field, "") or ERASED * (f"{field}_had" in sent)

    def allows(self, prompt: Prompt, choice: str) -> bool:
        if MARKS_CHOICE.fullmatch(choice):
            return max(_steps_in(choice)) <= STEPS
        return choice == ONE_GROUP or (choice == SKIP and bool(prompt.skip))

    def is_complete(self, choice: str) -> bool:
        steps = _steps_in(choice)
        return len(set(steps) - {0}) == len(steps)

    def controls(self, prompt: Prompt) -> Board:
        places = [f"{100 * step / STEPS:g}" for step in _steps_in(prompt.choice)]
        places += [""] * (MOST_MARKS - len(places))
        axis = _axis_of(prompt)
        return Board(
            [(at, str(at), place) for at, place in enumerate(places, 1)],
            f"{axis['left']:.3%}",
            f"{1 - axis['right']:.3%}",
            f"{axis['low']} {axis['high']}" if prompt.item and prompt.item.shows_x_axis else "",
        )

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
