"""The Plan tab, and the page that applies one of its designs."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis import background
from analysis.models import Preregistration
from analysis.study.result_options import Options
from analysis.study.stored.applied_plan import with_size
from analysis.study.stored.result_cache import result_stamp
from analysis.study.stored.study_kinds import kinds_of, settled
from analysis.views.options import check_has_items, kind_asked, kind_links
from analysis.views.plan_form import PlanForm, SizeForm
from generator.errors import InputError
from survey import cache
from survey.design.resizing import why_not_plannable, why_not_resizable
from survey.models import Job, Study
from survey.researcher.editor import Editor
from survey.researcher.job_pages import start_job
from survey.researcher.responses import download, page, researcher
from survey.teams import studies_of


def plan_view(request: HttpRequest, study: Study) -> HttpResponse:
    check_has_items(study)
    if cause := why_not_plannable(study):
        return page(request, "analysis/no_plan", "Plan", study, cause=cause)
    asked = request.GET if "hourly_rate" in request.GET else None
    kind, plan = kind_asked(request, study), None
    form = PlanForm(study, studies_of(researcher(request)), asked, kind)
    if form.is_valid():
        try:
            plan = _plan_or_job(request, study, form)
        except InputError as error:
            form.add_error(None, str(error))
    if isinstance(plan, HttpResponse):
        return plan
    if plan and "csv" in request.GET:
        from analysis.planning.plan_words import as_csv

        name = "-".join(filter(None, [study.slug, "plan", settled(study, Options(kind=kind)).kind]))
        return download(as_csv(plan), "text/csv", f"{name}.csv")
    context: dict[str, Any] = {"form": form, "plan": plan, "fixed": why_not_resizable(study)}
    context["kind_links"] = kind_links(request, kinds_of(study))
    context["is_preregistered"] = Preregistration.objects.filter(study=study).exists()
    return page(request, "analysis/plan", "Plan", study, **context)


def _plan_or_job(request: HttpRequest, study: Study, form: PlanForm) -> Any:
    """Returns the plan that a job has made, or else leads to that job."""
    pilot: Study | None = form.cleaned_data["pilot"]
    source = pilot or study
    documents = Preregistration.objects.filter(study=study).count()
    question = repr([study.pk, study.revision, form.methods, form.request, documents])
    key = f"{background.PLAN} {hashlib.sha256(question.encode()).hexdigest()}"
    stamp = result_stamp(source, Options())
    # In a running study, the plan that a job has just made already lacks the newest answers.
    for wanted in (stamp, request.GET.get("made", "")):
        if kept := cache.find(source, key, wanted):
            plan = json.loads(kept)
            if "refusal" in plan:
                raise InputError(plan["refusal"])
            return plan
    query = request.GET.copy()
    query["made"] = stamp
    query.pop("csv", None)
    title, then = f"Planning {study}", f"{request.path}?{query.urlencode()}"
    if begun := study.jobs.filter(title=title, then=then, state__in=Job.UNDER_WAY).first():
        return redirect(begun)
    arguments = {"wishes": asdict(form.request), "pilot": pilot and pilot.pk, "key": key}
    return start_job(request, title, study, then, background.make_plan, stamp=stamp, **arguments)


def apply_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    if not (
        form := SizeForm({name: request.GET.get(f"use_{name}") for name in PlanForm.SIZES})
    ).is_valid():
        return redirect("admin:plan", study.slug)
    back = f"{reverse('admin:plan', args=[study.slug])}?{request.GET.urlencode()}"
    try:
        change = with_size(study, **form.cleaned_data)
        if request.method == "POST":
            done = f"The plan is applied. {change.left}".strip()
            return Editor(request, study).save(change.content, done)
    except InputError as error:
        messages.error(request, f"Nothing was changed. {error}")
        return redirect("admin:design", study.slug)
    title = "Apply this design to the draft?"
    return page(request, "analysis/apply_plan", title, study, change=change, back=back)
