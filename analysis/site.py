"""The Django admin, with the dashboard as its front page."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path

PAGES = [
    ("study", ""),
    ("change_study", "change/"),
    ("table", "<slug:table>.csv"),
    ("item", "items/<int:position>/"),
    ("table", "items/<int:position>/<slug:table>.csv"),
    ("figure", "items/<int:position>/<slug:figure>.svg"),
]


def _on_first_use(name: str) -> Callable[..., Any]:
    """The views need the scientific packages, which serving respondents must not load."""

    def view(request: HttpRequest, **arguments: object) -> Any:
        return getattr(import_module("analysis.views"), f"{name}_view")(request, **arguments)

    return view


class DashboardSite(AdminSite):
    site_header = site_title = "modesurvey"
    site_url = None
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        own = [
            path(f"studies/<slug:slug>/{route}", self.admin_view(_on_first_use(name)), name=name)
            for name, route in PAGES
        ]
        return [*own, *super().get_urls()]

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        response: TemplateResponse = _on_first_use("studies")(request)
        return response
