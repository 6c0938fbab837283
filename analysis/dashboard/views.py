"""The pages of results."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis.dashboard.requests import query, results_for, toggled
from analysis.figures import CURVES
from analysis.methods import METHODS
from analysis.models import OwnMethod
from analysis.study import own_methods, quality
from analysis.study.catalogue import TABLES
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, item_rows
from generator.errors import InputError
from generator.tables import read_table
from survey import bursts
from survey.models import Study
from survey.researcher.chosen_file import needed_file
from survey.researcher.progress import with_progress
from survey.researcher.shell import confirmation, counts, page

QUICKLY_COMPUTED = 30


def _first_computed(
    request: HttpRequest, results: Results, parts: Iterable[str]
) -> HttpResponseBase | None:
    """A page of progress that leads back here, if many items have not met the methods yet."""
    for part in map(results.part, parts):
        if (total := len(part.missing)) > QUICKLY_COMPUTED:
            title, then = (
                "Running the methods, once for each item",
                request.path + query(results.options),
            )
            return with_progress(request, title, part.progress(), total, then)
    return None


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
    return _first_computed(request, results, SECTIONS[section].needs) or _page(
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
    elif progress := _first_computed(request, results, ["methods"]):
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
