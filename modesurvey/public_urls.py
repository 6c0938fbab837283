"""The pages that need no login, and no scientific package."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import TemplateView

from survey.models import Study
from survey.respondent import error_pages


def health(request: HttpRequest) -> HttpResponse:
    Study.objects.exists()  # fails with the database
    return HttpResponse("ok", "text/plain")


urlpatterns = [
    path("s/<slug:slug>/", include("survey.respondent.urls")),
    path("health/", health),
    path("", TemplateView.as_view(template_name="home.html")),
]
handler400, handler404 = error_pages.bad_request, error_pages.not_found
handler500 = error_pages.server_error
