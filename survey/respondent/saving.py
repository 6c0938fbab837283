"""A respondent's way through a study: starting it, and saving each page."""

from collections.abc import Sequence
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from survey import exclusion, lifecycle
from survey.models import Answer, Respondent, Study, random_label
from survey.respondent import balance, bursts
from survey.respondent.dealing import deal, next_level, page_count
from survey.respondent.decks import decks_of
from survey.respondent.questions import Card
from survey.respondent.visits import by_revision, digest
from survey.respondent.withdrawal import new_code
from survey.turns import in_turn

ADMITTING = Study.objects.filter(
    state=Study.State.OPEN, simulated=False, starts__lt=F("max_starts")
)
UNDER_WAY = Respondent.objects.filter(finished=False)


@in_turn()
@transaction.atomic
def start(study: Study, cookie: str) -> Respondent | None:
    """Returns the respondent with this cookie, who is added if the study takes anyone new."""
    row = ADMITTING.filter(pk=study.pk, revision=study.revision)
    # This also locks the study, so that no one else starts or fills its quota meanwhile.
    is_admitted = not study.is_overdue and row.update(starts=F("starts") + 1)
    same_cookie = Respondent.objects.filter(cookie_digest=digest(cookie))
    if not is_admitted or same_cookie.exists():
        earlier = same_cookie.first()  # from the first click of two
        transaction.set_rollback(True)
        return earlier
    decks, load, random = by_revision(study, decks_of), balance.Load(), Random()
    if study.is_balanced:
        load = balance.load(study.locked(), by_revision(study, page_count))
    respondent = Respondent.objects.create(
        study=study,
        label=(label := random_label()),
        cookie_digest=digest(cookie),
        withdrawal_digest=digest(new_code(cookie, label)),
        level=(level := next_level(decks, load, random)),
        pages=deal(study, decks[level], load, random),
        seen_with=balance.newest_row() if study.is_balanced else None,
        saves=0,
    )
    if burst := bursts.count_start(study.pk):
        Study.objects.filter(pk=study.pk).update(burst_starts=F("burst_starts") + burst)
    return respondent


@in_turn()
@transaction.atomic
def save_page(
    study: Study,
    respondent: Respondent,
    page: int,
    cards: Sequence[Card],
    quick: bool = False,
) -> bool:
    """Stores a page whole, with the respondent's seconds. Returns whether it could.

    Sending a page again replaces its answers, until the respondent finishes.
    """
    is_last = page == len(respondent.pages)
    # Always before the respondent's row, or two could wait for each other.
    locked = study.locked() if is_last and (study.quota or study.is_balanced) else None
    changes: dict[str, Any] = {"seconds": respondent.seconds} if study.record_seconds else {}
    if is_last:
        changes |= {"finished": True, "quick": quick, "seen_with": None}
    elif study.is_balanced:
        changes["seen_with"] = balance.newest_row()
    row = UNDER_WAY.filter(pk=respondent.pk, pages_saved=page - 1)
    is_new = row.update(saves=F("saves") + 1, pages_saved=page, **changes)
    if not is_new and not save_seconds(respondent):  # finished or withdrawn in another tab
        return False
    common = {"respondent_id": respondent.pk, "date": timezone.now().date()}
    # Answers without an item would not conflict, but they are on the last page, and so come once.
    Answer.objects.bulk_create(
        [
            Answer(
                question_id=prompt.question_key,
                item_id=card.item.pk if card.item else None,
                repeat=card.repeat,
                **prompt.reply._asdict(),
                **common,
            )
            for card in cards
            for prompt in card.prompts
        ],
        update_conflicts=True,
        unique_fields=["respondent", "item", "repeat", "question"],
        update_fields=["value", "marks", "date"],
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
    row = UNDER_WAY.filter(pk=respondent.pk)
    return bool(row.update(saves=F("saves") + 1, seconds=respondent.seconds))


def _exclusion(study: Study, respondent: Respondent) -> str:
    """Applies the rules to the pages saved so far, since the unfinished can be counted too."""
    checks = by_revision(study, exclusion.checks_of)
    given: dict[bool, dict[int, int | None]] = {False: {}, True: {}}
    if checks or study.min_consistency:
        counts = respondent.answers.filter(question__name=study.counting_kind)
        for position, repeat, value in counts.values_list("item__position", "repeat", "value"):
            given[repeat][position] = value
    pace = exclusion.pace(respondent.seconds, respondent.pages[: respondent.pages_saved])
    return exclusion.reasons_so_far(study, checks, given[False], given[True], pace)
