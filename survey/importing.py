"""Adding a file's respondents to a study without counting anyone twice."""

from collections import Counter, defaultdict
from typing import Literal

from django.db import transaction

from generator.errors import InputError, listed
from survey.bulk import Ratings, add_respondents, add_simulated
from survey.models import Answer, Import, Study
from survey.ratings_file import RatingsFile


@transaction.atomic
def import_ratings(
    study: Study, file: RatingsFile, if_repeated: Literal["replace", "add"] | None = None
) -> int:
    """All or nothing. Returns how many earlier respondents were replaced."""
    if study.locked().simulated:
        raise InputError(
            f"{study} holds simulated respondents, and takes no imports. "
            "Remove them on the dashboard, or import into another study."
        )
    if file.simulated:
        add_simulated(study, file.rows)
        return 0
    repeated = {} if if_repeated == "add" else _imports_within(study, Counter(file.rows))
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
    if if_repeated != "add" and (
        present := file.labels.intersection(study.respondents.values_list("label", flat=True))
    ):
        raise InputError(
            f"This file was exported from {study}, which still has these respondents: "
            f"{listed(sorted(present), 3)}. Remove their rows, or import into another study."
        )
    add_respondents(study, file.rows, study.imports.create())
    return sum(repeated.values())


def _imports_within(study: Study, rows: Counter[Ratings]) -> dict[Import, int]:
    """The earlier imports whose every row is among these, each with its size."""
    within = {}
    imports = [(earlier, _rows_of(earlier, study.item_count)) for earlier in study.imports.all()]
    for earlier, stored in sorted(imports, key=lambda pair: -pair[1].total()):
        if stored <= rows:
            within[earlier] = stored.total()
            rows = rows - stored  # one row stands for one earlier person at most
    return within


def _rows_of(earlier: Import, items: int) -> Counter[Ratings]:
    stored: dict[int, list[int | None]] = defaultdict(lambda: [None] * items)
    answers = Answer.objects.filter(respondent__imported_in=earlier)
    for who, position, value in answers.values_list("respondent", "item__position", "value"):
        stored[who][position - 1] = value
    return Counter(map(tuple, stored.values()))
