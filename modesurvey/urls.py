from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import TemplateView

from survey import error_pages
from survey.visits import execute


def health(request: HttpRequest) -> HttpResponse:
    execute("SELECT 1")
    return HttpResponse("ok", "text/plain")


urlpatterns = [
    path("s/<slug:slug>/", include("survey.urls")),
    path("health/", health),
    path("", TemplateView.as_view(template_name="home.html")),
    path("admin/", admin.site.urls),
]
handler400, handler404 = error_pages.bad_request, error_pages.not_found
handler500 = error_pages.server_error
