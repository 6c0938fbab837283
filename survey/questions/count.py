"""How many modes an item has."""

from typing import TYPE_CHECKING

from survey.questions.kinds import Kind, Reply
from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from survey.models import Question, Study
    from survey.viewing import Viewing


class Count(Kind):
    key = "count"
    description = "How many clusters they see"
    stored = "the chosen answer"
    words = {"question": Word("How many clusters do you see?")}
    task = "For each, say how many clusters, or modes, you see."
    seconds = 9
    gives_count = True

    def labels(self, study: "Study", question: "Question") -> list[str]:
        return list(study.options)

    def simulate(self, viewing: "Viewing", labels: list[str]) -> list[Reply]:
        replies = [
            Reply(value) for value in range(len(labels) + 1)
        ]  # shared, as there are millions
        return [replies[count] for count in viewing.count.tolist()]
