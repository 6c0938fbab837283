"""One word or phrase of the respondents' pages, as the lists of words hold it."""

from typing import NamedTuple

FIRST_PAGE, ITEMS, BACKGROUND = "The first page", "The items", "The background questions"


class Word(NamedTuple):
    text: str
    needs: str = ""
    """The attribute of a study, or the kind of question, without which it is never shown."""
    stand_in: str = ""
    """The word that takes its place in a study that has translated only that one."""
    place: str = ITEMS
    """The heading under which a word of a kind of question is listed."""
    number: int = 1
    """What stands for its {number} on the ethics sheet."""
