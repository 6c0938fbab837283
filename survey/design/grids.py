"""One entry of a design stands for every combination of the lists in its grid."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from generator.charts import CHARTS
from generator.charts.chart import Chart
from generator.families import Family
from generator.levels import level_text
from survey.design.schema import MAX_ITEMS
from survey.design.texts import MAX_NAME

Entry = dict[str, Any]
UNUSED = -1


def replicates(entry: Entry) -> range:
    """Returns their numbers. A faulty count, which the schema reports, stands for one."""
    count = entry.get("replicates")
    return range(1, 1 + (count if isinstance(count, int) and 1 <= count <= MAX_ITEMS else 1))


def size(entry: Entry) -> int:
    return sum(math.prod(map(len, part)) for part in _parts(entry.get("grid", {}))) * len(
        replicates(entry)
    )


def with_own_seed(family: Family, chart: Chart, replicate: int) -> Family:
    """Returns the recipe with a seed that follows from all of it, the given seed included.

    So a cell keeps its values when the grid gains a level, or the entry more replicates.
    """
    bins = getattr(chart, "bins", chart.name)
    cell = [type(family).__name__, family.model_dump(exclude_defaults=True), bins, replicate]
    cell += [look] if (look := chart.look()) else []
    digest = hashlib.sha256(json.dumps(cell, sort_keys=True).encode()).digest()
    return family.model_copy(update={"seed": int.from_bytes(digest[:4])})


def combinations(grid: Mapping[str, list[Any]]) -> Iterator[Entry]:
    """Lists the grid's combinations, with its last key varying fastest."""
    for cell in sorted(cell for part in _parts(grid) for cell in product(*part)):
        yield {key: grid[key][at] for key, at in zip(grid, cell, strict=True) if at != UNUSED}


def _parts(grid: Mapping[str, list[Any]]) -> Iterator[list[Sequence[int]]]:
    """Yields for each of the grid's charts the indices that it takes of each list.

    A chart takes none of a setting that only others have, which would repeat its items.
    """
    whole: dict[str, Sequence[int]] = {key: range(len(values)) for key, values in grid.items()}
    charts = [settings_of(name) for name in grid.get("chart", [])]
    of_any = set().union(*charts)
    for at, own in enumerate(charts):
        unused = {key: [UNUSED] for key in (of_any - own) & grid.keys()}
        yield list((whole | unused | {"chart": [at]}).values())
    if not charts:
        yield list(whole.values())


def settings_of(chart: object) -> set[str]:
    """Returns the keys of the chart of this name. A faulty name, which is reported, has none."""
    return set(CHARTS[chart].model_fields) if isinstance(chart, str) and chart in CHARTS else set()


def names_of(entry: Entry) -> list[str]:
    """Returns the items' names, which say what varies, or are numbered if that is too long."""
    name, grid = str(entry.get("name")).strip(), entry.get("grid", {})
    grid = grid | {"replicate": list(replicates(entry))}
    varying = {key for key, values in grid.items() if len(values) > 1}
    spelt = [
        " ".join([name, *(f"{key}={level_text(each[key])}" for key in each if key in varying)])
        for each in combinations(grid)
    ]
    if max(map(len, spelt)) <= MAX_NAME:
        return spelt
    return [f"{name[: MAX_NAME - 5]} {number}" for number in range(1, len(spelt) + 1)]
