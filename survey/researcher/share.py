"""The respondents' link, with a QR code to show to a class."""

import segno
from django.http import HttpRequest, HttpResponse

from survey.models import Study
from survey.pages import origin_of
from survey.researcher.shell import page


def share_view(request: HttpRequest, study: Study) -> HttpResponse:
    code = segno.make_qr(study.link(origin_of(request)), error="m")
    picture = code.png_data_uri(scale=24)
    return page(request, "researcher/share", "Share", study, picture=picture)
