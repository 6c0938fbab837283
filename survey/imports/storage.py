"""Adding a file's respondents to a study, and deleting them again."""

from django.db import transaction

from generator.errors import InputError
from survey import cache, lifecycle
from survey.bulk import add_respondents, add_simulated
from survey.erasure import erase_deleted
from survey.imports.answer_file import AnswerFile
from survey.imports.earlier import Earlier, compare
from survey.imports.plan import Choice, Plan, plan_import
from survey.imports.questionnaire import Questionnaire
from survey.models import Import
from survey.respondent import balance


@transaction.atomic
def import_answers(
    asked: Questionnaire, file: AnswerFile, earlier: list[Earlier], choice: Choice
) -> Plan:
    """Stores all or nothing. `earlier` is found beforehand, so that no respondent waits for it."""
    study = asked.study.locked()
    now = Questionnaire(study)
    other_imports = now.imports != asked.imports
    # What the user said was about the imports as they were.
    is_stale = other_imports and (choice.keep_all or choice.keep or choice.replace)
    if is_stale or (now.positions, now.labels) != (asked.positions, asked.labels):
        raise InputError(
            "The study was changed while the file was read. Look at its imports, and try again."
        )
    plan = plan_import(study, file, compare(study, file) if other_imports else earlier, choice)
    for each in plan.replaced:
        delete_import(each.record)
    if file.simulated:
        add_simulated(study, file.people)
    else:
        add_respondents(study, file.people, study.imports.create(wave=plan.wave))
        lifecycle.close_if_full(study)
    return plan


@transaction.atomic
def delete_import(earlier: Import) -> None:
    balance.forget(earlier.study.locked())
    cache.forget(earlier.study)
    earlier.delete()
    erase_deleted()
