"""The factors of a study: whatever varies between its items. Designs and results share them."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, Protocol

from generator.levels import level_text

Level = float | str
Factors = dict[str, list[Level | None]]
"""Each factor's level for every item, or None where the item has no such parameter.

A factor's levels are all numbers or all texts.
"""

# These choose the noise or describe the item, and change nothing about its distribution.
NO_FACTORS = {"seed", "skip", "source"}
# A recipe and a look leave these out where they do nothing.
UNSTATED = {"outliers": [], "round_to": 0, "axes": "both", "x_range": [], "y_range": []}


class Described(Protocol):
    """What factors are read from."""

    @property
    def recipe(self) -> Mapping[str, Any]: ...
    @property
    def values(self) -> Sized: ...
    @property
    def bins(self) -> int: ...
    @property
    def chart(self) -> str: ...
    @property
    def look(self) -> Mapping[str, Any]: ...


def factors_of(items: Sequence[Described]) -> Factors:
    """Returns n, the family, the chart and the bins if they vary, then the parameters that do."""
    stated = list(map(_stated, items))
    parameters = sorted({key for each in stated for key in each} - NO_FACTORS)
    factors: Factors = {}
    for name in dict.fromkeys(["n", "family", "chart", "bins", *parameters]):
        values = [each.get(name) for each in stated]
        if (at := _only_varying_place(values)) is not None:
            name, values = f"{name}_{at + 1}", [value and value[at] for value in values]
        levels = [None if value is None else _level(value) for value in values]
        if any(isinstance(level, str) for level in levels):
            levels = [None if level is None else level_text(level) for level in levels]
        if len(set(levels) - {None}) > 1:
            factors[name] = levels
    return factors


def level_of(item: Described, factor: str) -> str:
    """Returns the item's level of a factor that was found among other items, or "" for none."""
    stated = _stated(item)
    value, (name, _, place) = stated.get(factor), factor.rpartition("_")
    if place.isdecimal() and isinstance(whole := stated.get(name), list):
        value = dict(enumerate(whole, 1)).get(int(place))
    return "" if value is None else level_text(_level(value))


def _stated(item: Described) -> dict[str, Any]:
    drawn = {"chart": item.chart, "bins": item.bins or None, **item.look}
    return {**UNSTATED, **item.recipe, "n": len(item.values), **drawn}


def _only_varying_place(values: Sequence[Any]) -> int | None:
    """Returns the place of the one number in which these lists differ, as d in centers = [0, d]."""
    given = [value for value in values if value is not None]
    if not all(isinstance(each, list) and len(each) == len(given[0]) > 1 for each in given):
        return None
    varying = [at for at, own in enumerate(zip(*given, strict=True)) if own[1:] != own[:-1]]
    if len(varying) == 1 and isinstance(given[0][varying[0]], int | float):
        return varying[0]
    return None


def _level(value: object) -> Level:
    if isinstance(value, list) and len(value) == 1:  # such as one width for all groups
        return _level(value[0])
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return level_text(value)
