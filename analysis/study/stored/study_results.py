"""A study's results, from its dataset and the methods' stored outputs."""

from functools import partial

from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.items import main_items
from analysis.study.stored.loading import dataset_of
from analysis.study.stored.method_cache import outputs_of
from generator.progress import Progress, unwatched
from survey.models import Study


def results_of(
    study: Study, options: Options, position: int | None = None, progress: Progress = unwatched
) -> Results:
    """Returns the results of the study, or of its item at `position`."""
    stored = partial(outputs_of, main_items(study, position), progress=progress)
    return Results(dataset_of(study, position), options, stored)
