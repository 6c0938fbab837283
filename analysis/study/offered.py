"""Which pages, tables and figures a study has, given the methods that it compares."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from analysis.methods.registry import PAPERS_METHODS

Part = TypeVar("Part")

OF_ANY_METHOD = {"ranking", "differences", "confusion", "choices", "metrics"}
OF_COUNTS = {"curves", "turning_points"}
OF_CERTAIN_METHODS = {"threshold": ["sc_plus"], "robustness": PAPERS_METHODS}


def why_not_offered(name: str, methods: Collection[str], are_counts: bool = True) -> str:
    """Returns the cause, or nothing if the study has the page, table or figure of this name."""
    if name in OF_COUNTS and not are_counts:
        return "its answers are not counts"
    if (needed := OF_CERTAIN_METHODS.get(name)) and not any(key in methods for key in needed):
        return f"it needs the method {' or '.join(needed)}"
    return "it needs a method" if name in OF_ANY_METHOD and not methods else ""


def offered(
    parts: Mapping[str, Part], methods: Collection[str], are_counts: bool = True
) -> dict[str, Part]:
    return {
        name: part for name, part in parts.items() if not why_not_offered(name, methods, are_counts)
    }
