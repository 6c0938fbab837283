"""Tables, figures and the replication package, as files."""

import io
from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from analysis.study.figures.item_figures import item_plot
from analysis.study.figures.scatter_figures import scatter_plot
from analysis.study.figures.study_figures import FIGURES
from analysis.study.item_kinds import kind_of_chart
from analysis.study.latex import LATEX_TABLES
from analysis.study.picks.method_runs import PARTS, Analysis
from analysis.study.result_options import Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.stored.exports import TABLES, write_csv
from analysis.study.stored.items import compared_methods, main_items, offer_of, rated_items
from analysis.study.stored.loading import results_of
from analysis.study.stored.method_cache import outputs_of
from analysis.study.stored.pooled_studies import PooledStudies
from analysis.study.stored.result_cache import cached_result
from analysis.study.stored.study_kinds import settled
from analysis.views.options import check_has_items, options_of, query
from analysis.views.waiting import first_computed, report_or_job
from generator.drawing import FORMATS, Plot, render, svg
from survey.models import Study
from survey.researcher.responses import download

FILE_TYPES = {"png": "image/png", "pdf": "application/pdf"}


def download_name(
    study: Study | PooledStudies, options: Options, content: str, position: int | None = None
) -> str:
    parts = [study.slug, content, f"item-{position}" if position else options.kind_in(content)]
    if options.also_counted:
        parts.append("with-" + "-and-".join(options.also_counted))
    if study.simulated and "simulated" not in study.slug:
        parts.append("simulated")
    return "-".join(map(str, filter(None, parts)))


def table_view(
    request: HttpRequest, study: Study, table: str, position: int | None = None
) -> HttpResponse:
    check_has_items(study, position)
    options = settled(study, options_of(request), position)
    if table not in offer_of(study, options.kind).among(TABLES):
        raise Http404
    name = download_name(study, options, table, position) + ".csv"
    if table == "robustness" and not position:  # no other page has waited for its seeds
        its_page = reverse("admin:study", args=[study.slug, table]) + query(options)
        if waiting := first_computed(request, study, PARTS, its_page):
            return waiting

    def make() -> bytes:
        write_csv(study, options, table, text := io.StringIO(), position)
        return text.getvalue().encode()

    # The others would be a second copy of what is stored.
    content = cached_result(study, options, name, make) if table in RESULT_TABLES else make()
    return download(content, "text/csv; charset=utf-8", name)


def latex_view(request: HttpRequest, study: Study, table: str) -> HttpResponse:
    check_has_items(study)
    options = settled(study, options_of(request))
    if table not in offer_of(study, options.kind).among(LATEX_TABLES):
        raise Http404
    name = download_name(study, options, table) + ".tex"
    content = cached_result(
        study, options, name, lambda: LATEX_TABLES[table](results_of(study, options)).encode()
    )
    return download(content, "application/x-tex; charset=utf-8", name)


def figure_view(
    request: HttpRequest, study: Study, figure: str, format: str, position: int | None = None
) -> HttpResponse:
    check_has_items(study, position)
    options = settled(study, options_of(request), position)
    offered = offer_of(study, options.kind).among(FIGURES)
    if format not in FORMATS or not (position or figure in offered):
        raise Http404
    name = download_name(study, options, figure, position) + f".{format}"

    def make() -> bytes:
        if position:
            plot = _item_plot(study, position, figure)
        else:
            plot = FIGURES[figure].plot(results_of(study, options))
        return figure_file(plot, format)

    content = make() if position else cached_result(study, options, name, make)
    return figure_response(content, format, name)


def figure_file(plot: Plot | None, format: str) -> bytes:
    if plot is None:
        raise Http404
    return svg(*plot).encode() if format == "svg" else render(*plot, format)


def figure_response(content: bytes, format: str, name: str) -> HttpResponse:
    if format == "svg":
        return HttpResponse(content, content_type="image/svg+xml")
    return download(content, FILE_TYPES[format], name)


def _item_plot(study: Study, position: int, name: str) -> Plot | None:
    """Returns it without reading any answer, since it shows none."""
    items = main_items(study, position)
    [item] = rated_items(items).values()
    outputs = outputs_of(study, items, "methods").get(item.digest, {})
    found = Analysis.of_item(item, outputs, compared_methods(study, kind_of_chart(item.chart)))
    return (scatter_plot if item.is_scatter else item_plot)(item, found, name)


def report_view(request: HttpRequest, study: Study) -> HttpResponse:
    check_has_items(study)
    options = replace(options_of(request), kind="")  # a package holds both
    package = report_or_job(request, study, options)
    if isinstance(package, HttpResponse):
        return package
    return download(package, "application/zip", download_name(study, options, "report") + ".zip")
