"""What each level of a study has to deal. Items are named by their positions."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from survey.models import Item, Study


class Listed(NamedTuple):
    """As much of an item as dealing needs."""

    position: int
    role: str
    level: str
    sample: int | None


@dataclass(frozen=True)
class Deck:
    practice: list[int]
    main: list[list[int]]
    """A respondent gets one item of each list. Those in one list show the same sample."""
    checks: list[int]

    def shown(self, subset: int | None, repeats: int) -> int:
        return len(self.practice) + (subset or len(self.main)) + len(self.checks) + repeats


def decks_of(study: Study) -> dict[str, Deck]:
    items = study.shown_items.values()
    return decks([Listed(each.position, each.role, each.level, each.sample) for each in items])


def decks(items: Collection[Listed]) -> dict[str, Deck]:
    """Returns them by level, in the design's order. A study without levels has one, under ""."""
    levels = dict.fromkeys(
        each.level for each in items if each.level and each.role == Item.Role.MAIN
    )
    return {level: _deck(items, level) for level in levels or [""]}


def _deck(items: Collection[Listed], level: str) -> Deck:
    def met(role: str) -> list[Listed]:
        # A level without practice or checks of its own borrows the others'.
        every = [each for each in items if each.role == role]
        has_own = any(each.level == level for each in every)
        return [each for each in every if each.level in {level, ""} or not has_own]

    samples: dict[int, list[int]] = {}
    for each in met(Item.Role.MAIN):
        samples.setdefault(each.sample or each.position, []).append(each.position)
    practice, checks = met(Item.Role.PRACTICE), met(Item.Role.CHECK)
    return Deck(
        [each.position for each in practice],
        list(samples.values()),
        [each.position for each in checks],
    )
