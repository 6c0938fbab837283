"""Researchers' own methods, which join a study as a table of picks."""

from django.db import transaction

from analysis.methods.names import comparable
from analysis.methods.supplied import MAX_K
from analysis.models import OwnMethod
from analysis.study.item_kinds import SCATTER
from analysis.study.picks.method_names import checked_name, is_items_column
from analysis.study.stored.items import rated_items
from analysis.study.stored.study_kinds import kind_of
from generator.errors import InputError, listed
from generator.factors import Factors, factors_of
from generator.files.body import Body
from generator.files.cells import is_missing, name_key, squashed
from generator.files.header import find_header
from generator.files.summaries import find_summaries
from generator.files.tables import Row, Table
from survey.models import Study

MAX_METHODS = 20
MAX_ROWS = 100_000


def add_method(study: Study, name: str, table: Table, tuned: bool = False) -> str:
    """Takes the place of one with the same name. Returns the name as it is stored."""
    kind = kind_of(study, SCATTER)  # which reserves the most names
    name, items = checked_name(name, kind), list(rated_items(study.main_items).values())
    if not study.answers_are_counts:
        raise InputError(f"The answers of {study} are not counts, so it compares no methods.")
    shown = set(map(name_key, study.items.values_list("name", flat=True)))
    ks = _read_picks(table, shown, factors_of(items), kind)
    # In a study of both kinds of items, a method may be for one.
    picked = {item.is_scatter for item in items if name_key(item.name) in ks}
    items = [item for item in items if item.is_scatter in picked] or items
    if missing := [item.name for item in items if name_key(item.name) not in ks]:
        raise InputError(f"Every item needs a pick. These have none: {listed(missing)}.")
    picks = {item.pick_key: ks[name_key(item.name)] for item in items}
    with transaction.atomic():
        _check_has_room(study.locked(), name)
        stored = {"picks": picks, "tuned": tuned}
        OwnMethod.objects.update_or_create(study=study, name=name, defaults=stored)
    return name


def _check_has_room(study: Study, name: str) -> None:
    names = list(OwnMethod.objects.filter(study=study).values_list("name", flat=True))
    if name in names:
        return
    if twin := next((each for each in names if comparable(each) == comparable(name)), None):
        raise InputError(
            f"The name {name!r} differs from your method {twin!r} only in case or spacing. "
            f"Write {twin!r} to replace that one, or give this one another name."
        )
    if len(names) >= MAX_METHODS:
        raise InputError(f"A study can have {MAX_METHODS} methods of your own. Remove one.")


def remove_method(study: Study, name: str) -> None:
    own = OwnMethod.objects.filter(study=study)
    if not own.filter(name=name).delete()[0]:
        names = listed(own) or "none"
        raise InputError(f"{study} has no method {name!r} of your own. It has: {names}.")


def _read_picks(table: Table, items: set[str], factors: Factors, kind: str) -> dict[str, int]:
    header = find_header(table.opening, recognise=lambda row: bool(_columns(row)))
    if not (columns := _columns(header.row)):
        raise InputError(
            "The table needs a header with the columns item and k, and a row per item."
        )
    item, k = columns
    if is_items_column(title := header.row.cells[k], kind) or title in factors:
        raise InputError(
            f"The column {title!r} is one of the exported items table, and not your method’s "
            "picks. Put those in a column with the title k."
        )
    (body := Body(table, header)).load(columns, MAX_ROWS)
    names = list(map(name_key, body.cells(item)))
    # An item may be called "total", or have the sum of the others' picks.
    rows = range(len(names)) if items.issuperset(names) else find_summaries(body, [k])
    ks: dict[str, int] = {}
    for row in rows:
        name, pick = names[row], body.numbers(k)[row]
        if name not in items and is_missing(body.cells(k)[row]):
            continue  # a remark, or a row of dashes
        if name not in items or name in ks:
            problem = "has a pick already" if name in ks else "is not an item of the study"
            raise InputError(f"{body.place(row, item)}: {body.cells(item)[row][:60]!r} {problem}.")
        if pick not in range(1, MAX_K + 1):
            raise InputError(
                f"{body.place(row, k)}: {body.cells(k)[row][:40]!r} is not a whole number "
                f"from 1 to {MAX_K}."
            )
        ks[name] = int(pick)
    return ks


def _columns(row: Row) -> tuple[int, int] | None:
    """Returns the columns of the item and of k, if the row has their titles."""
    titles = {index: squashed(title) for index, title in enumerate(row.cells) if title}
    item = next((index for index, title in titles.items() if title == "item"), None)
    others = [index for index in titles if index != item]
    ks = [index for index in others if titles[index] == "k"] or others
    return (item, ks[0]) if item is not None and len(ks) == 1 else None
