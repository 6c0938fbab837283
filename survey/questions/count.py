"""How many modes an item has."""

from typing import TYPE_CHECKING

from survey.questions.kinds import Kind, Reply
from survey.respondent.word_entry import Word

if TYPE_CHECKING:
    from survey.viewing import Viewing


class Count(Kind):
    key = "count"
    description = "How many clusters they see"
    stored = "the chosen answer"
    words = {"question": Word("How many clusters do you see?")}
    task = "For each, say how many clusters, or modes, you see."
    seconds = 9
    gives_count = True

    def simulate(self, viewing: "Viewing", labels: list[str]) -> list[Reply]:
        replies = list(map(Reply, range(len(labels) + 1)))  # shared, as there are millions
        return [replies[count] for count in viewing.count.tolist()]
