"""One entry of a design stands for every combination of the lists in its grid."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from generator.families import Family
from generator.levels import level_text
from survey.design.schema import MAX_ITEMS
from survey.design.texts import MAX_NAME

Entry = dict[str, Any]


def replicates(entry: Entry) -> range:
    """Returns their numbers. A faulty count, which the schema reports, stands for one."""
    count = entry.get("replicates")
    return range(1, 1 + (count if isinstance(count, int) and 1 <= count <= MAX_ITEMS else 1))


def size(entry: Entry) -> int:
    return math.prod(map(len, entry.get("grid", {}).values())) * len(replicates(entry))


def with_own_seed(family: Family, bins: int, replicate: int) -> Family:
    """Returns the recipe with a seed that follows from all of it, the given seed included.

    So a cell keeps its values when the grid gains a level, or the entry more replicates.
    """
    cell = [type(family).__name__, family.model_dump(exclude_defaults=True), bins, replicate]
    digest = hashlib.sha256(json.dumps(cell, sort_keys=True).encode()).digest()
    return family.model_copy(update={"seed": int.from_bytes(digest[:4])})


def combinations(grid: Mapping[str, list[Any]]) -> Iterator[Entry]:
    """Lists the grid's combinations, with its last key varying fastest."""
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def names_of(entry: Entry) -> list[str]:
    """Returns the items' names, which say what varies, or are numbered if that is too long."""
    name, grid = str(entry.get("name")).strip(), entry.get("grid", {})
    grid = grid | {"replicate": list(replicates(entry))}
    varying = {key: values for key, values in grid.items() if len(values) > 1}
    spelt = [
        " ".join([name, *(f"{key}={level_text(value)}" for key, value in each.items())])
        for each in combinations(varying)
    ]
    if max(map(len, spelt)) <= MAX_NAME:
        return spelt
    return [f"{name[: MAX_NAME - 5]} {number}" for number in range(1, len(spelt) + 1)]
