"""The pages that wait for a job: for the methods to run, and for the report."""

from collections.abc import Iterable
from dataclasses import asdict
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis import background
from analysis.models import STAGES
from analysis.study.item_kinds import SCATTER
from analysis.study.result_options import Options
from analysis.study.stored.method_cache import count_missing
from analysis.study.stored.result_cache import result_stamp
from analysis.views.options import kind_asked, options_of, query
from survey import cache
from survey.jobs import queue
from survey.models import Job, Study
from survey.researcher.job_pages import start_job

# So many items take about as long as a worker takes to start.
QUICKLY_COMPUTED = {"methods": 30, "seeds": 5}
QUICK_SCATTER_PLOTS = 3


def first_computed(
    request: HttpRequest, study: Study, parts: Iterable[str], then: str = "", kind: str = ""
) -> HttpResponse | None:
    """Leads to a job's page, and on to `then` or back here, if many items lack one of the parts."""
    kind = kind or kind_asked(request, study)
    for part in parts:
        few = QUICK_SCATTER_PLOTS if kind == SCATTER else QUICKLY_COMPUTED[part]
        if count_missing(study, part, kind) > few:
            begun = study.jobs.filter(title=STAGES[part], state__in=Job.UNDER_WAY)
            queue.send(job := begun.first() or background.add_methods_job(study, part))
            back = urlencode({"then": then or request.get_full_path()})
            return redirect(f"{job.get_absolute_url()}?{back}")
    return None


def report_or_job(request: HttpRequest, study: Study, options: Options) -> bytes | HttpResponse:
    """Returns the replication package, or else leads to the job that makes it."""
    # In a running study, the package that a job has just made already lacks the newest answers.
    stamp = request.GET.get("made") or result_stamp(study, options)
    if package := cache.find(study, background.REPORT, stamp):
        return package
    title = f"Making the replication package of {study}"
    then = study.dashboard_url + query(options_of(request))
    if begun := study.jobs.filter(title=title, then=then, state__in=Job.UNDER_WAY).first():
        return redirect(begun)
    address = request.path + (query(options) + "&" if query(options) else "?")
    arguments = {"options": asdict(options), "address": address}
    return start_job(request, title, study, then, background.make_report, **arguments)
