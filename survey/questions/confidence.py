"""How sure a respondent is of their answer about an item."""

from typing import TYPE_CHECKING

from survey.questions.kinds import Kind, Reply
from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from survey.viewing import Viewing

LEAST_SURE = 3
"""The first option that stands for being sure."""


class Confidence(Kind):
    key = "confidence"
    description = "How sure they are, on a scale of four"
    stored = "how sure the respondent was, from 1 to 4"
    words = {
        "confidence_question": Word("How sure are you?"),
        "confidence_1": Word("Guess"),
        "confidence_2": Word("Not sure"),
        "confidence_3": Word("Fairly sure"),
        "confidence_4": Word("Very sure"),
    }
    task = "Then say how sure you are."

    def simulate(self, viewing: "Viewing", labels: list[str]) -> list[Reply]:
        """Simulated respondents are surer, the more blurs would have given their count."""
        felt = 0.5 + len(labels) * viewing.firmness + viewing.random.normal(0, 0.8, len(viewing))
        return list(map(Reply, felt.round().clip(1, len(labels)).astype(int).tolist()))
