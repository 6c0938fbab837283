"""The words that results use themselves, and which therefore cannot name a method."""

import re
import unicodedata

from generator.files.cells import name_key

# These are written as `comparable` returns them.
ITEMS_COLUMNS = re.compile(
    r"item|sample|family|n|bins|votes \d+|majority|tied|simulated|tags|pairs agreeing|also counted"
    r"|item kind"
)
OTHER_COLUMNS = re.compile(r"method|rank|subset|respondents?|answer|kappa|lead over person")
PEOPLE = re.compile(
    r"(the )?(typical |single |others['’]? )?(simulated )?"
    r"(people|person|respondents?|majority)( among themselves)?"
)


def comparable(name: str) -> str:
    """Returns the name without what readers overlook: letter case and the kind of spacing."""
    return name_key(re.sub(r"(?<=\w)[_-](?=\w)", " ", unicodedata.normalize("NFKC", name)))


def why_results_reserve(name: str) -> str:
    """Returns the cause, or nothing for a name that results do not use."""
    if PEOPLE.fullmatch(key := comparable(name)):
        return "results use it for respondents"
    if ITEMS_COLUMNS.fullmatch(key) or OTHER_COLUMNS.fullmatch(key):
        return "it heads a column of the results’ tables"
    return "results add that ending to tuned methods" if key.endswith("(in sample)") else ""
