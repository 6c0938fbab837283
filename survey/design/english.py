"""The English words that fit a design, where they are not those of a study of counts."""

from survey.design.validation import CheckedDesign
from survey.questions.registry import KINDS
from survey.respondent.words import WORDS


def english_of(design: CheckedDesign) -> dict[str, str]:
    """Returns them by their keys. A study's own words come before these."""
    words = {key: word.text for key, word in WORDS.items()}
    tasks = " ".join(KINDS[kind].task for kind in _by_importance(design.settings.ask))
    words["instructions"] = words["instructions"].replace(KINDS["count"].task, tasks)
    return {key: text for key, text in words.items() if text != WORDS[key].text}


def _by_importance(ask: list[str]) -> list[str]:
    return sorted((kind for kind in ask if KINDS[kind].task), key=lambda kind: kind != "count")
