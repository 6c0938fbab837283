"""The pages of results."""

import json
from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from analysis.study import quality
from analysis.study.offered import offered, why_not_offered
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, Context, item_rows
from analysis.study.stored.exports import TABLES
from analysis.study.stored.items import method_keys
from analysis.study.stored.loading import results_of
from analysis.study.stored.result_cache import cached_result
from analysis.views.options import check_has_items, options_of, query, toggled
from analysis.views.waiting import first_computed
from survey.models import Study
from survey.researcher.responses import counts, page
from survey.respondent import bursts


def results_page(
    request: HttpRequest, study: Study, template: str, title: str, **context: object
) -> HttpResponse:
    methods = method_keys(study)
    context["sections"] = offered(SECTIONS, methods).items()
    context["tables"] = offered(TABLES, methods).items()
    context |= {"query": query(options_of(request)), "has_methods": bool(methods)}
    return page(request, f"analysis/{template}", title, study, **context)


def study_view(request: HttpRequest, study: Study, section: str = "overview") -> HttpResponseBase:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    if section not in SECTIONS:
        raise Http404
    if why_not_offered(section, method_keys(study)):  # a link from before the methods changed
        return redirect(study.dashboard_url + query(options_of(request)))
    return first_computed(request, study, SECTIONS[section].needs) or results_page(
        request,
        study,
        "study",
        study.title if section == "overview" else SECTIONS[section].title,
        section=section,
        flags=bursts,
        options=options_of(request),
        **_kept(_section_parts, study, options_of(request), section),
    )


def item_view(request: HttpRequest, study: Study, position: int) -> HttpResponse:
    check_has_items(study, position)
    parts = _kept(_item_parts, study, options_of(request), position)
    return results_page(request, study, "item", **parts)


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
    context = SECTIONS[section].context(results) | _shared(study, results)
    parts = {
        "counts": context["counts"],
        "respondents": results.ratings.raters,
        "notes": results.notes,
    }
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
        "path": reverse("admin:item", args=[study.slug, position]),
        "family": recipe.pop("family"),
        "recipe": ", ".join(f"{key} = {value}" for key, value in recipe.items()),
        "previous": positions.filter(position__lt=position).last(),
        "next": positions.filter(position__gt=position).first(),
    }
    body = render_to_string("analysis/_item.html", row | _shared(study, results) | context)
    return {"title": title, "body": body}


def _shared(study: Study, results: Results) -> Context:
    return {
        "study": study,
        "results": results,
        "query": query(results.options),
        "toggled": toggled(results.options),
        "counts": counts(study),
        "exclusions": quality.exclusions(results),
        "digests": dict(study.items.values_list("position", "picture_digest")),
    }
