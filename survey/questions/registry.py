"""Every kind of question. A page asks those of its study in this order."""

from collections.abc import Collection

from survey.questions.background import AboutRespondent
from survey.questions.confidence import Confidence
from survey.questions.count import Count
from survey.questions.kinds import Kind
from survey.questions.splits import Splitting

KINDS: dict[str, Kind] = {
    kind.key: kind for kind in [Splitting(), Count(), Confidence(), AboutRespondent()]
}


def counting_kind(kinds: Collection[str]) -> str:
    """Returns the one whose answers are the counts, or nothing if none of them gives a count."""
    giving = [key for key, kind in KINDS.items() if kind.gives_count and key in kinds]
    return Count.key if Count.key in giving else next(iter(giving), "")
