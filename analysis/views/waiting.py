"""The pages that wait for a job: for the methods to run, and for the report."""

from collections.abc import Iterable

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from analysis.study.computed import Part
from survey.models import Study
from survey.researcher.progress import with_progress

QUICKLY_COMPUTED = 30


def first_computed(
    request: HttpRequest, study: Study, parts: Iterable[str]
) -> HttpResponseBase | None:
    """Returns a page of progress that leads back here, if many items lack one of the parts."""
    for name in parts:
        part = Part(name, study.main_items, list(study.main_items.only("study")))
        if (total := len(part.missing)) > QUICKLY_COMPUTED:
            title = "Running the methods, once for each item"
            return with_progress(request, title, part.progress(), total, request.get_full_path())
    return None
