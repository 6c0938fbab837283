"""The respondents' link, with a QR code to show to a class."""

import segno
from django.http import HttpRequest, HttpResponse

from survey.models import Study
from survey.researcher.responses import page
from survey.respondent.pages import origin_of


def share_view(request: HttpRequest, study: Study) -> HttpResponse:
    code = segno.make_qr(study.link(origin_of(request)), error="m")
    picture = code.png_data_uri(scale=24)
    return page(request, "researcher/share", "Share", study, picture=picture)
