"""How the study went: drop-out, attention checks, and self-consistency."""

from dataclasses import dataclass

import numpy as np

from analysis.agreement.ratings import NO_ANSWER
from analysis.study.dataset import IMPORTED
from analysis.study.results import Results
from survey.counting import REASONS


@dataclass(frozen=True)
class Share:
    detail: str
    count: int
    of: int

    @property
    def percent(self) -> float | None:
        return 100 * self.count / self.of if self.of else None


def dropout(results: Results) -> list[Share]:
    """Returns for each page who has not sent it, of those who reached it."""
    people = results.dataset.respondents
    has_pages = people.source != IMPORTED
    stopped = people.pages_saved[has_pages & ~people.finished]
    ended = people.pages_saved[has_pages & people.finished]  # pooled studies differ in length
    shares, reached = [], int(has_pages.sum())
    for page in range(results.dataset.page_count if reached else 0):
        shares.append(Share(str(page + 1), int((stopped == page).sum()), reached))
        reached -= shares[-1].count + int((ended == page + 1).sum())
    return shares


def failed_checks(results: Results) -> list[Share]:
    """Returns who failed each check, of all who met it, finished or not."""
    answers, shares = results.dataset.answers, []
    for index, check in enumerate(results.dataset.checks, len(results.items)):
        given = answers.value[answers.item == index]
        shares.append(Share(check.name, int((given != check.expected).sum()), len(given)))
    return shares


def consistency(results: Results) -> list[Share]:
    """Returns the repeats answered as the first time, of those answered both times."""
    answers = results.dataset.answers
    if not answers.repeat.any():
        return []
    key = answers.respondent * (answers.item.max() + 1) + answers.item
    usable = (answers.value != NO_ANSWER) & results.people(excluded=True)[answers.respondent]
    first, again = (np.flatnonzero(usable & (answers.repeat == each)) for each in (False, True))
    _, in_first, in_again = np.intersect1d(key[first], key[again], return_indices=True)
    same = answers.value[first[in_first]] == answers.value[again[in_again]]
    kept = results.people(excluded=False)[answers.respondent[again[in_again]]]
    who = "all who started" if results.options.unfinished else "all who finished"
    shares = [Share(who, int(same.sum()), len(same))]
    return shares + [Share("those not excluded", int(same[kept].sum()), int(kept.sum()))] * (
        not kept.all()
    )


def exclusions(results: Results) -> list[Share]:
    """Returns who is excluded for each reason, of all who started. One can have several."""
    excluded = results.dataset.respondents.excluded
    counts = {text: int((np.char.find(excluded, key) >= 0).sum()) for key, text in REASONS.items()}
    return [Share(text, count, len(excluded)) for text, count in counts.items() if count]


MEASURES = {
    "stopped_on_page": dropout,
    "failed_check": failed_checks,
    "repeats_answered_alike": consistency,
    "excluded": exclusions,
}
