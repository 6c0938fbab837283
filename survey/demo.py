"""The studies of `serve --demo`."""

from django.db import transaction

from survey.models import Study

PUBLISHED = "published"
SIMULATED = "published-simulated"
SIMULATED_RESPONDENTS = 40


def missing() -> set[str]:
    return {PUBLISHED, SIMULATED} - set(Study.objects.values_list("slug", flat=True))


def create() -> None:
    """Add those that are missing, and leave the others as they are."""
    # The server imports this module, and must not load the scientific packages.
    from survey.creation import create_study
    from survey.simulation import simulate
    from survey.study_file import read_study

    if PUBLISHED in missing():
        create_study(read_study(PUBLISHED), Study.State.OPEN)
    if SIMULATED in missing():
        with transaction.atomic():
            simulate(create_study(read_study(PUBLISHED, SIMULATED)), SIMULATED_RESPONDENTS)
