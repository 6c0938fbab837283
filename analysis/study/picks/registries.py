"""The built-in methods for each kind of items. A key in both names a different method in each."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from analysis.methods.registry import METHODS, Method, runnable
from analysis.study.item_kinds import COLUMN, SCATTER

if TYPE_CHECKING:
    from analysis.clusters.plane_methods import PlaneMethod


def registry_of(kind: str) -> "Mapping[str, Method | PlaneMethod]":
    if kind == COLUMN:
        return METHODS
    # Imported here, to spare a study of one column the libraries of the table methods.
    from analysis.clusters.plane_methods import PLANE_METHODS

    return PLANE_METHODS


def runnable_on(kind: str, chosen: Collection[str] | None) -> tuple[list[str], list[str]]:
    """Returns this kind's keys, of these or of all, and a sentence on each that cannot be run."""
    if kind == SCATTER:
        return [key for key in registry_of(kind) if chosen is None or key in chosen], []
    return runnable(
        chosen and [key for key in chosen if key in METHODS or key not in registry_of(SCATTER)]
    )


def label_on(kind: str, key: str) -> str:
    """Returns the method's name as pages show it. A study's own method has only its key."""
    return method.label if (method := registry_of(kind).get(key)) else key
