"""The names that a researcher's own method cannot have, since results would confuse them."""

from analysis.methods.names import ITEMS_COLUMNS, comparable, why_results_reserve
from analysis.study.item_kinds import COLUMN
from analysis.study.picks.registries import registry_of
from generator.errors import InputError


def is_items_column(title: str, kind: str = COLUMN) -> bool:
    return bool(ITEMS_COLUMNS.fullmatch(key := comparable(title))) or key in _built_in(kind)


def why_reserved(name: str, kind: str = COLUMN) -> str:
    """Returns the cause, or nothing for a name that is free."""
    is_built_in = comparable(name) in _built_in(kind)
    return "a built-in method has it" if is_built_in else why_results_reserve(name)


def checked_name(name: str, kind: str = COLUMN) -> str:
    """Returns the name with plain spacing, or raises an InputError if a method cannot have it."""
    name = " ".join(name.split())
    if not comparable(name) or len(name) > 40 or not name.isprintable():
        raise InputError("Give the method a name of up to 40 characters.")
    if cause := why_reserved(name, kind):
        raise InputError(f"The name {name!r} is taken: {cause}. Give the method another.")
    return name


def distinct_keys(names: list[str], kind: str = COLUMN) -> list[str]:
    """Returns stored names, with "(own)" after those that a later release has reserved."""
    keys: list[str] = []
    for key in names:
        if why_reserved(key, kind):
            while key in names or key in keys:
                key += " (own)"
        keys.append(key)
    return keys


def _built_in(kind: str) -> set[str]:
    methods = [*registry_of(COLUMN).items(), *registry_of(kind).items()]
    return {comparable(each) for key, method in methods for each in (key, method.label)}
