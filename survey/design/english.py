"""The English words that fit a design, where it is more than counts of histograms."""

from generator.charts import CHARTS, noun_for
from survey.design.validation import CheckedDesign
from survey.questions.registry import KINDS
from survey.respondent.words import WORDS

USUAL = CHARTS["histogram"]


def english_of(design: CheckedDesign) -> dict[str, str]:
    """Returns them by their keys. A study's own words come before these."""
    words = {key: word.text for key, word in WORDS.items()}
    tasks = " ".join(KINDS[kind].task for kind in _by_importance(design.settings.ask))
    words["instructions"] = words["instructions"].replace(KINDS["count"].task, tasks)
    words = _for_charts(words, {each.recipe.chart.name for each in design.items} or {USUAL.name})
    return {key: text for key, text in words.items() if text != WORDS[key].text}


def _for_charts(words: dict[str, str], names: set[str]) -> dict[str, str]:
    """Returns the words with these charts' noun, and instructions that explain each chart."""
    noun = noun_for(names)

    def renamed(text: str) -> str:
        return text.replace(USUAL.noun, noun).replace(USUAL.noun.capitalize(), noun.capitalize())

    explained = "\n\n".join(chart.explanation for name, chart in CHARTS.items() if name in names)
    explained += "\n\n" if len(names) > 1 else " "
    return {
        key: explained.join(map(renamed, text.split(USUAL.explanation + " ")))
        for key, text in words.items()
    }


def _by_importance(ask: list[str]) -> list[str]:
    return sorted((kind for kind in ask if KINDS[kind].task), key=lambda kind: kind != "count")
