"""Pages and files of results, kept until anything that they show changes."""

import hashlib
from collections.abc import Callable
from dataclasses import astuple

from django.conf import settings

from analysis.clusters.plane_methods import PLANE_METHODS
from analysis.models import OwnMethod, Preregistration
from analysis.study.picks.method_runs import PARTS, versions_of
from analysis.study.picks.scatter_runs import scatter_versions
from analysis.study.result_options import Options
from analysis.study.stored.items import method_notes
from survey import cache
from survey.models import Study

# Raise it when a figure, an interval or a verdict changes between releases.
STATISTICS_VERSION = 3


def result_stamp(study: Study, options: Options) -> str:
    """Returns a text that changes with anything that results show."""
    sources = [
        options,
        cache.stamp_of(study),
        study.is_overdue,  # from then on, late answers are counted apart
        list(OwnMethod.objects.filter(study=study).values_list("name", "picks", "tuned")),
        list(Preregistration.objects.filter(study=study).values_list("pk", "notes")),
        [versions_of(part) for part in PARTS],
        scatter_versions(PLANE_METHODS),
        method_notes(study),
        settings.VERSION,
        STATISTICS_VERSION,
    ]
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def cached_result(study: Study, options: Options, name: str, make: Callable[[], bytes]) -> bytes:
    """Returns what `make` returns, which it calls only if something has changed."""
    return cache.cached(study, f"{name} {astuple(options)}", make, result_stamp(study, options))
