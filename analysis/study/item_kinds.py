"""The two kinds of items, whose results are never pooled. It needs no scientific package."""

from collections.abc import Sequence

from generator.errors import InputError

COLUMN, SCATTER = "column", "scatter"
KINDS = {COLUMN: "one-column charts", SCATTER: "scatter plots"}


def kind_of_chart(chart: str) -> str:
    return SCATTER if chart == SCATTER else COLUMN


def chosen_kind(present: Sequence[str], asked: str) -> str:
    """Returns the kind that is asked for if it is present, or else the first that is."""
    return asked if asked in present else next(iter(present), COLUMN)


def check_has_kind(name: str, present: Sequence[str], asked: str) -> None:
    if asked and asked not in KINDS:
        raise InputError(f"There is no kind of items {asked!r}. Choose from: {', '.join(KINDS)}.")
    if asked and asked not in present:
        raise InputError(f"{name} has no {KINDS[asked]} among its main items.")


def folder_of(kind: str) -> str:
    """Returns where a package keeps the results of the kind that `Options` name."""
    return f"{SCATTER}/" if kind == SCATTER else ""
