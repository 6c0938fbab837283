"""The list of studies, and a study's closing, members, copies and deletion."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generator.errors import InputError
from survey import lifecycle
from survey.design.creation import change_closing
from survey.design.files import checked_slug
from survey.design.problems import DesignError, Problem, validate
from survey.design.schema import Closing
from survey.models import Study
from survey.pages import origin_of
from survey.researcher.forms import sections_form
from survey.researcher.shell import counts, page, researcher
from survey.teams import researcher_named, studies_of


def studies_view(request: HttpRequest) -> HttpResponse:
    studies = studies_of(researcher(request)).order_by("simulated", "slug")
    rows = [(study, study.link(origin_of(request)), counts(study)) for study in studies]
    return page(request, "researcher/studies", "Studies", studies=rows)


def manage_view(request: HttpRequest, study: Study) -> HttpResponse:
    action, sent, errors = request.POST.get("action", ""), request.POST, {}
    initial = {key: getattr(study, key) for key in Closing.model_fields}
    form = sections_form(sent if action == "closing" else None, [Closing], initial)
    try:
        if form.is_valid():
            problems: list[Problem] = []
            if not (closing := validate(Closing, form.keys_set(), "", problems)):
                raise DesignError("This", problems)
            change_closing(study, closing)
            return _done(request, study, "The closing rules are saved.")
        if action == "copy":
            copy = lifecycle.copy_study(study, checked_slug(sent.get("slug", "").strip()))
            copy.members.add(researcher(request))
            messages.success(request, f"This is a copy of {study}, without its respondents.")
            return redirect("admin:design", copy.slug)
        if action in {"add", "remove"}:
            return _change_members(request, study, action == "add")
    except DesignError as error:
        form.show(error)
    except InputError as error:
        errors["copy" if action == "copy" else "members"] = str(error)
    members = study.members.filter(is_active=True).order_by("username")
    return page(
        request, "researcher/manage", "Manage", study, form=form, members=members, errors=errors
    )


def _done(request: HttpRequest, study: Study, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("admin:manage", study.slug)


@transaction.atomic
def _change_members(request: HttpRequest, study: Study, add: bool) -> HttpResponse:
    study, member = study.locked(), researcher_named(request.POST.get("username", ""))
    if add:  # a superuser who gives a study its first member keeps it too
        study.members.add(member, researcher(request))
        return _done(request, study, f"{member} is a member.")
    if not study.members.filter(is_active=True).exclude(pk=member.pk).exists():
        raise InputError("A study needs a member. Add another one first.")
    study.members.remove(member)
    if member == request.user:
        messages.success(request, f"You have left {study}.")
        return redirect("admin:index")
    return _done(request, study, f"{member} is no longer a member.")


def delete_study_view(request: HttpRequest, study: Study) -> HttpResponse:
    sent = request.method == "POST"
    if sent and lifecycle.delete_study(study, request.POST.get("name", "").strip()):
        messages.success(request, f"The study {study} is deleted.")
        return redirect("admin:index")
    context = {"answers": study.answers.count(), "counts": counts(study), "refused": sent}
    return page(request, "researcher/delete", "Delete the study", study, **context)
