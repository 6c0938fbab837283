"""The figure of an item's marks as a file, for one study or for several together."""

from django.http import Http404, HttpRequest, HttpResponse

from analysis.study.marks.marked_study import asks_splits
from analysis.study.marks.split_figures import marks_sketch
from analysis.study.results import Results
from analysis.study.stored.loading import results_of
from analysis.study.stored.pooled_studies import PooledStudies
from analysis.views.downloads import download_name, figure_file, figure_response
from analysis.views.options import check_has_items, options_of
from generator.drawing import FORMATS
from survey.models import Study


def marks_view(request: HttpRequest, study: Study, position: int, format: str) -> HttpResponse:
    check_has_items(study, position)
    return _file(study, results_of(study, options_of(request), position), position, format)


def pooled_marks_view(
    request: HttpRequest, pooled: PooledStudies, position: int, format: str
) -> HttpResponse:
    if not 1 <= position <= len(pooled.results.items):
        raise Http404
    return _file(pooled, pooled.results, position, format)


def _file(
    study: Study | PooledStudies, results: Results, position: int, format: str
) -> HttpResponse:
    if format not in FORMATS or not asks_splits(results.dataset):
        raise Http404
    name = download_name(study, results.options, "marks", position) + f".{format}"
    plot = marks_sketch(results, results.index_of(position)).plot()
    return figure_response(figure_file(plot, format), format, name)
