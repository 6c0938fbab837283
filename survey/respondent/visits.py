"""Finding a request's study and respondent in one query.

A study's settings, items and rendered parts stay in this process for as long as its row says that
they hold. The respondent's path uses SQL, since building a query costs the ORM more than a page.
"""

import hashlib
import json
from functools import lru_cache
from typing import Any

from django.db import connection
from django.http import Http404

from survey.models import Respondent, Study

VISIT = """
    SELECT s.id, s.revision, s.state, s.simulated, s.last_day, s.quota, s.starts >= s.max_starts,
           r.id, r.pages, r.pages_saved, r.seconds, r.finished, r.withdrawal_digest,
           r.label, r.excluded
    FROM survey_study s
    LEFT JOIN survey_respondent r ON r.cookie_digest = %s AND r.study_id = s.id
    WHERE s.slug = %s
"""
# For error pages, which need a study's words when the database cannot be reached.
last_seen: dict[str, Study] = {}


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def execute(sql: str, *parameters: Any) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def find(slug: str, cookie: str) -> tuple[Study, Respondent | None]:
    """The study is shared between requests, and must not be changed."""
    with connection.cursor() as cursor:
        cursor.execute(VISIT, [digest(cookie), slug])
        row = cursor.fetchone()
    if row is None:
        raise Http404
    study = last_seen[slug] = _study(*row[:7])
    key, pages, saved, seconds, finished, withdrawal, label, excluded = row[7:]
    if key is None:
        return study, None
    respondent = Respondent(key, study.pk, label=label, pages=json.loads(pages), pages_saved=saved)
    respondent.seconds, respondent.finished = json.loads(seconds), bool(finished)
    respondent.withdrawal_digest, respondent.excluded = withdrawal, excluded
    return study, respondent


@lru_cache(maxsize=64)
def _study(
    key: int, revision: str, state: str, simulated: int, day: Any, quota: Any, capped: int
) -> Study:
    if (study := Study.objects.filter(pk=key).first()) is None:
        raise Http404
    # The row may have changed again, and this key may come back.
    study.state, study.simulated, study.last_day, study.quota = state, bool(simulated), day, quota
    study.starts = study.max_starts if capped else 0
    return study
