"""Planning a stored study: finding its pilot, and the one function behind the page and command."""

import math
from dataclasses import replace
from statistics import median

import numpy as np

from analysis.agreement.ratings import Ratings
from analysis.planning.crowd_model import StudySize
from analysis.planning.pilot import NEEDS, Pilot, PlannedStudy, is_enough
from analysis.planning.plan_words import PlanRecord, record_of
from analysis.planning.planner import advise
from analysis.planning.request import PlanRequest
from analysis.study.item_kinds import KINDS, check_has_kind
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.items import method_keys
from analysis.study.stored.loading import results_of
from analysis.study.stored.study_kinds import kinds_of
from generator.errors import InputError
from generator.progress import Progress, unwatched
from survey import exclusion
from survey.counting import who_counts
from survey.design.resizing import why_not_plannable
from survey.models import Study
from survey.viewing import view

SIMULATED_RESPONDENTS, USUAL_RESPONDENTS = 60, 30
LEAST_TIMED, MOST_TIMED = 3, 1000


def plan_of(
    study: Study, request: PlanRequest, other: Study | None = None, progress: Progress = unwatched
) -> PlanRecord:
    """Returns the plan. The pilot is `other`, or else the study itself, simulated if need be."""
    if cause := why_not_plannable(study):
        raise InputError(cause)
    if other and other.answers_are_counts != study.answers_are_counts:
        raise InputError(f"{other} cannot be the pilot: only one study’s answers are counts.")
    progress("Reading the pilot", 0, 1)
    check_has_kind(study.slug, kinds_of(study), request.kind)
    own = results_of(study, Options(kind=request.kind), progress=progress)
    if other and (kind := own.dataset.kind) not in kinds_of(other):
        raise InputError(f"{other} cannot be the pilot: it has no {KINDS[kind]}.")
    source, request = other or study, _as_preregistered(request, own)
    results = results_of(other, Options(kind=kind), progress=progress) if other else own
    if failed := [results.failures[key] for key in request.methods if key in results.failures]:
        raise InputError(failed[0])
    ratings, simulated = results.ratings, source.simulated
    if not is_enough(ratings):
        if other:
            raise InputError(f"{other} cannot be the pilot, which needs {NEEDS}.")
        ratings, simulated = _simulated(study, own), True
    planned = _planned(study, own)
    keys = [key for key in results.ks if key in planned.methods]
    pilot = Pilot(
        source.slug,
        simulated,
        ratings,
        np.array([results.ks[key] for key in keys], np.intp).reshape(-1, len(results.items)),
        {key: results.labels[key] for key in keys},
        *_pace(source),
        frozenset(results.in_sample),
        (*results.notes, *_on_kind(own)),
    )
    return record_of(advise(pilot, planned, request, progress), pilot, planned, request)


def _on_kind(own: Results) -> list[str]:
    kind = own.options.kind
    return [f"This plans the {KINDS[kind]}. The other items add to the time only."] if kind else []


def _as_preregistered(request: PlanRequest, own: Results) -> PlanRequest:
    """Returns the request for the study's primary comparison, unless it names other methods."""
    record = own.dataset.preregistered
    keys = record.frozen["primary"] if record else []
    if len(keys) == 2 and set(request.methods) <= set(keys) <= own.ks.keys():
        return replace(request, methods=keys, primary=True)
    return request


def _planned(study: Study, own: Results) -> PlannedStudy:
    count = len(own.items)
    each = math.ceil((study.items_per_respondent or study.item_count) * count / study.item_count)
    counted = 0 if study.simulated else own.ratings.raters
    return PlannedStudy(
        StudySize(count, study.quota or counted or USUAL_RESPONDENTS, each),
        np.bincount(own.dataset.samples),
        study.shown_count - each,
        frozenset(method_keys(study, own.dataset.kind)),
        frozenset(own.in_sample),
        len(study.options),
    )


def _simulated(study: Study, own: Results) -> Ratings:
    """Returns simulated answers to every main item. They are not stored."""
    shown = [[item.position for item in own.items]] * SIMULATED_RESPONDENTS
    answers = view(study, shown, np.random.default_rng(0)).count.reshape(len(shown), -1)
    return Ratings.of_table(answers, len(study.options), own.dataset.samples)


def _pace(study: Study) -> tuple[float, int]:
    """Returns the seconds for an item, and how many respondents' times they come from."""
    timed = study.respondents.filter(**who_counts()).exclude(seconds=[]).order_by("pk")
    found = (exclusion.pace(*each) for each in timed.values_list("seconds", "pages")[:MOST_TIMED])
    if len(paces := [each for each in found if each]) < LEAST_TIMED:
        return study.seconds_per_item, 0
    # The median, as panels use it, since someone who leaves the page open spoils a mean.
    return median(paces), len(paces)
