"""The factors of a dataset: whatever varies between its items."""

from collections.abc import Sequence

from analysis.study.dataset import RatedItem
from generator.levels import level_text

Level = float | str
Factors = dict[str, list[Level | None]]
"""Each factor's level for every item, or None where the item's family has no such parameter.

A factor's levels are all numbers or all texts.
"""

# These choose the noise or describe the item, and change nothing about its distribution.
NO_FACTORS = {"seed", "skip", "source"}
# A recipe leaves these out where they do nothing.
UNSTATED = {"outliers": [], "round_to": 0}


def factors_of(items: Sequence[RatedItem]) -> Factors:
    """Returns n, the family and the bins if they vary, and then the parameters that do."""
    stated = [
        {**UNSTATED, **item.recipe, "n": len(item.values), "bins": item.bins} for item in items
    ]
    parameters = sorted({key for each in stated for key in each} - NO_FACTORS)
    factors: Factors = {}
    for name in dict.fromkeys(["n", "family", "bins", *parameters]):
        levels = [_level(each[name]) if name in each else None for each in stated]
        if any(isinstance(level, str) for level in levels):
            levels = [None if level is None else level_text(level) for level in levels]
        if len(set(levels) - {None}) > 1:
            factors[name] = levels
    return factors


def _level(value: object) -> Level:
    if isinstance(value, list) and len(value) == 1:  # such as one width for all groups
        return _level(value[0])
    return value if isinstance(value, int | float) else level_text(value)
