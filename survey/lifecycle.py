"""Opening, closing and copying a study, and what may still change."""

from django.db import transaction
from django.dispatch import Signal

from generator.errors import InputError
from survey import bulk
from survey.counting import who_counts
from survey.erasure import erase_deleted
from survey.models import Design, Item, Respondent, Study, random_revision

items_made = Signal()  # with the study, in the transaction that stores them


def is_full(study: Study) -> bool:
    usable = study.respondents.filter(**who_counts())
    return bool(study.quota and usable.count() >= study.quota)


def close_if_full(study: Study) -> None:
    """Closes a locked study at its quota, for good: a withdrawal does not reopen it."""
    if study.state == Study.State.OPEN and not study.simulated and is_full(study):
        study.state = Study.State.CLOSED
        study.save(update_fields=["state"])


def check_can_open(study: Study) -> None:
    if not study.item_count:
        raise InputError("A study needs an item, besides practice and checks, before it opens.")
    if study.is_overdue:
        raise InputError(f"Its last day, {study.last_day}, has passed. Move or clear it first.")


@transaction.atomic
def open_study(study: Study) -> None:
    study = study.locked()
    check_can_open(study)
    if is_full(study):
        raise InputError(f"Its quota of {study.quota:,} is reached. Raise or clear it first.")
    if study.is_capped:
        raise InputError(f"{study.starts:,} have started, which is its cap. Raise it first.")
    study.state = Study.State.OPEN
    study.save(update_fields=["state"])


def close_study(study: Study) -> None:
    Study.objects.filter(pk=study.pk).update(state=Study.State.CLOSED)


@transaction.atomic
def return_to_draft(study: Study) -> None:
    study = study.locked()
    if not study.is_untouched:
        raise InputError("Someone has started it, so it cannot be a draft again. Change a copy.")
    study.state = Study.State.DRAFT
    study.save(update_fields=["state"])


def remove_simulated(study: Study) -> None:
    with transaction.atomic():
        bulk.discard(study, study.locked().respondents.filter(source=Respondent.Source.SIMULATED))
        Study.objects.filter(pk=study.pk).update(simulated=False)
    bulk.sweep()


def why_frozen(study: Study) -> str:
    if study.simulated:
        return (
            "This study holds simulated answers, so its items, options and rules are frozen. "
            "To change them, remove the simulated respondents or make a copy."
        )
    if study.answers.exists():
        return (
            "This study has answers, so its items, options and rules are frozen; change those in "
            "a copy. Its wording can still be corrected."
        )
    return ""


def check_slug_is_free(slug: str) -> None:
    if Study.objects.filter(slug=slug).exists():
        raise InputError(f"A study {slug!r} exists already. Give the new one another slug.")


@transaction.atomic
def copy_study(study: Study, slug: str) -> Study:
    """Returns a new draft with the same design, pictures and members, and no respondents."""
    check_slug_is_free(slug)
    copy = study.locked()
    copy.pk, copy.slug, copy.state = None, slug, Study.State.DRAFT
    copy.simulated, copy.tally, copy.revision = False, None, random_revision()
    copy.starts = copy.burst_starts = copy.withdrawals = copy.deletions = 0
    copy.withdrawal_receipts, copy.deleted_respondents = [], 0
    copy.save()
    copy.members.set(study.members.filter(is_active=True))
    Design.objects.create(study=copy, toml=Design.objects.get(study=study).toml)
    for question in study.questions.all():
        question.pk, question.study = None, copy
        question.save()
    items = list(study.items.all())
    for item in items:
        item.pk = None
    store_items(copy, items)
    return copy


def store_items(study: Study, items: list[Item]) -> None:
    for item in items:
        item.study = study
    Item.objects.bulk_create(items, batch_size=50)
    items_made.send(Study, study=study)


def delete_study(study: Study, typed_name: str) -> bool:
    """Returns whether it was deleted. One with answers goes only if its slug was typed."""
    with transaction.atomic():
        study = study.locked()
        if typed_name != study.slug and study.answers.exists():
            return False
        # On PostgreSQL, these wait for an import's turn and for pages that are being saved.
        study.batches.all().delete()
        bulk.discard(study, study.respondents.all())
        close_study(study)
    bulk.sweep()  # in turns, so that other studies' respondents do not wait
    with transaction.atomic():
        study.batches.all().delete()
        # Deleting through the study would read every item's values first.
        study.items.only("pk").delete()
        study.delete()
        erase_deleted()
    return True
