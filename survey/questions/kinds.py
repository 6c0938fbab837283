"""What a kind of question defines. As it stands here, it is a choice among labelled options.

An answer has three forms: a `Reply` in the database, a *choice* on a page and in the cookie that
keeps an unsaved page, and a *cell* in a table.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from django.http import QueryDict

    from survey.models import Question, Study
    from survey.viewing import Viewing

SKIP = "skip"
ERASED = "erased"
"""What a form holds whose earlier answer was taken back. Radio buttons cannot be."""


class Reply(NamedTuple):
    value: int | None = None
    """The option's number from 1, or None for a skip."""
    marks: list[float] | None = None


class ShownItem(NamedTuple):
    pk: int
    role: str
    question: str
    picture: str
    """A data: address. In an <img> no SVG can run a script or load anything."""
    axis: Mapping[str, float]
    picture_height: int = 240
    shows_x_axis: bool = True


@dataclass
class Prompt:
    """One question, as a page asks it once."""

    kind: "Kind"
    question_key: int
    item: ShownItem | None
    field: str
    """The name of its control, or the start of its controls' names. It is one respondent's own."""
    text: str
    labels: list[str]
    skip: str
    """The label of the option to skip, if it has one."""
    choice: str = ""
    """It is empty, SKIP, or letters, digits and dashes that the kind understands."""
    unanswered: bool = False

    @property
    def options(self) -> list[tuple[str, str]]:
        """Each choice with its label."""
        labels = [(str(value), label) for value, label in enumerate(self.labels, 1)]
        return [*labels, (SKIP, self.skip)] if self.skip else labels

    @property
    def controls(self) -> object:
        return self.kind.controls(self)

    @property
    def is_complete(self) -> bool:
        return bool(self.choice) and self.kind.is_complete(self.choice)

    @property
    def reply(self) -> Reply:
        return Reply() if self.choice in {"", SKIP} else self.kind.reply_of(self)


class Kind:
    key: str
    """Its name in a study's `ask`, and the heading of its column in `responses`."""
    description: str
    """For the builder."""
    stored: str
    """What its answer's `value` holds, for the ethics sheet."""
    words: Mapping[str, Word] = {}
    """Unless `text` and `labels` are replaced: the question, then each option from 1."""
    task = ""
    """Its sentence in the English instructions."""
    seconds = 3
    """How much longer it makes each item, or the study if it is not about items."""
    is_about_items = True
    gives_count = False
    """If so, its options are the study's."""
    has_marks = False
    """If so, it comes first, and its template shows the picture."""
    template = ""
    """Its controls, which get `prompt` and `card`. Without one, the options are radio buttons."""
    stylesheet = ""
    script = ""
    """Static files for the pages that ask it. They must work without the script."""

    def text(self, study: "Study", question: "Question") -> str:
        return study.say(next(iter(self.words)))

    def labels(self, study: "Study", question: "Question") -> list[str]:
        if self.gives_count:
            return list(study.options)
        return [study.say(key) for key in list(self.words)[1:]]

    def read(self, prompt: Prompt, sent: "QueryDict") -> str:
        """Returns the choice that a form holds, valid or not. An empty one erases nothing."""
        return sent.get(prompt.field, "")

    def allows(self, prompt: Prompt, choice: str) -> bool:
        return choice in dict(prompt.options)

    def is_complete(self, choice: str) -> bool:
        """Returns whether an allowed choice can be stored, and not just kept as a draft."""
        return True

    def controls(self, prompt: Prompt) -> object:
        """Returns what the kind's template reads as `prompt.controls`."""
        return None

    def reply_of(self, prompt: Prompt) -> Reply:
        """Returns what to store for the prompt's choice, which is allowed and is no skip."""
        return Reply(int(prompt.choice))

    def choice_of(self, prompt: Prompt, reply: Reply) -> str:
        return str(reply.value)

    def cell_of(self, reply: Reply) -> str:
        return str(reply.value or "")

    def from_cell(self, cell: str, labels: list[str]) -> Reply:
        """Returns what a cell that is not blank stands for, or raises a ValueError with the fix."""
        folded = [label.casefold() for label in labels]
        number = cell.removesuffix(".0").removesuffix(",0")
        if number.isdecimal() and 1 <= int(number[:9]) <= len(labels):
            return Reply(int(number))
        if cell.casefold() in folded:
            return Reply(folded.index(cell.casefold()) + 1)
        raise ValueError(f"give a number from 1 to {len(labels)}, or that option's label")

    def simulate(self, viewing: "Viewing", labels: list[str]) -> list[Reply]:
        """Returns a reply for each showing, or for each respondent if it is not about items."""
        size = len(viewing.position) if self.is_about_items else viewing.people
        return list(map(Reply, viewing.random.integers(1, len(labels) + 1, size).tolist()))
