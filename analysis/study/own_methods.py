"""Researchers' own methods, which join a study as a table of picks."""

import re
from itertools import chain, islice

from django.db import transaction

from analysis.methods.registry import METHODS
from analysis.models import OwnMethod
from analysis.study.agreement_rows import MAJORITY, PEOPLE
from analysis.study.stored.items import rated_items
from generator.errors import InputError, listed
from generator.files.tables import OPENING_ROWS, Row, Table, name_key
from generator.files.titles import squashed
from survey.models import Study

MAX_METHODS = 20
MAX_K = 100
# Tables of results head their columns with methods' names, beside these.
TAKEN = re.compile(
    rf"{PEOPLE}|{MAJORITY}|item|family|n|bins|votes_\d+|tied|simulated|tags|pairs_agreeing"
)


def add_method(study: Study, name: str, table: Table) -> str:
    """Takes the place of one with the same name. Returns the name as it is stored."""
    name, items = " ".join(name.split()), rated_items(study.main_items).values()
    built_in = {name_key(each) for key, method in METHODS.items() for each in (key, method.label)}
    if not 0 < len(name) <= 40 or not name.isprintable():
        raise InputError("Give the method a name of up to 40 characters.")
    if name_key(name) in built_in or TAKEN.fullmatch(name_key(name)):
        raise InputError(f"The name {name!r} is taken. Give the method another.")
    shown = set(map(name_key, study.items.values_list("name", flat=True)))
    ks = _read_picks(table, shown)
    if missing := [item.name for item in items if name_key(item.name) not in ks]:
        raise InputError(f"Every item needs a pick. These have none: {listed(missing)}.")
    picks = {item.pick_key: ks[name_key(item.name)] for item in items}
    with transaction.atomic():
        if OwnMethod.objects.filter(study=study.locked()).exclude(name=name).count() >= MAX_METHODS:
            raise InputError(f"A study can have {MAX_METHODS} methods of your own. Remove one.")
        OwnMethod.objects.update_or_create(study=study, name=name, defaults={"picks": picks})
    return name


def remove_method(study: Study, name: str) -> None:
    own = OwnMethod.objects.filter(study=study)
    if not own.filter(name=name).delete()[0]:
        names = listed(own) or "none"
        raise InputError(f"{study} has no method {name!r} of your own. It has: {names}.")


def _read_picks(table: Table, items: set[str]) -> dict[str, int]:
    opening = list(islice(table.rows, OPENING_ROWS))
    header, item, k = _columns(opening)
    ks: dict[str, int] = {}
    for row in chain(opening[opening.index(header) + 1 :], table.rows):
        name, place = name_key(row.cell(item)), f"Line {row.line}, column"
        if name not in items or name in ks:
            problem = "has a pick already" if name in ks else "is not an item of the study"
            raise InputError(f"{place} {header.cells[item]!r}: {row.cell(item)[:60]!r} {problem}.")
        whole = re.fullmatch(r"([0-9]{1,3})([.,]0+)?", row.cell(k))
        if not whole or not 1 <= int(whole[1]) <= MAX_K or any(row.cells[len(header.cells) :]):
            raise InputError(
                f"{place} {header.cells[k]!r}: {row.cell(k)[:40]!r} is not a whole number "
                f"from 1 to {MAX_K}, or the line has a cell too many."
            )
        ks[name] = int(whole[1])
    return ks


def _columns(opening: list[Row]) -> tuple[Row, int, int]:
    for row in opening:
        titles = {index: squashed(title) for index, title in enumerate(row.cells) if title}
        item = next((index for index, title in titles.items() if title == "item"), None)
        others = [index for index in titles if index != item]
        ks = [index for index in others if titles[index] == "k"] or others
        if item is not None and len(ks) == 1:
            return row, item, ks[0]
    raise InputError("The table needs a header with the columns item and k, and a row per item.")
