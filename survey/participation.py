"""A respondent's way through a study: starting it, saving each page, and withdrawing."""

import json
import re
from collections.abc import Sequence
from random import Random

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from survey import balance, bursts, exclusion, lifecycle
from survey.erasure import erase_deleted
from survey.models import Respondent, Study, random_label
from survey.questions import Question
from survey.sequence import deal, layout_of
from survey.visits import digest, execute

# Also the lock on the study, under which no one else starts or fills its quota.
ADMIT = """
    UPDATE survey_study SET starts = starts + 1
    WHERE id = %s AND revision = %s AND state = 'open' AND NOT simulated AND starts < max_starts
"""
ENROL = """
    INSERT INTO survey_respondent (study_id, label, cookie_digest, withdrawal_digest, pages,
                                   source, pages_saved, seconds, finished, excluded, quick)
    VALUES (%s, %s, %s, %s, %s, 'collected', 0, '[]', FALSE, '', FALSE)
    ON CONFLICT (cookie_digest) DO NOTHING
"""
# `seen_with`: whoever has a higher id started after this page was saved.
ADVANCE = """
    UPDATE survey_respondent SET pages_saved = pages_saved + 1, seconds = %s, finished = %s,
        quick = %s, seen_with = CASE WHEN %s THEN (SELECT MAX(id) FROM survey_respondent) END
    WHERE id = %s AND pages_saved = %s AND NOT finished
"""
LOCK = "UPDATE survey_respondent SET finished = FALSE WHERE id = %s AND NOT finished"
ANSWER = """
    INSERT INTO survey_answer (respondent_id, item_id, repeat, value, date) VALUES {}
    ON CONFLICT (respondent_id, item_id, repeat)
    DO UPDATE SET value = excluded.value, date = excluded.date
"""


@transaction.atomic
def start(study: Study, cookie: str) -> None:
    """Unless this cookie has started already, or the study takes no one new."""
    if study.is_overdue or not execute(ADMIT, study.pk, study.revision):
        return
    load = balance.load(study.locked()) if study.items_per_respondent else {}
    pages = json.dumps(deal(study, layout_of(study), load, Random()))
    if not execute(ENROL, study.pk, random_label(), digest(cookie), digest(_code(cookie)), pages):
        transaction.set_rollback(True)
    elif burst := bursts.count_start(study.pk):
        execute(
            "UPDATE survey_study SET burst_starts = burst_starts + %s WHERE id = %s",
            burst,
            study.pk,
        )


@transaction.atomic
def save_page(
    study: Study,
    respondent: Respondent,
    page: int,
    questions: Sequence[Question],
    seconds: float | None = None,
    quick: bool = False,
) -> None:
    """Store a page whole. Sending it again replaces its answers, until the respondent finishes."""
    is_last, is_subset = page == len(respondent.pages), bool(study.items_per_respondent)
    # Always before the respondent's row, or two could wait for each other.
    locked = study.locked() if is_last and (study.quota or is_subset) else None
    timed = [*respondent.seconds, seconds] if study.record_seconds else []
    marks = is_last, is_last and quick, is_subset and not is_last
    is_new = execute(ADVANCE, json.dumps(timed), *marks, respondent.pk, page - 1)
    if not is_new and not execute(LOCK, respondent.pk):  # finished or withdrawn in another tab
        return
    today = timezone.now().date().isoformat()
    execute(
        ANSWER.format(", ".join(["(%s, %s, %s, %s, %s)"] * len(questions))),
        *(
            cell
            for q in questions
            for cell in (respondent.pk, q.item.pk, q.repeat, q.answer, today)
        ),
    )
    if not is_new:
        return
    respondent.seconds = timed
    if is_last and (reasons := _exclusion(study, respondent)):
        respondent.excluded = reasons
        Respondent.objects.filter(pk=respondent.pk).update(excluded=reasons)
    if locked:
        balance.add_finished(locked, respondent)
        lifecycle.close_if_full(locked)


def _exclusion(study: Study, respondent: Respondent) -> str:
    checks = exclusion.checks_of(study)
    given: dict[bool, dict[int, int | None]] = {False: {}, True: {}}
    if checks or study.min_consistency:
        answers = respondent.answers.values_list("item__position", "repeat", "value")
        for position, repeat, value in answers:
            given[repeat][position] = value
    pages = zip(respondent.seconds, respondent.pages, strict=False)
    timed = [(seconds, len(page)) for seconds, page in pages if seconds is not None]
    pace = sum(seconds for seconds, _ in timed) / sum(n for _, n in timed) if timed else None
    return exclusion.reasons(study, checks, given[False], given[True], pace)


def _code(cookie: str) -> str:
    # From the cookie, so that it can be shown again without being stored.
    return digest("withdrawal:" + cookie)[:16].upper()


def withdrawal_code(respondent: Respondent, cookie: str) -> str:
    code = _code(cookie)
    if respondent.withdrawal_digest is None:  # started under version 0.1
        Respondent.objects.filter(pk=respondent.pk).update(withdrawal_digest=digest(code))
    return "-".join(re.findall("....", code))


@transaction.atomic
def withdraw(study: Study, typed: str) -> bool:
    """Delete the respondent with this code, if there is one."""
    code = re.sub(r"[\W_]", "", typed.upper()).translate(str.maketrans("OIL", "011"))
    found = study.locked().respondents.select_for_update().filter(withdrawal_digest=digest(code))
    if respondent := found.first():
        respondent.delete()
        Study.objects.filter(pk=study.pk).update(withdrawals=F("withdrawals") + 1)
        balance.forget(study)
        erase_deleted()
    return respondent is not None
