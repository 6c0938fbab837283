"""The dashboard's front page, which lists the user's studies."""

from django.http import HttpRequest, HttpResponse

from survey.researcher.responses import counts, page, researcher
from survey.respondent.pages import origin_of
from survey.teams import studies_of


def studies_view(request: HttpRequest) -> HttpResponse:
    studies = studies_of(researcher(request)).order_by("simulated", "slug")
    rows = [(study, study.link(origin_of(request)), counts(study)) for study in studies]
    own = set(researcher(request).studies.values_list("pk", flat=True))
    return page(request, "researcher/studies", "Studies", studies=rows, own=own)
