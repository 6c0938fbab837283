"""This app's jobs. Every process loads this module, so each job imports what it needs."""

import io
import json
from typing import Any

from analysis.models import STAGES
from analysis.study.result_options import Options
from generator.errors import InputError
from survey import cache
from survey.jobs import queue
from survey.jobs.running import Attempt
from survey.models import Cached, Job, Study

REPORT = "report"  # its key in the cache, which holds one for each study
REPORT_TRIES = 3
PLAN, PLANS_KEPT = "plan", 20


def on_items_made(study: Study, **signal: Any) -> None:
    # Not sent: it starts once a worker finds it, by when further edits may have come.
    if not study.jobs.filter(title=STAGES["methods"], state=Job.State.WAITING).exists():
        add_methods_job(study, "methods")


def add_methods_job(study: Study, part: str) -> Job:
    return queue.add(run_methods, {"part": part}, study=study, title=STAGES[part])


def run_methods(attempt: Attempt, part: str) -> None:
    from analysis.study.stored.method_cache import compute_missing

    compute_missing(attempt.study, part, attempt.progress)
    attempt.finish()


def make_report(attempt: Attempt, options: dict[str, Any], address: str) -> None:
    from analysis.study.report.package import write_package
    from analysis.study.stored.result_cache import result_stamp

    # Replacing a large package in one transaction would hold up saves twice as long.
    Cached.objects.filter(study=attempt.study, key=REPORT).delete()
    for _ in range(REPORT_TRIES):
        study, chosen, package = attempt.study, Options(**options), io.BytesIO()
        stamp = result_stamp(study, chosen)
        write_package(study, chosen, package, attempt.progress)
        if cache.keep(study, REPORT, stamp, package.getvalue()):
            return attempt.finish("The replication package is ready.", f"{address}made={stamp}")
    raise InputError("Answers kept being withdrawn while the package was made. Try again later.")


def make_plan(
    attempt: Attempt, wishes: dict[str, Any], pilot: int | None, key: str, stamp: str
) -> None:
    from analysis.planning.request import PlanRequest
    from analysis.study.stored.plans import plan_of

    study = attempt.study
    # It is kept with the pilot, so that it goes when one of the answers behind it does.
    source = Study.objects.filter(pk=pilot or study.pk).first()
    if source is None:
        raise InputError("The pilot was deleted meanwhile.")
    try:
        plan = plan_of(study, PlanRequest(**wishes), source if pilot else None, attempt.progress)
    except InputError as error:  # shown beside the form, where it can be mended
        plan = {"refusal": str(error)}
    cache.keep(source, key, stamp, json.dumps(plan).encode())
    kept = Cached.objects.filter(study=source, key__startswith=PLAN).order_by("-pk")
    kept.filter(pk__in=list(kept.values_list("pk", flat=True)[PLANS_KEPT:])).delete()
    attempt.finish()
