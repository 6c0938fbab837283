"""The Curves page's parts and its figure, which follow the reader's choice."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from analysis.study.curves.curve_choice import CurveChoice, described
from analysis.study.curves.curve_figure import curves_plot
from analysis.study.results import Results
from analysis.study.sections import Context
from analysis.study.stored.loading import results_of
from analysis.study.stored.pooled_studies import PooledStudies
from analysis.views.downloads import FILE_TYPES, download_name
from analysis.views.options import check_has_items, options_of, query
from generator.drawing import FORMATS, render
from survey.models import Study
from survey.researcher.responses import download

TYPES = FILE_TYPES | {"svg": "image/svg+xml"}

# The factor, the second factor and the methods, as an address names them.
Asked = tuple[str, str, list[str] | None]


def asked_of(request: HttpRequest) -> Asked:
    methods = request.GET.getlist("method") if "method" in request.GET else None
    return request.GET.get("factor", ""), request.GET.get("by", ""), methods


def curves_context(shared: Context, asked: Asked) -> Context:
    results = shared["results"]
    if not (choice := CurveChoice.of(results, *asked)):
        return shared

    def chosen(switches: str) -> str:
        return f"{switches}{'&' if switches else '?'}{choice.query}"

    return shared | {
        "charts": [described(results, choice)],
        "choice": choice,
        "formats": list(FORMATS),
        "seconds": list(filter(None, results.curves.panels[choice.factor])),
        "figure_query": chosen(shared["query"]),
        "toggled": {key: chosen(switches) for key, switches in shared["toggled"].items()},
    }


def curves_figure_view(request: HttpRequest, study: Study, format: str) -> HttpResponse:
    check_has_items(study)
    return _figure(request, study, results_of(study, options_of(request)), format)


def pooled_figure_view(request: HttpRequest, pooled: PooledStudies, format: str) -> HttpResponse:
    return _figure(request, pooled, pooled.results, format)


def _figure(
    request: HttpRequest, study: Study | PooledStudies, results: Results, format: str
) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    if not (choice := CurveChoice.of(results, *asked_of(request))):  # its page says why
        its_page = reverse("admin:study", args=[study.slug, "curves"])
        return redirect(its_page + query(results.options))
    name = f"{download_name(study, results.options, choice.file_name)}.{format}"
    return download(render(*curves_plot(results, choice), format), TYPES[format], name)
