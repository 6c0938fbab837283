"""Starting a job from a page, showing its progress, and cancelling it."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from survey.design.validation import CheckedDesign
from survey.jobs import queue
from survey.jobs.running import end
from survey.models import Job, Study
from survey.researcher.responses import page, researcher
from survey.teams import jobs_of

# Up to these sizes, work is done sooner than a worker would take it.
QUICK_ITEMS, QUICK_VALUES, QUICK_ANSWERS = 60, 500_000, 20_000


def is_quick(design: CheckedDesign) -> bool:
    values = sum(len(item.values) for item in design.items)
    return len(design.items) <= QUICK_ITEMS and values <= QUICK_VALUES


def start_job(
    request: HttpRequest,
    title: str,
    study: Study | None,
    then: str,
    task: Callable[..., None],
    **arguments: Any,
) -> HttpResponse:
    """Leads to the job's page, which leads to `then` when the job is done."""
    job = queue.add(task, arguments, title=title, study=study, then=then, owner=researcher(request))
    queue.send(job)
    return redirect(job)


def job_view(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(jobs := jobs_of(researcher(request)).filter(pk=number))
    if request.method == "POST":
        end(jobs, Job.State.CANCELLED)
        return redirect(job)
    unseen = jobs.filter(owner=request.user.pk, seen=False)
    is_news = not job.is_under_way and unseen.update(seen=True)
    if job.state == Job.State.DONE and not job.download:
        if is_news and job.message:
            messages.success(request, job.message)
        wanted = request.GET.get("then", "")
        is_ours = wanted.startswith("/admin/") and url_has_allowed_host_and_scheme(wanted, None)
        return redirect(wanted if is_ours else job.then or "admin:index")
    return page(request, "researcher/job", job.title, job.study, job=job)
