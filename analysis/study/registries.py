"""The built-in methods for each kind of items. A key in both names a different method in each."""

from collections.abc import Collection, Mapping

from analysis.clusters.plane import PLANE_METHODS, PlaneMethod
from analysis.methods.registry import METHODS, Method, runnable
from analysis.study.item_kinds import COLUMN, SCATTER

Registry = Mapping[str, Method | PlaneMethod]

REGISTRIES: dict[str, Registry] = {COLUMN: METHODS, SCATTER: PLANE_METHODS}
# What the setting `methods` can name.
KEYS = {**METHODS, **PLANE_METHODS}.keys()


def runnable_on(kind: str, chosen: Collection[str] | None) -> tuple[list[str], list[str]]:
    """Returns this kind's keys, of these or of all, and a sentence on each that cannot be run."""
    if kind == SCATTER:
        return [key for key in PLANE_METHODS if chosen is None or key in chosen], []
    return runnable(chosen and [key for key in chosen if key in METHODS or key not in KEYS])


def label_on(kind: str, key: str) -> str:
    """Returns the method's name as pages show it. A study's own method has only its key."""
    return REGISTRIES[kind][key].label if key in REGISTRIES[kind] else key
