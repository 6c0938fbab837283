"""A respondent's way through a study: starting it, and saving each page."""

import json
from collections.abc import Sequence
from random import Random

from django.db import transaction
from django.utils import timezone

from survey import exclusion, lifecycle
from survey.models import Respondent, Study, random_label
from survey.respondent import balance, bursts
from survey.respondent.dealing import deal, deck_of
from survey.respondent.questions import Question
from survey.respondent.visits import digest, execute
from survey.respondent.withdrawal import new_code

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
    UPDATE survey_respondent SET saves = saves + 1, pages_saved = pages_saved + 1,
        seconds = %s, finished = %s,
        quick = %s, seen_with = CASE WHEN %s THEN (SELECT MAX(id) FROM survey_respondent) END
    WHERE id = %s AND pages_saved = %s AND NOT finished
"""
TIME = "UPDATE survey_respondent SET saves = saves + 1, seconds = %s WHERE id = %s AND NOT finished"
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
    pages = json.dumps(deal(study, deck_of(study), load, Random()))
    label = random_label()
    if not execute(ENROL, study.pk, label, digest(cookie), digest(new_code(cookie, label)), pages):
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
    quick: bool = False,
) -> bool:
    """Stores a page whole, with the respondent's seconds. Returns whether it could.

    Sending a page again replaces its answers, until the respondent finishes.
    """
    is_last, is_subset = page == len(respondent.pages), bool(study.items_per_respondent)
    # Always before the respondent's row, or two could wait for each other.
    locked = study.locked() if is_last and (study.quota or is_subset) else None
    marks = is_last, is_last and quick, is_subset and not is_last
    is_new = execute(ADVANCE, json.dumps(respondent.seconds), *marks, respondent.pk, page - 1)
    if not is_new and not save_seconds(respondent):  # finished or withdrawn in another tab
        return False
    today = timezone.now().date().isoformat()
    execute(
        ANSWER.format(", ".join(["(%s, %s, %s, %s, %s)"] * len(questions))),
        *(
            cell
            for q in questions
            for cell in (respondent.pk, q.item.pk, q.repeat, q.answer, today)
        ),
    )
    respondent.pages_saved = max(respondent.pages_saved, page)
    if (reasons := _exclusion(study, respondent)) or respondent.excluded or not is_new:
        respondent.excluded = reasons
        Respondent.objects.filter(pk=respondent.pk).update(excluded=reasons)
    if locked and is_new:
        balance.add_finished(locked, respondent)
        lifecycle.close_if_full(locked)
    return True


def save_seconds(respondent: Respondent) -> bool:
    """Returns whether the respondent is still under way. It also locks their row."""
    return bool(execute(TIME, json.dumps(respondent.seconds), respondent.pk))


def _exclusion(study: Study, respondent: Respondent) -> str:
    """Applies the rules to the pages saved so far, since the unfinished can be counted too."""
    checks = exclusion.checks_of(study)
    given: dict[bool, dict[int, int | None]] = {False: {}, True: {}}
    if checks or study.min_consistency:
        answers = respondent.answers.values_list("item__position", "repeat", "value")
        for position, repeat, value in answers:
            given[repeat][position] = value
    pace = exclusion.pace(respondent.seconds, respondent.pages[: respondent.pages_saved])
    return exclusion.reasons_so_far(study, checks, given[False], given[True], pace)
