"""The studies of `serve --demo`."""

from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from survey.models import Study

PUBLISHED = "published"
# Each simulated study, with the built-in design that it shows.
SIMULATED = {f"{design}-simulated": design for design in (PUBLISHED, "thresholds", "charts")}
SIMULATED_RESPONDENTS = 40


def missing() -> set[str]:
    return {PUBLISHED, *SIMULATED} - set(Study.objects.values_list("slug", flat=True))


def marker() -> Path:
    return Path(settings.DATA_FOLDER, "demo-added")


def settle() -> None:
    """Records that a study of the demo that is missing from now on was deleted on purpose."""
    marker().write_text("Delete this file, and `serve --demo` adds its missing studies again.\n")


def is_settled() -> bool:
    # A database without an account has never been served, whatever this folder held before.
    return marker().exists() and User.objects.exists()


def create() -> None:
    """Adds the studies that are missing, and leaves the others as they are."""
    # The server imports this module, and must not load the scientific packages.
    from survey.design.creation import create_study
    from survey.design.study_file import read_study
    from survey.simulation import simulate

    if PUBLISHED in missing():
        create_study(PUBLISHED, read_study(PUBLISHED)[1], opened=True)
    for slug in sorted(missing()):
        with transaction.atomic():
            simulate(create_study(slug, read_study(SIMULATED[slug])[1]), SIMULATED_RESPONDENTS)
