"""Which level and items a respondent gets, on which pages. Items are named by their positions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from survey.models import Study
from survey.respondent.balance import Load
from survey.respondent.decks import Deck, decks_of

Pages = list[list[int]]


class Showing(NamedTuple):
    number: int
    """It counts from 1, through all pages."""
    page: int
    position: int
    repeat: bool


def next_level(levels: Iterable[str], load: Load, random: Random) -> str:
    """Returns the level with the least load. A tie goes to the fewest finished, and then by lot."""
    if len(levels := list(levels)) == 1:
        return levels[0]
    return min(levels, key=lambda each: (load.of(each), load.finished[each], random.random()))


def deal(study: Study, deck: Deck, load: Load, random: Random) -> Pages:
    """Returns one respondent's pages. A subset takes the items with the least load, ties by lot."""
    main = _one_of_each(deck.main, load, random)
    if study.items_per_respondent:
        main.sort(key=lambda position: load.of(position) + random.random())
        main = main[: study.items_per_respondent]
    body = sorted(main + deck.checks)
    if study.order == "random":
        random.shuffle(body)
    # Each part starts a page, so that no item is ever beside its repeat.
    parts = [deck.practice, body, random.sample(main, study.repeats)]
    pages = [page for part in parts for page in in_pages(part, study.items_per_page)]
    return [*pages, []] if study.has_background else pages  # that page has no items


def _one_of_each(samples: list[list[int]], load: Load, random: Random) -> list[int]:
    """Returns each sample's item with the least load.

    Ties go to the place in the list that this person has had least, so that a grid's charts, say,
    come about equally often. Which sample gets which is left to chance.
    """
    chosen = [items[0] for items in samples]
    several = [at for at, items in enumerate(samples) if len(items) > 1]
    had = Counter[int]()
    for at in random.sample(several, len(several)):
        *_, place, chosen[at] = min(
            (load.of(position), had[place], random.random(), place, position)
            for place, position in enumerate(samples[at])
        )
        had[place] += 1
    return chosen


def page_count(study: Study) -> int:
    """Returns that of the longest level."""
    return max(len(deal(study, deck, Load(), Random())) for deck in decks_of(study).values())


def in_pages(items: list[int], size: int) -> Pages:
    return [items[start : start + size] for start in range(0, len(items), size)]


def showings(pages: Pages) -> Iterator[Showing]:
    seen: set[int] = set()
    places = ((page, position) for page, own in enumerate(pages, 1) for position in own)
    for number, (page, position) in enumerate(places, 1):
        yield Showing(number, page, position, position in seen)
        seen.add(position)
