"""Several studies together: choosing them, and their results at the address studies/one+two/."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from analysis.study.figures.study_figures import FIGURES
from analysis.study.latex import LATEX_TABLES
from analysis.study.pooling.compatibility import check_count
from analysis.study.sections import SECTIONS, Context
from analysis.study.stored.exports import TABLES
from analysis.study.stored.plain_tables import csv_lines, with_columns
from analysis.study.stored.pooled_studies import PooledStudies
from analysis.views.curves_page import asked_of
from analysis.views.downloads import download_name, figure_file, figure_response
from analysis.views.options import options_of, query
from analysis.views.result_pages import (
    item_parts,
    navigation,
    section_parts,
    shared_context,
    to_findings,
)
from analysis.views.waiting import first_computed
from generator.drawing import FORMATS
from generator.errors import InputError
from survey.researcher.responses import counts, download, page, researcher
from survey.teams import studies_of

View = Callable[..., HttpResponseBase]


def choice_view(request: HttpRequest) -> HttpResponse:
    chosen = list(dict.fromkeys(request.GET.getlist("study")))
    if "go" not in request.GET:
        return _choice(request, chosen)
    chosen = list(
        studies_of(researcher(request))
        .filter(slug__in=chosen)
        .order_by("slug")
        .values_list("slug", flat=True)
    )
    if len(chosen) < 2:
        return _choice(request, chosen, "Tick two studies or more.")
    return redirect("admin:study", "+".join(chosen))


def _choice(request: HttpRequest, chosen: Sequence[str], error: str = "") -> HttpResponse:
    studies = studies_of(researcher(request)).exclude(item_count=0).order_by("simulated", "slug")
    context: dict[str, Any] = {"studies": studies, "chosen": chosen, "error": error}
    return page(request, "analysis/pool_choice", "Analyse together", **context)


def of_visible_studies(view: View) -> View:
    """Gives a view the studies in the place of their slugs, if the researcher may see them all."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        slugs = slug.split("+")
        try:
            check_count(len(slugs))
            found = studies_of(researcher(request)).in_bulk(slugs, field_name="slug")
            if len(found) < len(slugs):
                raise Http404
            pooled = PooledStudies([found[each] for each in slugs], options_of(request))
        except InputError as refusal:
            response = _choice(request, slugs, str(refusal))
            response.status_code = 200 if request.path.endswith("/") else 409  # no file to save
            return response
        return view(request, pooled, **arguments)

    return guarded


def section_view(
    request: HttpRequest, pooled: PooledStudies, section: str = "overview"
) -> HttpResponse:
    if section not in SECTIONS:
        raise Http404
    if cause := pooled.offer.why_not(section):
        return to_findings(request, pooled, section, cause)
    if waiting := _waiting(request, pooled, SECTIONS[section].needs):
        return waiting
    parts = section_parts(_shared(pooled), section, asked_of(request))
    title = pooled.title if section == "overview" else SECTIONS[section].title
    return _page(request, pooled, "pool", parts | {"section": section, "title": title})


def item_view(request: HttpRequest, pooled: PooledStudies, position: int) -> HttpResponse:
    positions = range(1, len(pooled.pool.homes) + 1)
    if position not in positions:
        raise Http404
    return _waiting(request, pooled, ["methods"]) or _page(
        request, pooled, "item", item_parts(_shared(pooled), position, positions)
    )


def table_view(
    request: HttpRequest, pooled: PooledStudies, table: str, position: int | None = None
) -> HttpResponse:
    items, options = pooled.results.items, pooled.results.options
    has_item = position is None or 1 <= position <= len(items)
    if table not in pooled.offer.among(TABLES) or not has_item:
        raise Http404
    if table == "robustness":  # no other page has waited for its seeds
        its_page = reverse("admin:study", args=[pooled.slug, table]) + query(options)
        if waiting := _waiting(request, pooled, SECTIONS[table].needs, its_page):
            return waiting
    rows = pooled.rows(table)
    if position:
        header, *rest = rows
        if header[0] != "item":
            raise Http404
        rows = [header, *(row for row in rest if row[0] == items[position - 1].name)]
    name = download_name(pooled, options, table, position) + ".csv"
    return download(
        "".join(with_columns(csv_lines(rows), options.added_columns(table))), "text/csv", name
    )


def latex_view(request: HttpRequest, pooled: PooledStudies, table: str) -> HttpResponse:
    if table not in pooled.offer.among(LATEX_TABLES):
        raise Http404
    name = download_name(pooled, pooled.results.options, table) + ".tex"
    return download(LATEX_TABLES[table](pooled.results), "application/x-tex", name)


def figure_view(
    request: HttpRequest, pooled: PooledStudies, figure: str, format: str
) -> HttpResponse:
    if format not in FORMATS or figure not in pooled.offer.among(FIGURES):
        raise Http404
    name = download_name(pooled, pooled.results.options, figure) + f".{format}"
    return figure_response(figure_file(FIGURES[figure].plot(pooled.results), format), format, name)


def _waiting(
    request: HttpRequest, pooled: PooledStudies, parts: Sequence[str], then: str = ""
) -> HttpResponse | None:
    kind, studies = pooled.results.dataset.kind, pooled.studies.values()
    jobs = (first_computed(request, study, parts, then, kind) for study in studies)
    return next((each for each in jobs if each), None)


def _shared(pooled: PooledStudies) -> Context:
    totals = Counter[str]()
    for study in pooled.studies.values():
        totals.update(counts(study))
    return shared_context(pooled, pooled.results, dict(totals), pooled.pool.homes)


def _page(
    request: HttpRequest, pooled: PooledStudies, template: str, parts: Context
) -> HttpResponse:
    response = page(request, f"analysis/{template}", **parts)
    own = navigation(request, pooled.offer, pooled.kinds) | {"study": pooled}
    response.context_data = (response.context_data or {}) | own
    return response
