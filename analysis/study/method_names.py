"""The names that a researcher's own method cannot have, since results would confuse them."""

import re
import unicodedata

from analysis.methods.registry import METHODS
from generator.files.cells import name_key

# These are written as `comparable` returns them.
ITEMS_COLUMNS = re.compile(
    r"item|sample|family|n|bins|votes \d+|majority|tied|simulated|tags|pairs agreeing|also counted"
)
OTHER_COLUMNS = re.compile(r"method|rank|subset|respondents?|answer|kappa|lead over person")
PEOPLE = re.compile(
    r"(the )?(typical |single |others['’]? )?(simulated )?"
    r"(people|person|respondents?|majority)( among themselves)?"
)


def comparable(name: str) -> str:
    """Returns the name without what readers overlook: letter case and the kind of spacing."""
    return name_key(re.sub(r"(?<=\w)[_-](?=\w)", " ", unicodedata.normalize("NFKC", name)))


def is_items_column(title: str) -> bool:
    return bool(ITEMS_COLUMNS.fullmatch(key := comparable(title))) or key in _built_in()


def why_reserved(name: str) -> str:
    """Returns the cause, or nothing for a name that is free."""
    if (key := comparable(name)) in _built_in():
        return "a built-in method has it"
    if PEOPLE.fullmatch(key):
        return "results use it for respondents"
    if ITEMS_COLUMNS.fullmatch(key) or OTHER_COLUMNS.fullmatch(key):
        return "it heads a column of the results’ tables"
    return "results add that ending to tuned methods" if key.endswith("(in sample)") else ""


def distinct_keys(names: list[str]) -> list[str]:
    """Returns stored names, with "(own)" after those that a later release has reserved."""
    keys: list[str] = []
    for key in names:
        if why_reserved(key):
            while key in names or key in keys:
                key += " (own)"
        keys.append(key)
    return keys


def _built_in() -> set[str]:
    return {comparable(each) for key, method in METHODS.items() for each in (key, method.label)}
