"""Which sizes of study a plan tries."""

import math
from itertools import product

from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.planning.crowd_model import StudySize
from analysis.planning.request import MOST_ANSWERS, MOST_DESIGNS, MOST_ITEMS, PlanRequest
from generator.errors import InputError

FEWEST_ITEMS, GROWTH, ITEMS_EACH, STEPS = 10, (1, 2, 4, 8, 16), (20, 40), 5
RESPONDENTS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)


def sizes_to_try(request: PlanRequest, own: StudySize) -> list[StudySize]:
    """Return the grid, without sizes whose items get too few votes for a majority."""
    items = request.items or _item_counts(own.items)
    each = request.items_each or ITEMS_EACH
    if request.items and request.respondents and not request.items_each:
        each = [own.items_each if own.items_each < own.items else max(items)]
    enough = [count for count in RESPONDENTS if count * max(each) >= LEAST_VOTES * min(items)]
    respondents = request.respondents or enough[:STEPS]
    if max(map(len, [items, respondents, each])) > MOST_DESIGNS:
        raise InputError(f"A plan tries at most {MOST_DESIGNS} designs. Give fewer numbers.")
    grid = {StudySize(n, m, min(n, k)) for n, m, k in product(items, respondents, each)}
    sizes = [size for size in grid if size.votes >= LEAST_VOTES]
    if not sizes:
        best = max(grid, key=lambda size: size.votes)
        raise InputError(
            f"{best.respondents:,} respondents with {best.items_each:,} items each leave some of "
            f"{best.items:,} items with under {LEAST_VOTES} answers, which a majority needs. "
            "Try more respondents, more items each, or fewer items."
        )
    if len(sizes) > MOST_DESIGNS:
        raise InputError(
            f"These make {len(sizes):,} designs, and a plan tries at most {MOST_DESIGNS}. "
            "Give fewer numbers."
        )
    if (answers := sum(size.answers for size in sizes)) > MOST_ANSWERS:
        raise InputError(
            f"These designs have {answers:,} answers in all, and a plan simulates at most "
            f"{MOST_ANSWERS:,}. Try fewer designs, respondents or items each."
        )
    return sorted(sizes, key=lambda size: (size.items, size.items_each, size.respondents))


def _item_counts(own: int) -> list[int]:
    """Return multiples of the study's own, which replicates can make, or else the most allowed."""
    first = own * math.ceil(FEWEST_ITEMS / own)
    return sorted({min(first * factor, MOST_ITEMS) for factor in GROWTH})
