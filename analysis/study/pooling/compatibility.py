"""Which studies can be analysed together."""

from collections.abc import Mapping

from analysis.study.dataset import Dataset
from analysis.study.item_kinds import KINDS
from generator.errors import InputError, listed
from generator.files.cells import name_key

MAX_STUDIES = 20


def check_count(count: int) -> None:
    if count > MAX_STUDIES:
        raise InputError(f"Up to {MAX_STUDIES} studies can be analysed together, and not {count}.")


def check_compatible(parts: Mapping[str, Dataset]) -> None:
    """Raises an InputError that names two studies whose answers do not mean the same."""
    (name, first), *others = parts.items()
    for other_name, other in others:
        if cause := _difference(name, first, other_name, other):
            raise InputError(f"{name} and {other_name} cannot be analysed together: {cause}.")


def _difference(a: str, first: Dataset, b: str, second: Dataset) -> str:
    if first.kind != second.kind:
        return f"the items of {a} are {KINDS[first.kind]}, and those of {b} {KINDS[second.kind]}"
    if first.simulated != second.simulated:
        return f"only the respondents of {a if first.simulated else b} are simulated"
    if first.answers_are_counts != second.answers_are_counts:
        return f"only the answers of {a if first.answers_are_counts else b} are counts"
    if first.answers_are_counts:  # whose labels may be in any language
        mine, theirs = len(first.options), len(second.options)
        highest = f"the last answer means {mine} or more in {a}, and {theirs} or more in {b}"
        return highest if mine != theirs else ""
    if list(map(name_key, first.options)) != list(map(name_key, second.options)):
        return (
            f"the options are {listed(first.options)} in {a}, and {listed(second.options)} in {b}"
        )
    return ""
