"""A question about the respondent, with fixed choices. They are asked on the last page."""

from typing import TYPE_CHECKING

from survey.questions.kinds import Kind
from survey.respondent.word_entry import BACKGROUND, FIRST_PAGE, Word

if TYPE_CHECKING:
    from survey.models import Question, Study

PREFIX = "background_"
"""It keeps a researcher's name for a question apart from the tables' other columns."""


class AboutRespondent(Kind):
    key = "background"
    description = "About the respondent"
    stored = "the chosen answer to a question about the respondent"
    words = {
        "background_heading": Word("About you", place=BACKGROUND),
        "prefer_not_to_say": Word("Prefer not to say", place=BACKGROUND),
        "stored_background": Word(
            "Your answers about yourself on the last page. You may decline each of them.",
            place=FIRST_PAGE,
        ),
    }
    seconds = 6
    is_about_items = False

    def text(self, study: "Study", question: "Question") -> str:
        return question.text

    def labels(self, study: "Study", question: "Question") -> list[str]:
        return [*question.options, study.say("prefer_not_to_say")]


def choices_in_tables(question: "Question") -> list[str]:
    """Returns the labels. The last is in English, which no other choice of a question can be."""
    return [*question.options, AboutRespondent.words["prefer_not_to_say"].text]
