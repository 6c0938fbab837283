"""Storing many finished respondents at once, imported or simulated."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from generator.errors import InputError
from survey.models import SIMULATED_PREFIX, Import, Respondent, Study, random_label

MAX_RESPONDENTS = 100_000
MAX_ANSWERS = 2_000_000

Ratings = tuple[int | None, ...]


def check_size(respondents: int, items: int) -> None:
    if respondents > MAX_RESPONDENTS or respondents * items > MAX_ANSWERS:
        raise InputError(
            f"Too many respondents at once: the limit is {MAX_RESPONDENTS:,}, and "
            f"{MAX_ANSWERS:,} for respondents × items."
        )


@transaction.atomic
def add_simulated(study: Study, rows: Sequence[Ratings]) -> None:
    if study.locked().respondents.exclude(source=Respondent.Source.SIMULATED).exists():
        raise InputError(
            f"{study} has real respondents, and simulated ones are never mixed with them. "
            "Make a copy with create_study --slug, and use that."
        )
    study.simulated = True
    study.save(update_fields=["simulated"])
    add_respondents(study, rows, imported_in=None)


def add_respondents(study: Study, rows: Sequence[Ratings], imported_in: Import | None) -> None:
    """Without an import they are simulated. Call this inside a transaction."""
    source = Respondent.Source.IMPORTED if imported_in else Respondent.Source.SIMULATED
    prefix = "" if imported_in else SIMULATED_PREFIX
    respondents = Respondent.objects.bulk_create(
        Respondent(
            study=study,
            label=prefix + random_label(),
            source=source,
            imported_in=imported_in,
            finished=True,
        )
        for _ in rows
    )
    items = list(study.items.values_list("pk", flat=True))
    today = timezone.localdate().isoformat()
    # Building a model per answer takes several times as long, and respondents wait for the lock.
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO survey_answer (respondent_id, item_id, value, date) "
            "VALUES (%s, %s, %s, %s)",
            [
                (respondent.pk, item, value, today)
                for respondent, row in zip(respondents, rows, strict=True)
                for item, value in zip(items, row, strict=True)
                if value is not None
            ],
        )
