"""The researcher's pages. analysis.site puts each behind the admin's login."""

import io

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from analysis import presentation
from analysis.methods import METHODS
from analysis.results import Results
from analysis.tables import TABLES, write_csv
from generator.histogram import bin_values
from generator.stimuli import values_of
from survey.models import Respondent, Study


def _studies() -> QuerySet[Study]:
    return Study.objects.defer("definition").annotate(
        started=Count("respondents"),
        finished=Count("respondents", filter=Q(respondents__finished=True)),
        imported=Count("respondents", filter=Q(respondents__source=Respondent.Source.IMPORTED)),
    )


def _results(request: HttpRequest, slug: str, position: int | None = None) -> Results:
    study = get_object_or_404(_studies(), slug=slug)
    results = Results(study, "unfinished" in request.GET, position)
    if not results.items:
        raise Http404
    return results


def _page(request: HttpRequest, template: str, title: str, **context: object) -> TemplateResponse:
    context |= admin.site.each_context(request)
    context |= {"title": title, "query": "?unfinished" if "unfinished" in request.GET else ""}
    return TemplateResponse(request, f"analysis/{template}.html", context)


def _link(request: HttpRequest, study: Study) -> str:
    return study.link(request.build_absolute_uri("/").rstrip("/"))


def studies_view(request: HttpRequest) -> HttpResponse:
    studies = [(study, _link(request, study)) for study in _studies().order_by("simulated", "slug")]
    return _page(request, "studies", "Studies", studies=studies)


def study_view(request: HttpRequest, slug: str) -> HttpResponse:
    results = _results(request, slug)
    return _page(
        request,
        "study",
        results.study.title,
        study=results.study,
        link=_link(request, results.study),
        respondents=results.respondents,
        groups=presentation.agreement_groups(results),
        items=[presentation.item_summary(each) for each in results.by_item],
        methods=METHODS.values(),
        tables=TABLES.items(),
    )


def item_view(request: HttpRequest, slug: str, position: int) -> HttpResponse:
    results = _results(request, slug, position)
    summary = presentation.item_summary(results.by_item[0])
    title = f"Item {results.items[0].name}"
    return _page(request, "item", title, study=results.study, summary=summary)


def figure_view(request: HttpRequest, slug: str, position: int, figure: str) -> HttpResponse:
    # No other page needs matplotlib.
    from analysis.figures import centers_figure, curve_figure

    result = _results(request, slug, position).by_item[0]
    if figure == "centers":
        markup = centers_figure(bin_values(values_of(result.item), result.item.bins), result.picks)
    elif figure in presentation.CURVES:
        markup = curve_figure(result.sweep, figure)
    else:
        raise Http404
    return HttpResponse(markup, content_type="image/svg+xml")


def table_view(
    request: HttpRequest, slug: str, table: str, position: int | None = None
) -> HttpResponse:
    if table not in TABLES:
        raise Http404
    results = _results(request, slug, position)
    text = io.StringIO()
    write_csv(results, table, text)
    name = [slug, table]
    if position:
        name.append(f"item-{position}")
    if results.study.simulated and "simulated" not in slug:
        name.append("simulated")
    disposition = content_disposition_header(True, "-".join(name) + ".csv")
    return HttpResponse(
        text.getvalue(),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@require_POST
@transaction.atomic
def change_study_view(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug).locked()
    match request.POST.get("action"):
        case "open":
            study.state = Study.State.OPEN
            done = "The study is open."
        case "close":
            study.state = Study.State.CLOSED
            done = "The study is closed. Those under way may still finish."
        case "remove_simulated":
            study.respondents.filter(source=Respondent.Source.SIMULATED).delete()
            study.simulated = False
            done = "The simulated respondents are removed."
        case _:
            return HttpResponseBadRequest("Unknown action.")
    study.save(update_fields=["state", "simulated"])
    messages.success(request, done)
    return redirect("admin:study", slug)
