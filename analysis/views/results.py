"""The pages of results."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis.methods.registry import METHODS
from analysis.models import OwnMethod
from analysis.study import own_methods, quality
from analysis.study.catalogue import TABLES
from analysis.study.item_figures import CURVES
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, item_rows
from analysis.views.options import query, results_for, toggled
from analysis.views.waiting import first_computed
from generator.errors import InputError
from generator.files.tables import read_table
from survey.models import Study
from survey.researcher.responses import confirmation, counts, page
from survey.researcher.uploads import needed_file
from survey.respondent import bursts


def _page(
    request: HttpRequest, results: Results, template: str, title: str, **context: object
) -> HttpResponse:
    context |= {"results": results, "query": query(results.options), "sections": SECTIONS.items()}
    return page(request, f"analysis/{template}", title, results.study, **context)


def study_view(request: HttpRequest, study: Study, section: str = "overview") -> HttpResponseBase:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    if section not in SECTIONS:
        raise Http404
    results = results_for(request, study)
    return first_computed(request, study, SECTIONS[section].needs) or _page(
        request,
        results,
        "study",
        study.title if section == "overview" else SECTIONS[section].title,
        section=section,
        counts=counts(study),
        flags=bursts,
        toggled=toggled(results.options),
        exclusions=quality.exclusions(results),
        tables=TABLES.items(),
        **SECTIONS[section].context(results),
    )


def item_view(request: HttpRequest, study: Study, position: int) -> HttpResponse:
    results = results_for(request, study, position)
    [row] = item_rows(results, results.by_item)
    recipe = dict(row["item"].recipe)
    positions = study.main_items.values_list("position", flat=True)
    return _page(
        request,
        results,
        "item",
        f"Item {row['item'].name}",
        **row,
        curves=CURVES,
        family=recipe.pop("family"),
        recipe=", ".join(f"{key} = {value}" for key, value in recipe.items()),
        previous=positions.filter(position__lt=position).last(),
        next=positions.filter(position__gt=position).first(),
    )


def own_methods_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    if "remove" in request.GET:
        return _remove_method(request, study, request.GET["remove"])
    results = results_for(request, study)
    context: dict[str, Any] = {"section": "methods", "built_in": METHODS.items()}
    if request.method == "POST":
        try:
            table = read_table(needed_file(request, context))
            name = own_methods.add_method(study, request.POST.get("method", ""), table)
            messages.success(request, f"{name} is now part of the comparison.")
            return redirect("admin:study", study.slug)
        except InputError as refusal:
            context["error"] = refusal
    elif progress := first_computed(request, study, ["methods"]):
        return progress
    return _page(request, results, "own_methods", "Methods", **context)


def _remove_method(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    back = reverse("admin:own_methods", args=[study.slug])
    if not OwnMethod.objects.filter(study=study, name=name).exists():
        messages.info(request, "That method is removed already.")
    elif request.method == "POST":
        own_methods.remove_method(study, name)
        messages.success(request, f"{name} is removed.")
    else:
        consequence = "Its picks are deleted. To compare it again, upload them again."
        return confirmation(request, study, f"Remove {name}?", consequence, "Remove", back)
    return redirect(back)
