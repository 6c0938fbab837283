"""The Curves page and its figure, which follow the reader's choice of factors and methods."""

import hashlib
import json
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from analysis.study.curve_choice import CurveChoice, described
from analysis.study.curve_figure import curves_plot
from analysis.study.results import Results
from analysis.study.stored.loading import results_of
from analysis.study.stored.result_cache import cached_result
from analysis.views.downloads import FILE_TYPES, file_name
from analysis.views.options import check_has_items, options_of, query
from analysis.views.result_pages import results_page, shared_context
from analysis.views.waiting import first_computed
from generator.drawing import FORMATS, render
from survey.models import Study
from survey.researcher.responses import download

TYPES = FILE_TYPES | {"svg": "image/svg+xml"}


def _asked(request: HttpRequest) -> tuple[str, str, list[str] | None]:
    methods = request.GET.getlist("method") if "method" in request.GET else None
    return request.GET.get("factor", ""), request.GET.get("by", ""), methods


def curves_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    options, asked = options_of(request), _asked(request)
    if not study.item_count or not study.answers_are_counts:
        return redirect(study.dashboard_url + query(options))
    if waiting := first_computed(request, study, ["methods"]):
        return waiting

    def make() -> bytes:
        results = results_of(study, options)
        context = _context(study, results, CurveChoice.of(results, *asked)) | {"path": request.path}
        templates = {"basis": "analysis/_basis.html", "body": "analysis/sections/curves.html"}
        return json.dumps(
            {key: render_to_string(name, context) for key, name in templates.items()}
        ).encode()

    key = f"page curves {hashlib.sha256(repr(asked).encode()).hexdigest()}"
    parts = json.loads(cached_result(study, options, key, make))
    return results_page(request, study, "study", "Curves", section="curves", **parts)


def _context(study: Study, results: Results, choice: CurveChoice | None) -> dict[str, Any]:
    context = shared_context(study, results)
    if choice is None:
        return context

    def chosen(switches: str) -> str:
        return f"{switches}{'&' if switches else '?'}{choice.query}"

    return context | {
        "charts": [described(results, choice)],
        "choice": choice,
        "formats": list(FORMATS),
        "seconds": list(filter(None, results.curves.panels[choice.factor])),
        "figure_query": chosen(context["query"]),
        "toggled": {key: chosen(switches) for key, switches in context["toggled"].items()},
    }


def curves_figure_view(request: HttpRequest, study: Study, format: str) -> HttpResponse:
    check_has_items(study)
    results = results_of(study, options := options_of(request))
    if format not in FORMATS:
        raise Http404
    if not (choice := CurveChoice.of(results, *_asked(request))):  # its page says why
        return redirect(reverse("admin:curves", args=[study.slug]) + query(options))
    name = f"{file_name(study, options, choice.file_name)}.{format}"
    return download(render(*curves_plot(results, choice), format), TYPES[format], name)
