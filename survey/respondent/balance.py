"""How often each level and each item is covered, for dealing them evenly.

Each counts once for every respondent who finished it or is under way with it, unless a rule
excludes them. No clock may tell who is still under way, so the order of events does: a respondent
has dropped out once others have started and come far since that respondent last saved a page. One
who then comes back counts again.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from math import ceil

from django.db.models import Count, Subquery, Value
from django.db.models.functions import Coalesce

from survey.counting import who_counts
from survey.models import Respondent, Study

# More than one, so that a single hasty person does not write off everyone else.
OVERTAKERS = 2
LEAST_PAGES, SHARE_OF_PAGES = 2, 1 / 3

Tally = Counter[int | str]
"""Its keys are items' positions, and levels."""


@dataclass(frozen=True)
class Load:
    finished: Tally = field(default_factory=Counter)
    under_way: Tally = field(default_factory=Counter)

    def of(self, key: int | str) -> int:
        return self.finished.get(key, 0) + self.under_way.get(key, 0)


def far(study: Study, page_count: int) -> int:
    """Returns how many pages an overtaker must have saved, short of finishing.

    A level holds the place of a whole person, so its drop-outs are written off sooner.
    """
    return max(LEAST_PAGES, ceil(page_count * SHARE_OF_PAGES)) if study.between else page_count


def covered(study: Study, level: str, pages: list[list[int]]) -> Tally:
    """Returns what one respondent adds."""
    items = set(chain(*pages)) if study.deals_some else set()
    return Counter([*items, *[level] * bool(level)])


def newest_row() -> Coalesce:
    """Returns a value for `seen_with`. Whoever has a higher id started after this moment."""
    return Coalesce(Subquery(Respondent.objects.order_by("-pk").values("pk")[:1]), Value(0))


def load(study: Study, page_count: int) -> Load:
    """Returns the load, from as many rows as people are under way. The study must be locked."""
    # As a comparison, since SQLite uses no index for a bare column.
    finished = study.respondents.filter(finished=Value(True), source=Respondent.Source.COLLECTED)
    newest = list(finished.order_by("-pk").values_list("pk", flat=True)[:OVERTAKERS])
    if study.between:
        ahead = study.respondents.filter(
            seen_with__gte=_last(newest), pages_saved__gte=far(study, page_count)
        )
        newest += ahead.values_list("pk", flat=True)
    under_way = study.respondents.filter(seen_with__gte=_last(newest), excluded="")
    counts: Tally = Counter()
    if study.between:
        counts.update(dict(under_way.values_list("level").annotate(n=Count("*"))))
    if study.deals_some:
        for pages in under_way.values_list("pages", flat=True):
            counts.update(set(chain(*pages)))
    return Load(_tally(study), counts)


def _last(overtakers: list[int]) -> int:
    """Returns the row number before which the silent have been overtaken."""
    return sorted(overtakers)[-OVERTAKERS] if len(overtakers) >= OVERTAKERS else 0


def add_finished(study: Study, respondent: Respondent) -> None:
    """Adds the respondent to the tally. The study must be locked."""
    if study.tally is not None and not respondent.excluded:
        _keep(study, _tally(study) + covered(study, respondent.level, respondent.pages))


def forget(study: Study) -> None:
    """Drops the tally. Call this after adding or removing respondents in any other way."""
    Study.objects.filter(pk=study.pk).update(tally=None)


def count_finished(study: Study) -> Tally:
    people = study.respondents.filter(**who_counts())
    counts: Tally = Counter()
    if study.between:
        counts.update(dict(people.values_list("level").annotate(n=Count("*"))))
    if study.deals_some:
        answers = study.counts.filter(respondent__in=people, repeat=False)
        counts.update(dict(answers.values_list("item__position").annotate(n=Count("*"))))
    return counts


def _tally(study: Study) -> Tally:
    # Kept, because counting everyone at every start would take quadratic time.
    if study.tally is None:
        _keep(study, count_finished(study))
    return Counter(dict(study.tally or []))


def _keep(study: Study, tally: Tally) -> None:
    study.tally = list(tally.items())
    study.save(update_fields=["tally"])
