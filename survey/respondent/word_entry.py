"""One word or phrase of the respondents' pages, as the lists of words hold it."""

from typing import NamedTuple


class Word(NamedTuple):
    text: str
    needs: str = ""
    """The attribute of a study, or the kind of question, without which it is never shown."""
    stand_in: str = ""
    """The word that takes its place in a study that has translated only that one."""
