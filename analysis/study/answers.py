"""A study's stored answers as arrays, read in two queries however many there are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.db.models import BigIntegerField, F, IntegerField, QuerySet
from django.db.models.functions import Cast, Coalesce
from numpy.typing import NDArray

from analysis.agreement.ratings import NO_ANSWER, Ratings
from analysis.arrays import Bools, Ints
from survey.models import Answer, Study

VALUES = 16  # above the highest option


@dataclass(frozen=True)
class Answers:
    finished: Bools
    excluded: NDArray[np.str_]
    source: NDArray[np.str_]
    pages_saved: Ints
    """These four have an entry per respondent, and the rest one per answer."""
    who: Ints
    item: Ints
    """An index into the item ids that were asked for."""
    value: Ints
    repeat: Bools
    categories: int

    def ratings(self, people: Bools, items: Bools) -> Ratings:
        """First showings only. An item's id is its place among all of `items`, kept or not."""
        kept = people[self.who] & items[self.item] & ~self.repeat
        return Ratings.of(self.who[kept], self.item[kept], self.value[kept], self.categories)


def load_answers(study: Study, answers: QuerySet[Answer], item_ids: Sequence[int]) -> Answers:
    # Respondents first: whoever had finished by then has all answers in the second query.
    people = study.respondents.order_by("pk")
    rows = list(people.values_list("pk", "finished", "excluded", "source", "pages_saved"))
    kinds = (np.intp, bool, str, str, np.intp)
    ids, finished, excluded, source, saved = (
        np.array([row[at] for row in rows], kind) for at, kind in enumerate(kinds)
    )

    # One number per answer is read several times faster than four.
    lowest, span = min(item_ids), max(item_ids) - min(item_ids) + 1
    place = F("respondent") * span + F("item") - lowest
    value = Coalesce("value", NO_ANSWER) * 2 + Cast("repeat", IntegerField())
    packed = answers.filter(item__gte=lowest, item__lt=lowest + span).values_list(
        Cast(place * (2 * VALUES) + value, BigIntegerField())
    )
    with connection.cursor() as cursor:
        cursor.execute(*packed.query.sql_with_params())
        numbers = np.fromiter((row[0] for row in cursor.cursor), np.intp)
    places, rest = np.divmod(numbers, 2 * VALUES)
    who, item = np.divmod(places, span)
    index_of = np.full(span, -1)
    index_of[np.subtract(item_ids, lowest)] = np.arange(len(item_ids))
    known = np.isin(who, ids) & (index_of[item] >= 0)
    who, item, rest = np.searchsorted(ids, who[known]), index_of[item[known]], rest[known]
    return Answers(
        finished, excluded, source, saved, who, item, rest // 2, rest % 2 == 1, len(study.options)
    )
