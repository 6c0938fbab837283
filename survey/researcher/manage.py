"""The Manage tab: a study's closing, members, copies and deletion."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generator.errors import InputError
from survey import lifecycle
from survey.design.creation import change_unseen
from survey.design.problems import DesignError, Problem, validate
from survey.design.schema import Closing
from survey.design.study_file import checked_slug
from survey.models import Study
from survey.researcher.merging_form import MergingForm
from survey.researcher.responses import counts, page, researcher
from survey.researcher.schema_form import sections_of
from survey.teams import researcher_named


def manage_view(request: HttpRequest, study: Study) -> HttpResponse:
    action, sent, refusal = request.POST.get("action", ""), request.POST, {}
    initial = {key: getattr(study, key) for key in Closing.model_fields}
    form = MergingForm(sent if action == "closing" else None, *sections_of([Closing]), initial)
    try:
        if form.is_valid():
            problems: list[Problem] = []
            if not (closing := validate(Closing, form.applied_to(initial), "", problems)):
                raise DesignError("This", problems)
            change_unseen(study, closing.model_dump())
            return _done(request, study, "The closing rules are saved.")
        if action == "copy":
            copy = lifecycle.copy_study(study, checked_slug(sent.get("slug", "").strip()))
            copy.members.add(researcher(request))
            messages.success(request, f"This is a copy of {study}, without its respondents.")
            return redirect("admin:design", copy.slug)
        if action == "add":
            member = researcher_named(sent.get("username", ""))
            # A superuser who gives a study its first member keeps it too.
            study.members.add(member, researcher(request))
            return _done(request, study, f"Added {member} as a member.")
    except DesignError as error:
        form.show(error)
    except InputError as error:
        refusal[f"{action}_error"] = str(error)
    members = study.members.order_by("-is_active", "username")
    active = sum(member.is_active for member in members)
    context = {"form": form, "members": members, "active": active} | refusal
    return page(request, "researcher/manage", "Manage", study, **context)


def _done(request: HttpRequest, study: Study, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("admin:manage", study.slug)


def delete_study_view(request: HttpRequest, study: Study) -> HttpResponse:
    sent = request.method == "POST"
    if sent and lifecycle.delete_study(study, request.POST.get("name", "").strip()):
        messages.success(request, f"The study {study} is deleted.")
        return redirect("admin:index")
    context = {"answers": study.answers.count(), "counts": counts(study), "refused": sent}
    return page(request, "researcher/delete", "Delete the study", study, **context)
