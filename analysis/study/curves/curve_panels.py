"""Which items a curve along a factor rests on, so that no other factor is mistaken for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from generator.factors import Factors, Level
from generator.levels import level_text

WHOLE = "all"
MOST_PANELS = 12


@dataclass(frozen=True)
class Panel:
    factor: str
    name: str
    """WHOLE, or a level of a second factor, such as n=100."""
    items: list[int]
    left_out: int
    """The number of items that have the factor, and would unbalance its levels."""
    is_confounded: bool
    """Whether other factors change together with this one."""


def numeric_factors(factors: Factors) -> list[str]:
    """Returns those that a curve can follow, the one with the most levels on a grid first."""
    numeric = [name for name, levels in factors.items() if str not in map(type, levels)]

    def merit(name: str) -> tuple[int, int]:
        items = _balanced(factors, name, _having(factors, name))
        return len({factors[name][at] for at in items}), len(items)

    return sorted(numeric, key=merit, reverse=True)


def panels_along(factors: Factors, factor: str) -> dict[str, list[Panel]]:
    """Returns the whole under "", and the panels under each factor that makes several."""
    having = _having(factors, factor)
    is_confounded = not _balanced(factors, factor, having)

    def panel(name: str, items: list[int]) -> Panel:
        kept = items if is_confounded else _balanced(factors, factor, items)
        return Panel(factor, name, kept, len(items) - len(kept), is_confounded)

    found = {"": [panel(WHOLE, having)]}
    for second in [] if is_confounded else [name for name in factors if name != factor]:
        members: dict[Level, list[int]] = defaultdict(list)
        for at in having:
            if (level := factors[second][at]) is not None:
                members[level].append(at)
        named = (panel(f"{second}={level_text(key)}", members[key]) for key in sorted(members))
        if 1 < len(panels := [each for each in named if each.items]) <= MOST_PANELS:
            found[second] = panels
    return found


def others_in(factors: Factors, panel: Panel) -> tuple[list[str], list[str]]:
    """Returns the other factors: those with one level here, as n=100, and those that vary."""
    held, varied = [], []
    for name, levels in factors.items():
        if name != panel.factor and (own := {levels[at] for at in panel.items}) != {None}:
            if len(own) > 1:
                varied.append(name)
            else:
                held.append(f"{name}={level_text(own.pop())}")
    return held, varied


def _having(factors: Factors, factor: str) -> list[int]:
    return [at for at, level in enumerate(factors[factor]) if level is not None]


def _balanced(factors: Factors, factor: str, items: Iterable[int]) -> list[int]:
    """Returns items among which every level of the factor meets the same mix of the others.

    A series is a set of items that differ in this factor alone. Series pool if they have the same
    levels in the same proportions, and the pool with the most levels, then items, is chosen.
    """
    series = defaultdict(list)
    pools: dict[frozenset[object], list[int]] = defaultdict(list)
    others = [levels for name, levels in factors.items() if name != factor]
    for at in items:
        series[tuple(levels[at] for levels in others)].append(at)
    for own in series.values():
        if len(counts := Counter(factors[factor][at] for at in own)) > 1:
            unit = math.gcd(*counts.values())
            pools[frozenset((level, count // unit) for level, count in counts.items())] += own
    best = max(pools, key=lambda levels: (len(levels), len(pools[levels])), default=None)
    return sorted(pools[best]) if best else []
