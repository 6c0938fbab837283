"""Adding a file's respondents to a study, and deleting them again."""

from typing import Any

from django.db import transaction
from django.db.models import F

from generator.errors import InputError
from generator.progress import Finish, Progress, unwatched
from survey import bulk, lifecycle
from survey.imports.answer_file import Cohort
from survey.imports.earlier import Earlier, compare
from survey.imports.plan import Choice, Plan, plan_import
from survey.imports.questionnaire import Questionnaire
from survey.models import Import, Study


def import_answers(
    asked: Questionnaire,
    file: Cohort,
    earlier: list[Earlier],
    choice: Choice,
    progress: Progress = unwatched,
    finish: Finish = unwatched,
) -> Plan:
    """Stores all of the file's respondents, or none."""
    plan_import(asked.study, file, earlier, choice)  # refuses before the long part
    with bulk.new_batch(asked.study) as batch:
        check_unchanged(Questionnaire(batch.study), basis(asked), choice)
        bulk.fill(batch, file.people, file.simulated, progress)
        compared = asked.imports
        while True:
            with transaction.atomic():
                now = Questionnaire(study := asked.study.locked())
                check_unchanged(now, basis(asked), choice)
                if now.imports == compared:
                    plan = plan_import(study, file, earlier, choice)
                    for each in plan.replaced:
                        _discard(study, each.record)
                    record = None if file.simulated else study.imports.create(wave=plan.wave)
                    bulk.publish(batch, study, record)
                    lifecycle.close_if_full(study)
                    finish(plan.outcome())
                    return plan
            # Another import came first. No respondent waits for this comparison.
            compared, earlier = now.imports, compare(study, file)


def basis(asked: Questionnaire) -> list[Any]:
    """Returns what a file was read against, as plain data."""
    questions = [[each.name, each.options] for each in asked.others]
    return [asked.positions, [asked.labels, questions], asked.imports]


def check_unchanged(now: Questionnaire, read_against: list[Any], choice: Choice) -> None:
    # What the user said of earlier imports was about them as they were.
    parts = 3 if choice.keep_all or choice.keep or choice.replace else 2
    if basis(now)[:parts] != read_against[:parts]:
        raise InputError(bulk.CHANGED)


def delete_import(earlier: Import) -> None:
    with transaction.atomic():
        _discard(earlier.study.locked(), earlier)
    bulk.sweep()


def _discard(study: Study, earlier: Import) -> None:
    # Counted, since a preregistration must not take a study that has had answers for a new one.
    deleted = F("deleted_respondents") + earlier.respondents.count()
    Study.objects.filter(pk=study.pk).update(deleted_respondents=deleted)
    bulk.discard(study, earlier.respondents.all())
    earlier.delete()
