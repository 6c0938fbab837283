"""The Methods page: which built-in methods a study compares, and the researchers' own."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis.models import OwnMethod
from analysis.study.item_kinds import KINDS
from analysis.study.picks.method_setting import KEYS
from analysis.study.picks.registries import registry_of
from analysis.study.stored import own_methods
from analysis.study.stored.items import method_notes, own_picks, rated_items
from analysis.study.stored.study_kinds import kinds_of, of_kind
from analysis.views.options import check_has_items, kind_asked, options_of, query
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
    kind = kind_asked(request, study)
    context: dict[str, Any] = {"section": "methods", "built_in": registry_of(kind).items()}
    if request.method == "POST":
        try:
            done = (
                _choose(request, study, kind)
                if "choose" in request.POST
                else _add(request, study, context)
            )
            messages.success(request, done)
            return redirect(study.dashboard_url + query(options_of(request)))
        except InputError as refusal:
            context["error"] = refusal
    context["chosen"] = KEYS if study.methods is None else study.methods
    context["notes"] = method_notes(study, kind)
    items = rated_items(of_kind(study.main_items, kind))
    context["own_picks"] = own_picks(study, list(items.values()), kind)
    return results_page(request, study, "own_methods", "Methods", **context)


def _choose(request: HttpRequest, study: Study, kind: str) -> str:
    """Stores the ticks of this kind's methods, and keeps those of any other kind's."""
    kinds, before = kinds_of(study), KEYS if study.methods is None else study.methods
    ticked = registry_of(kind).keys() & request.POST.getlist("compared")
    known = [key for key in KEYS if any(key in registry_of(each) for each in kinds)]
    keys = [key for key in known if key in (ticked if key in registry_of(kind) else before)]
    change_unseen(study, {"methods": None if keys == known else keys})
    where = f" on its {KINDS[kind]}" if kinds[1:] else ""
    return f"The study now compares {counted(len(ticked), 'built-in method')}{where}."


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
