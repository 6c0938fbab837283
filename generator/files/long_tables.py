"""The one pivot of a table with a row for each answer."""

from collections.abc import Iterable
from functools import cache

from generator.errors import InputError
from generator.files.body import Body
from generator.files.cells import name_key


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
