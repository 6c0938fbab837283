"""Adding a file's respondents to a study without counting anyone twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from django.db import transaction

from generator.errors import InputError, listed
from survey.bulk import Ratings, add_respondents
from survey.models import Answer, Import, Study


@transaction.atomic
def import_ratings(
    study: Study, rows: Sequence[Ratings], if_repeated: Literal["replace", "add"] | None = None
) -> int:
    """All or nothing. Returns how many earlier respondents were replaced."""
    if study.locked().simulated:
        raise InputError(
            f"{study} holds simulated respondents, and real ones are never mixed with them. "
            "Remove them on the dashboard, or import into another study."
        )
    repeated = {} if if_repeated == "add" else _imports_within(study, Counter(rows))
    if repeated and if_repeated is None:
        imports = listed(f"{earlier} ({size:,} rows)" for earlier, size in repeated.items())
        raise InputError(
            f"This file holds every row of {imports}, so people may be counted twice. Choose "
            "--replace to put it in the place of those rows, or --add if these are other people."
        )
    if if_repeated == "replace" and not repeated and study.imports.exists():
        raise InputError(
            "There is nothing to replace: no earlier import has all of its rows in this file. "
            "If these are other people, leave out --replace."
        )
    for earlier in repeated:
        earlier.delete()
    add_respondents(study, rows, study.imports.create())
    return sum(repeated.values())


def _imports_within(study: Study, rows: Counter[Ratings]) -> dict[Import, int]:
    """The earlier imports whose every row is among these, each with its size."""
    within = {}
    for earlier in study.imports.all():
        stored: dict[int, list[int | None]] = defaultdict(lambda: [None] * study.item_count)
        answers = Answer.objects.filter(respondent__imported_in=earlier)
        for who, position, value in answers.values_list("respondent", "item__position", "value"):
            stored[who][position - 1] = value
        if Counter(map(tuple, stored.values())) <= rows:
            within[earlier] = len(stored)
    return within
