"""A draft's design as a plan would change it."""

from analysis.models import OwnMethod, Preregistration
from survey.design.resizing import Resized, resized
from survey.models import Study

PREREGISTERED = "This departs from the preregistration. Preregister again before anyone answers."
OWN_METHODS = "Your own methods are left out until you upload their picks for any new items."


def with_size(study: Study, items: int, respondents: int, items_each: int) -> Resized:
    change = resized(study, items, respondents, items_each)
    has_other_items = change.content["items"] != change.old["items"]
    if has_other_items and OwnMethod.objects.filter(study=study).exists():
        change.changes.append(OWN_METHODS)
    if change.content != change.old and Preregistration.objects.filter(study=study).exists():
        change.changes.append(PREREGISTERED)
    return change
