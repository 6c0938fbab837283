"""How often each item is covered, for dealing balanced subsets.

An item counts once for each respondent who finished it or is under way with it. No clock may tell
who is still under way, so the order of events does: a respondent has dropped out once others have
done the whole study, start to finish, since that respondent last saved a page. One who then comes
back counts again.
"""

from collections import Counter
from itertools import chain

from django.db.models import BigIntegerField, Count
from django.db.models.functions import Coalesce

from survey.counting import who_counts
from survey.models import Respondent, Study

# More than one, so that a single hasty person does not write off everyone else.
OVERTAKERS = 2


def load(study: Study) -> Counter[int]:
    """Returns how often each position is covered. The study must be locked."""
    finished = study.respondents.filter(finished=True, source=Respondent.Source.COLLECTED)
    newest = list(finished.order_by("-pk").values_list("pk", flat=True)[:OVERTAKERS])
    under_way = study.respondents.alias(
        active=Coalesce("seen_with", "pk", output_field=BigIntegerField())
    ).filter(
        finished=False,
        source=Respondent.Source.COLLECTED,
        active__gte=newest[-1] if len(newest) == OVERTAKERS else 0,
    )
    counts = _tally(study)
    for pages in under_way.values_list("pages", flat=True):
        counts.update(set(chain(*pages)))
    return counts


def add_finished(study: Study, respondent: Respondent) -> None:
    """Adds the respondent's items to the tally. The study must be locked."""
    if study.tally is not None and not respondent.excluded:
        _keep(study, _tally(study) + Counter(set(chain(*respondent.pages))))


def forget(study: Study) -> None:
    """Drops the tally. Call this after adding or removing respondents in any other way."""
    Study.objects.filter(pk=study.pk).update(tally=None)


def count_finished(study: Study) -> Counter[int]:
    people = study.respondents.filter(**who_counts())
    counted = study.counts.filter(respondent__in=people, repeat=False)
    return Counter(dict(counted.values_list("item__position").annotate(n=Count("*"))))


def _tally(study: Study) -> Counter[int]:
    # Kept, because counting every answer at every start would take quadratic time.
    if study.tally is None:
        _keep(study, count_finished(study))
    return Counter(dict(study.tally or []))


def _keep(study: Study, tally: Counter[int]) -> None:
    study.tally = list(tally.items())
    study.save(update_fields=["tally"])
