"""A respondent's way through a study: starting it, and saving each page."""

import hashlib
from collections.abc import Mapping

from django.db import transaction

from survey.models import Answer, Item, Respondent, Study


def _digest(cookie: str) -> str:
    return hashlib.sha256(cookie.encode()).hexdigest()


def find_respondent(study: Study, cookie: str | None) -> Respondent | None:
    return study.respondents.filter(cookie_digest=_digest(cookie)).first() if cookie else None


@transaction.atomic
def start(study: Study, cookie: str) -> Respondent | None:
    """The respondent with this cookie, new or not. None if the study takes no one new."""
    if not study.locked().takes_respondents:
        return None
    return study.respondents.get_or_create(cookie_digest=_digest(cookie))[0]


def items_on_page(study: Study, page: int) -> list[Item]:
    last = page * study.items_per_page
    items = study.items.filter(position__range=(last - study.items_per_page + 1, last))
    return list(items.only("study", "position", "picture_digest"))


@transaction.atomic
def save_page(
    study: Study, respondent: Respondent, page: int, answers: Mapping[Item, int | None]
) -> None:
    """Store a page whole. Sending it again replaces it, until the respondent has finished."""
    respondent.refresh_from_db(from_queryset=Respondent.objects.select_for_update())
    if respondent.finished:
        return
    Answer.objects.bulk_create(
        [Answer(respondent=respondent, item=item, value=value) for item, value in answers.items()],
        update_conflicts=True,
        unique_fields=["respondent", "item"],
        update_fields=["value", "date"],
    )
    if page > respondent.pages_saved:
        respondent.pages_saved = page
        respondent.finished = page == study.page_count
        respondent.save(update_fields=["pages_saved", "finished"])
