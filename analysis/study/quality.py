"""How the study went: drop-out, attention checks, and self-consistency."""

from dataclasses import dataclass

import numpy as np

from analysis.agreement.ratings import NO_ANSWER
from analysis.study.results import Results
from survey.exclusion import REASONS
from survey.models import Respondent
from survey.respondent.dealing import page_count


@dataclass(frozen=True)
class Share:
    detail: str
    count: int
    of: int

    @property
    def percent(self) -> float | None:
        return 100 * self.count / self.of if self.of else None


def dropout(results: Results) -> list[Share]:
    """For each page: who has not sent it, of those who reached it. Imports have no pages."""
    answers = results.answers
    saved = answers.pages_saved[answers.source != Respondent.Source.IMPORTED]
    stopped = answers.pages_saved[
        (answers.source != Respondent.Source.IMPORTED) & ~answers.finished
    ]
    shares, reached = [], len(saved)
    for page in range(page_count(results.study) if reached else 0):
        shares.append(Share(str(page + 1), int((stopped == page).sum()), reached))
        reached -= shares[-1].count
    return shares


def failed_checks(results: Results) -> list[Share]:
    """Among all who met each check, finished or not."""
    answers, shares = results.answers, []
    for index, check in enumerate(results.checks, len(results.items)):
        given = answers.value[answers.item == index]
        shares.append(Share(check.name, int((given != check.expected).sum()), len(given)))
    return shares


def consistency(results: Results) -> list[Share]:
    """Repeats answered as the first time, of those answered both times."""
    answers = results.answers
    if not answers.repeat.any():
        return []
    key = answers.who * len(results.items + results.checks) + answers.item
    usable = (answers.value != NO_ANSWER) & results.people(excluded=True)[answers.who]
    first, again = (np.flatnonzero(usable & (answers.repeat == each)) for each in (False, True))
    _, in_first, in_again = np.intersect1d(key[first], key[again], return_indices=True)
    same = answers.value[first[in_first]] == answers.value[again[in_again]]
    kept = answers.excluded[answers.who[again[in_again]]] == ""
    who = "all who started" if results.options.unfinished else "all who finished"
    shares = [Share(who, int(same.sum()), len(same))]
    return shares + [Share("those not excluded", int(same[kept].sum()), int(kept.sum()))] * (
        not kept.all()
    )


def exclusions(results: Results) -> list[Share]:
    """Among all who started. One respondent can have several reasons."""
    answers = results.answers
    counts = {
        text: int((np.char.find(answers.excluded, key) >= 0).sum()) for key, text in REASONS.items()
    }
    return [Share(text, count, len(answers.excluded)) for text, count in counts.items() if count]


MEASURES = {
    "stopped_on_page": dropout,
    "failed_check": failed_checks,
    "repeats_answered_alike": consistency,
    "excluded": exclusions,
}
