"""The pages of results."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from analysis.methods.registry import METHODS
from analysis.models import OwnMethod
from analysis.study import own_methods, quality
from analysis.study.item_figures import CURVES
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, Context, item_rows
from analysis.study.stored.exports import TABLES
from analysis.study.stored.items import own_picks, rated_items
from analysis.study.stored.loading import results_of
from analysis.study.stored.result_cache import cached_result
from analysis.views.options import check_has_items, options_of, query, toggled
from analysis.views.waiting import first_computed
from generator.errors import InputError
from survey.models import Study
from survey.researcher.responses import confirmation, counts, page
from survey.researcher.uploads import chosen_table
from survey.respondent import bursts


def _page(
    request: HttpRequest, study: Study, template: str, title: str, **context: object
) -> HttpResponse:
    context |= {"query": query(options_of(request)), "sections": SECTIONS.items()}
    return page(request, f"analysis/{template}", title, study, **context)


def study_view(request: HttpRequest, study: Study, section: str = "overview") -> HttpResponseBase:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    if section not in SECTIONS:
        raise Http404
    return first_computed(request, study, SECTIONS[section].needs) or _page(
        request,
        study,
        "study",
        study.title if section == "overview" else SECTIONS[section].title,
        section=section,
        flags=bursts,
        tables=TABLES.items(),
        **_kept(_section_parts, study, options_of(request), section),
    )


def item_view(request: HttpRequest, study: Study, position: int) -> HttpResponse:
    check_has_items(study, position)
    parts = _kept(_item_parts, study, options_of(request), position)
    return _page(request, study, "item", **parts)


def _kept(make: Callable[..., Context], study: Study, options: Options, key: str | int) -> Context:
    """Returns the parts of a page that `make` renders, from the cache if nothing has changed.

    They are shared by all researchers, so whatever depends on the request is rendered around them.
    """
    content = cached_result(
        study, options, f"page {key}", lambda: json.dumps(make(study, options, key)).encode()
    )
    parts: Context = json.loads(content)
    return parts


def _section_parts(study: Study, options: Options, section: str) -> Context:
    results = results_of(study, options)
    parts = {"counts": counts(study), "respondents": results.ratings.raters}
    context = SECTIONS[section].context(results) | _shared(study, results) | parts
    context |= {"toggled": toggled(options), "exclusions": quality.exclusions(results)}
    context["path"] = reverse("admin:study", args=[study.slug, *{section} - {"overview"}])
    templates = {"basis": "_basis", "body": f"sections/{section}"}
    if section == "overview":
        templates["findings"] = "_findings"
    return parts | {
        key: render_to_string(f"analysis/{name}.html", context) for key, name in templates.items()
    }


def _item_parts(study: Study, options: Options, position: int) -> Context:
    results = results_of(study, options, position)
    [row] = item_rows(results, results.by_item)
    recipe, title = dict(row["item"].recipe), f"Item {row['item'].name}"
    positions = study.main_items.values_list("position", flat=True)
    context = {
        "title": title,
        "curves": CURVES,
        "family": recipe.pop("family"),
        "recipe": ", ".join(f"{key} = {value}" for key, value in recipe.items()),
        "previous": positions.filter(position__lt=position).last(),
        "next": positions.filter(position__gt=position).first(),
    }
    body = render_to_string("analysis/_item.html", row | _shared(study, results) | context)
    return {"title": title, "body": body}


def _shared(study: Study, results: Results) -> Context:
    digests = dict(study.items.values_list("position", "picture_digest"))
    return {"study": study, "results": results, "query": query(results.options), "digests": digests}


def own_methods_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    if "remove" in request.GET:
        return _remove_method(request, study, request.GET["remove"])
    check_has_items(study)
    context: dict[str, Any] = {"section": "methods", "built_in": METHODS.items()}
    if request.method == "POST":
        try:
            table = chosen_table(request, context)
            name, tuned = request.POST.get("method", ""), "tuned" in request.POST
            name = own_methods.add_method(study, name, table, tuned)
            messages.success(request, f"{name} is now part of the comparison.")
            return redirect("admin:study", study.slug)
        except InputError as refusal:
            context["error"] = refusal
    context["own_picks"] = own_picks(study, list(rated_items(study.main_items).values()))
    return _page(request, study, "own_methods", "Methods", **context)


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
