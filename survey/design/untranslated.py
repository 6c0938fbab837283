"""Plain names for the texts that respondents read, for messages to researchers."""

from survey.models import Study
from survey.respondent.words import WORDS

SETTINGS = {
    "title": "the title",
    "language": "the language",
    "instructions": "the instructions",
    "question": "the question",
    "options": "the answer options",
    "consent": "the consent text",
    "completion_code": "the completion code",
    "return_url": "the return link",
    "excluded_code": "the code for the excluded",
    "excluded_url": "the link for the excluded",
    "shared_device": "the button for the next person",
}
QUOTED_LENGTH = 60


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= QUOTED_LENGTH else f"“{text[: QUOTED_LENGTH - 1]}…”"


def left_in_english(study: Study) -> tuple[list[str], list[str]]:
    """Returns the names of the untranslated settings, and the other untranslated words."""
    keys = study.words_in_english
    settings = [key for key in ("instructions", "question", "options") if key in keys]
    words = [quoted(study.english.get(key, WORDS[key].text)) for key in keys if key not in settings]
    return [SETTINGS[key] for key in settings], words
