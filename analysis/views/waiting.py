"""The pages that wait for a job: for the methods to run, and for the report."""

from collections.abc import Iterable
from functools import partial

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from analysis.study.stored.method_cache import compute_missing, count_missing
from survey.models import Study
from survey.researcher.progress import with_progress

QUICKLY_COMPUTED = 30


def first_computed(
    request: HttpRequest, study: Study, parts: Iterable[str]
) -> HttpResponseBase | None:
    """Returns a page of progress that leads back here, if many items lack one of the parts."""
    for name in parts:
        if (total := count_missing(study, name)) > QUICKLY_COMPUTED:
            title, work = (
                "Running the methods, once for each item",
                partial(compute_missing, study, name),
            )
            return with_progress(request, title, [], total, request.get_full_path(), work)
    return None
