"""Tables, figures and the replication package, as files."""

import io

from django.http import Http404, HttpRequest, HttpResponse

from analysis.study.catalogue import TABLES, write_csv
from analysis.study.figures import FIGURES, item_plots
from analysis.study.latex import agreement_latex
from analysis.study.report.package import write_package
from analysis.views.options import results_for
from generator.drawing import render, svg
from survey.models import Study
from survey.researcher.responses import download

FILE_TYPES = {"png": "image/png", "pdf": "application/pdf"}


def _name(study: Study, content: str, position: int | None = None) -> str:
    parts = [study.slug, content, position and f"item-{position}"]
    if study.simulated and "simulated" not in study.slug:
        parts.append("simulated")
    return "-".join(map(str, filter(None, parts)))


def table_view(
    request: HttpRequest, study: Study, table: str, position: int | None = None
) -> HttpResponse:
    if table not in TABLES:
        raise Http404
    text = io.StringIO()
    write_csv(results_for(request, study, position), table, text)
    return download(text.getvalue(), "text/csv", _name(study, table, position) + ".csv")


def latex_view(request: HttpRequest, study: Study) -> HttpResponse:
    text = agreement_latex(results_for(request, study))
    return download(text, "application/x-tex", _name(study, "agreement") + ".tex")


def figure_view(
    request: HttpRequest, study: Study, figure: str, format: str, position: int | None = None
) -> HttpResponse:
    results = results_for(request, study, position)
    if position:
        plot = item_plots(results.items[0], results.analyses[0]).get(figure)
    else:
        plot = FIGURES[figure].plot(results) if figure in FIGURES else None
    if plot is None or format not in {"svg", *FILE_TYPES}:
        raise Http404
    if format == "svg":
        return HttpResponse(svg(*plot), content_type="image/svg+xml")
    name = f"{_name(study, figure, position)}.{format}"
    return download(render(*plot, format), FILE_TYPES[format], name)


def report_view(request: HttpRequest, study: Study) -> HttpResponse:
    content = io.BytesIO()
    write_package(results_for(request, study), content)
    return download(content.getvalue(), "application/zip", _name(study, "report") + ".zip")
