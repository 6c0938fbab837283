"""Finding a request's study and respondent in one query.

What follows from a study's design is kept in Django's cache for as long as its revision stays the
same. The cache gives each request a copy of its own.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import QuerySet
from django.http import Http404

from survey.models import Respondent, Study

# These can change while the revision stays the same, so every request reads them.
CURRENT = "id", "slug", "revision", "state", "simulated", "starts", "last_day", "quota"
OWN = (
    "id",
    "label",
    "level",
    "pages",
    "pages_saved",
    "seconds",
    "finished",
    "excluded",
    "withdrawal_digest",
)

STUDIES: QuerySet[Study, Any] = Study.objects.values(*CURRENT)
RESPONDENTS = Respondent.objects.values(*OWN, *(f"study__{name}" for name in CURRENT))

Made = TypeVar("Made")


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find(slug: str, cookie: str) -> tuple[Study, Respondent | None]:
    """Returns the study and the respondent who has this cookie. Save neither of them whole."""
    for row in RESPONDENTS.filter(cookie_digest=digest(cookie)) if cookie else ():
        if row["study__slug"] == slug:
            study = _study({name: row[f"study__{name}"] for name in CURRENT})
            return study, Respondent(study_id=study.pk, **{name: row[name] for name in OWN})
    for current in STUDIES.filter(slug=slug):
        return _study(current), None
    raise Http404


def by_revision(study: Study, make: Callable[[Study], Made]) -> Made:
    """Returns `make(study)`, which must depend on the design alone."""
    key = f"{make.__name__}:{study.pk}:{study.revision}"
    return cast(Made, cache.get_or_set(key, lambda: make(study), None))


def last_seen(slug: str) -> Study | None:
    """Returns the study as this process last read it. It needs no database."""
    return cast(Study | None, cache.get(f"study:{slug[:100]}"))


def see_open_studies() -> None:
    """Reads them now, so that error pages have their words if the database fails later."""
    for current in STUDIES.filter(state=Study.State.OPEN):
        with suppress(Http404):  # deleted just now
            _study(current)


def _study(current: Mapping[str, Any]) -> Study:
    study = last_seen(current["slug"])
    if not study or (study.pk, study.revision) != (current["id"], current["revision"]):
        study = Study.objects.defer("tally", "withdrawal_receipts").filter(pk=current["id"]).first()
        if not study:
            raise Http404
        cache.set(f"study:{study.slug}", study, None)
        return study
    for name, value in current.items():
        setattr(study, name, value)
    return study
