"""Storing many respondents at once, imported or simulated."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from generator.errors import InputError
from survey.database import insert_rows
from survey.models import SIMULATED_PREFIX, Import, Respondent, Study, random_label
from survey.respondent import balance
from survey.respondent.dealing import Pages

MAX_RESPONDENTS = 100_000
MAX_ANSWERS = 2_000_000


@dataclass(slots=True)
class Person:
    answers: dict[int, int]
    """By the item's position, as are `repeats`."""
    finished: bool = True
    excluded: str = ""
    repeats: dict[int, int] = field(default_factory=dict)
    pages: Pages = field(default_factory=list)
    pages_saved: int = 0


def check_size(respondents: int, answers: int) -> None:
    if respondents > MAX_RESPONDENTS or answers > MAX_ANSWERS:
        raise InputError(
            f"Too many respondents at once: the limit is {MAX_RESPONDENTS:,}, with "
            f"{MAX_ANSWERS:,} answers in all."
        )


def check_has_no_real(study: Study) -> None:
    if study.respondents.exclude(source=Respondent.Source.SIMULATED).exists():
        raise InputError(
            f"{study} has real respondents, and simulated ones are never mixed with them. "
            "Make a copy of the study, and use that."
        )


@transaction.atomic
def add_simulated(study: Study, people: Sequence[Person]) -> None:
    check_has_no_real(study.locked())
    study.simulated = True
    study.save(update_fields=["simulated"])
    add_respondents(study, people, imported_in=None)


def add_respondents(study: Study, people: Sequence[Person], imported_in: Import | None) -> None:
    """Without an import they are simulated. Call this inside a transaction."""
    source = Respondent.Source.IMPORTED if imported_in else Respondent.Source.SIMULATED
    prefix = "" if imported_in else SIMULATED_PREFIX
    respondents = Respondent.objects.bulk_create(
        Respondent(
            study=study,
            label=prefix + random_label(),
            source=source,
            imported_in=imported_in,
            pages=person.pages,
            pages_saved=person.pages_saved,
            finished=person.finished,
            excluded=person.excluded,
        )
        for person in people
    )
    items = dict(study.items.values_list("position", "pk"))
    today = timezone.localdate().isoformat()
    rows = (
        (key, items[position], value, today, repeat)
        for key, person in zip([each.pk for each in respondents], people, strict=True)
        for repeat, answers in ((False, person.answers), (True, person.repeats))
        for position, value in answers.items()
    )
    insert_rows("survey_answer", ["respondent_id", "item_id", "value", "date", "repeat"], rows)
    balance.forget(study)
