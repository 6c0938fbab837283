"""Dividing a design's items among respondents: by the levels of `between`, and by sample."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from types import SimpleNamespace
from typing import Any

from django.db.models.functions import Length

from generator.errors import counted, listed
from generator.factors import factors_of, level_of
from generator.families import Values
from generator.samples import sample_digest
from survey.design.problems import Problem
from survey.design.schema import Settings
from survey.models import Study
from survey.respondent.decks import Deck, Listed, decks

MOST_LEVELS = 12


@dataclass(frozen=True)
class Planned:
    """An item that is not stored yet."""

    name: str
    role: str
    recipe: Mapping[str, Any]
    values: Values
    bins: int
    chart: str
    look: Mapping[str, Any]


def divided(settings: Settings, items: Sequence[Planned], problems: list[Problem]) -> list[Listed]:
    """Returns each item with its level and sample, and adds to `problems` what cannot be dealt."""
    levels = [""] * len(items)
    if settings.between:
        try:
            levels = _levels(settings.between, items)
        except ValueError as cause:
            problems.append(Problem("", "between", str(cause)))
            return []
    first: dict[str, int] = {}
    found = []
    for position, (item, level) in enumerate(zip(items, levels, strict=True), 1):
        sample = None
        if settings.each_sample_once:
            sample = first.setdefault(sample_digest(item.values), position)
        found.append(Listed(position, item.role, level, sample))
    by_level = decks(found)
    problems += _unequal_checks(by_level)
    smallest = min(by_level, key=lambda level: len(by_level[level].main))
    problems += _too_few(settings, smallest, len(by_level[smallest].main))
    for deck in by_level.values() if settings.each_sample_once else []:
        problems += _seen_twice(deck, found, items)
    return found


def factors_in(study: Study) -> list[str]:
    """Returns those that `between` can name, without reading any values."""
    items = study.main_items.only("study", "recipe", "bins", "chart", "look")
    described = []
    for item in items.annotate(size=Length("data")):
        n = item.size // (16 if item.chart == "scatter" else 8)
        described.append(SimpleNamespace(**vars(item), values=range(n)))
    return [
        name for name, own in factors_of(described).items() if len({*own} - {None}) <= MOST_LEVELS
    ]


def _levels(factor: str, items: Sequence[Planned]) -> list[str]:
    """Returns each item's level, or "" for an item that everyone meets."""
    main = [each for each in items if each.role == "main"]
    if factor not in (factors := factors_of(main)):
        near = get_close_matches(factor.lower(), factors, 1)
        fix = "give it several values in a grid, or leave between empty"
        if factors:
            fix = f"choose from {listed(factors, len(factors))}, or {fix}"
        fix = f"did you mean {near[0]}?" if near else fix
        raise ValueError(f"{factor!r} does not vary among the main items; {fix}")
    kinds: dict[str, set[int]] = {}
    for each in main:
        if level := level_of(each, factor):
            kinds.setdefault(level, set()).add(each.values.ndim)
    if len(kinds) > MOST_LEVELS:
        raise ValueError(
            f"{factor} has {len(kinds)} levels, and the limit is {MOST_LEVELS}; use fewer"
        )
    if len(set(map(frozenset, kinds.values()))) > 1:
        raise ValueError(
            f"only some levels of {factor} hold scatter plots, or only some hold charts of one "
            "column, and the two are never compared; make a study of each kind"
        )
    return [level if (level := level_of(each, factor)) in kinds else "" for each in items]


def _unequal_checks(by_level: Mapping[str, Deck]) -> Iterator[Problem]:
    if len({len(deck.checks) for deck in by_level.values()}) > 1:
        each = listed([f"{len(deck.checks)} at {level}" for level, deck in by_level.items()])
        yield Problem(
            "",
            "between",
            f"the levels have different numbers of attention checks ({each}), so exclusion "
            "would be stricter at some; give each level as many of its own",
        )


def _too_few(settings: Settings, level: str, most: int) -> Iterator[Problem]:
    who = f"a respondent at {settings.between}={level}" if level else "a respondent"
    has = f"{who} can get {counted(most, 'main item')}"
    has += ", one of each sample" * settings.each_sample_once
    if (settings.items_per_respondent or 0) > most:
        yield Problem("", "items_per_respondent", f"{has}; lower it, or add items")
    elif settings.repeats > most:
        yield Problem("", "repeats", f"{has}; lower it")


def _seen_twice(deck: Deck, found: list[Listed], items: Sequence[Planned]) -> Iterator[Problem]:
    """Yields a practice item or check that has another's values. These are not dealt by lot."""
    first = {found[own[0] - 1].sample: own[0] for own in deck.main}
    for position in deck.practice + deck.checks:
        if (other := first.setdefault(found[position - 1].sample, position)) != position:
            item, twin = items[position - 1], items[other - 1]
            fix = f"{item.name!r} has the same values as {twin.name!r}; give it another seed"
            yield Problem("", "each_sample_once", f"the {item.role} item {fix}")
            return
