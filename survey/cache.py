"""What is made from a study's answers, kept until one of them changes."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError, transaction
from django.db.models import Count, F, Max, Sum

from survey.models import Cached, Study


def stamp_of(study: Study) -> str:
    """Returns a text that changes with any of the study's answers, and with its design."""
    people = study.respondents.aggregate(Count("pk"), Max("pk"), Sum("saves"))
    return hashlib.sha256(repr([people, study.revision, study.deletions]).encode()).hexdigest()


def cached(study: Study, key: str, make: Callable[[], bytes], stamp: str) -> bytes:
    """Returns what is kept under the key, or else makes and keeps it."""
    if (content := find(study, key, stamp)) is None:
        content = make()
        with suppress(DatabaseError):  # a full disk must not hide what was made
            keep(study, key, stamp, content)
    return content


def find(study: Study, key: str, stamp: str) -> bytes | None:
    rows = Cached.objects.filter(study=study, key=key, stamp=stamp)
    return next(map(bytes, rows.values_list("content", flat=True)), None)


@transaction.atomic
def keep(study: Study, key: str, stamp: str, content: bytes) -> bool:
    """Returns False, and keeps nothing, if answers were deleted since `study` was read."""
    rows = Study.objects.select_for_update(no_key=True)
    if not rows.filter(pk=study.pk, deletions=study.deletions).exists():
        return False
    Cached.objects.update_or_create(
        study=study, key=key, defaults={"stamp": stamp, "content": content}
    )
    return True


def forget(study: Study) -> None:
    """Drops all that is kept. Call it in every transaction that deletes some of the answers."""
    Study.objects.filter(pk=study.pk).update(deletions=F("deletions") + 1)
    Cached.objects.filter(study=study).delete()
