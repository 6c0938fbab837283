"""Which items a respondent is shown, on which pages. Items are named by their positions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from survey.models import Item, Study

Pages = list[list[int]]


class Showing(NamedTuple):
    number: int
    """It counts from 1, through all pages."""
    page: int
    position: int
    repeat: bool


@dataclass(frozen=True)
class Deck:
    practice: list[int]
    main: list[int]
    checks: list[int]


def deck_of(study: Study) -> Deck:
    found = defaultdict(list)
    for position, item in study.shown_items.items():
        found[item.role].append(position)
    return Deck(found[Item.Role.PRACTICE], found[Item.Role.MAIN], found[Item.Role.CHECK])


def deal(study: Study, deck: Deck, load: Mapping[int, int], random: Random) -> Pages:
    """Returns one respondent's pages. A subset takes the items with the least load, ties by lot."""
    main = deck.main
    if study.items_per_respondent:
        main = sorted(main, key=lambda position: load.get(position, 0) + random.random())
        main = main[: study.items_per_respondent]
    body = sorted(main + deck.checks)
    if study.order == "random":
        random.shuffle(body)
    # Each part starts a page, so that no item is ever beside its repeat.
    parts = [deck.practice, body, random.sample(main, study.repeats)]
    pages = [page for part in parts for page in in_pages(part, study.items_per_page)]
    return [*pages, []] if study.has_background else pages  # that page has no items


def page_count(study: Study) -> int:
    return len(deal(study, deck_of(study), {}, Random()))


def in_pages(items: list[int], size: int) -> Pages:
    return [items[start : start + size] for start in range(0, len(items), size)]


def showings(pages: Pages) -> Iterator[Showing]:
    seen: set[int] = set()
    places = ((page, position) for page, own in enumerate(pages, 1) for position in own)
    for number, (page, position) in enumerate(places, 1):
        yield Showing(number, page, position, position in seen)
        seen.add(position)
