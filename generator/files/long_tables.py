"""Tables with a row for each answer: their usual titles, and the one pivot."""

import re
from collections.abc import Iterable
from functools import cache

from generator.errors import InputError
from generator.files.body import Body
from generator.files.cells import name_key, squashed
from generator.files.tables import Row

LONG_TITLES = {
    "respondent": r"(respondent|participant|rater|subject|person|user|worker|annotator|coder|judge"
    r"|expert)(id)?"
    r"|responseid|pid|prolificpid",
    "item": r"(item|stimulus|histogram|question|variable|unit)(id|name)?",
    "answer": r"answer|value|response|rating|choice|vote|clusters|modes|label|code",
}


def long_columns(row: Row) -> dict[str, list[int]]:
    """Returns the columns whose titles give them a part in a long table, by that part."""
    titles = list(map(squashed, row.cells))
    found = {
        part: [column for column, title in enumerate(titles) if re.fullmatch(pattern, title)]
        for part, pattern in LONG_TITLES.items()
    }
    return {part: columns for part, columns in found.items() if columns}


def pivot(body: Body, who: int, what: int, rows: Iterable[int]) -> list[dict[str, int]]:
    """Returns for each respondent the row of each of their answers, by the item's `name_key`."""
    people, items, key = body.cells(who), body.cells(what), cache(name_key)
    given: dict[str, dict[str, int]] = {}
    for row in rows:
        person, item = key(people[row]), key(items[row])
        if not (person and item):
            place = body.place(row, what if person else who)
            raise InputError(f"{place} is empty. Fill it in, also where cells are merged.")
        if given.setdefault(person, {}).setdefault(item, row) != row:
            raise InputError(
                f"{body.place(row, what)}: this respondent has answered {items[row]!r} before. "
                "Keep one answer."
            )
    return list(given.values())
