"""The Methods page: which built-in methods a study compares, and the researchers' own."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis.methods.registry import METHODS
from analysis.models import OwnMethod
from analysis.study import own_methods
from analysis.study.stored.items import method_notes, own_picks, rated_items
from analysis.views.options import check_has_items, options_of, query
from analysis.views.result_pages import results_page
from generator.errors import InputError, counted
from survey.design.creation import change_unseen
from survey.models import Study
from survey.researcher.responses import confirmation
from survey.researcher.uploads import chosen_table


def methods_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    if "remove" in request.GET:
        return _remove(request, study, request.GET["remove"])
    check_has_items(study)
    context: dict[str, Any] = {"section": "methods", "built_in": METHODS.items()}
    if request.method == "POST":
        try:
            done = (
                _choose(request, study)
                if "choose" in request.POST
                else _add(request, study, context)
            )
            messages.success(request, done)
            return redirect(study.dashboard_url + query(options_of(request)))
        except InputError as refusal:
            context["error"] = refusal
    context["chosen"] = METHODS if study.methods is None else study.methods
    context["notes"] = method_notes(study)
    context["own_picks"] = own_picks(study, list(rated_items(study.main_items).values()))
    return results_page(request, study, "own_methods", "Methods", **context)


def _choose(request: HttpRequest, study: Study) -> str:
    keys = [key for key in METHODS if key in request.POST.getlist("compared")]
    change_unseen(study, {"methods": None if len(keys) == len(METHODS) else keys})
    return f"The study now compares {counted(len(keys), 'built-in method')}."


def _add(request: HttpRequest, study: Study, context: dict[str, Any]) -> str:
    table, tuned = chosen_table(request, context), "tuned" in request.POST
    name = own_methods.add_method(study, request.POST.get("method", ""), table, tuned)
    return f"{name} is now part of the comparison{', as in-sample' * tuned}."


def _remove(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    back = reverse("admin:own_methods", args=[study.slug]) + query(options_of(request))
    if not OwnMethod.objects.filter(study=study, name=name).exists():
        messages.info(request, "That method is removed already.")
    elif request.method == "POST":
        own_methods.remove_method(study, name)
        messages.success(request, f"{name} is removed.")
    else:
        consequence = "Its picks are deleted. To compare it again, upload them again."
        return confirmation(request, study, f"Remove {name}?", consequence, "Remove", back)
    return redirect(back)
