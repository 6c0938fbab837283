"""One entry of a design stands for every combination of the lists in its grid."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from survey.design.schema import MAX_NAME

Entry = dict[str, Any]


def size(grid: Mapping[str, list[Any]]) -> int:
    return math.prod(map(len, grid.values()))


def combinations(grid: Mapping[str, list[Any]]) -> Iterator[Entry]:
    """Lists the grid's combinations, with its last key varying fastest."""
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def names_of(entry: Entry) -> list[str]:
    """Returns the items' names, which say what varies, or are numbered if that is too long."""
    name, grid = str(entry.get("name")).strip(), entry.get("grid", {})
    varying = {key: values for key, values in grid.items() if len(values) > 1}
    spelt = [
        " ".join([name, *(f"{key}={_short(value)}" for key, value in each.items())])
        for each in combinations(varying)
    ]
    if max(map(len, spelt)) <= MAX_NAME:
        return spelt
    return [f"{name[: MAX_NAME - 5]} {number}" for number in range(1, len(spelt) + 1)]


def _short(value: object) -> str:
    return (
        "/".join(map(_short, value)) or "none"
        if isinstance(value, list)
        else str(value).removesuffix(".0")
    )
