"""A draft's design as a plan would change it."""

from analysis.models import Preregistration
from survey.design.resizing import Resized, resized
from survey.models import Study

PREREGISTERED = "This departs from the preregistration. Preregister again before anyone answers."


def with_size(study: Study, items: int, respondents: int, items_each: int) -> Resized:
    change = resized(study, items, respondents, items_each)
    if change.content != change.old and Preregistration.objects.filter(study=study).exists():
        change.changes.append(PREREGISTERED)
    return change
