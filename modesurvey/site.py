"""The dashboard: Django's admin site, with the researcher's pages in the place of its own."""

from collections.abc import Callable
from functools import wraps
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from django.contrib.admin import AdminSite
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path

from analysis.views import urls as analysis
from analysis.views.options import options_of, query
from survey.models import Study
from survey.researcher import urls as survey
from survey.researcher.double_clicks import once
from survey.researcher.login import ThrottledLoginForm
from survey.researcher.responses import researcher
from survey.researcher.studies import studies_view
from survey.teams import studies_of


def _for_members(view: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a view the study in the place of its slug, and only for those who may see it."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: object) -> Any:
        study = studies_of(researcher(request)).filter(slug=slug).first()
        was_last_changed = request.session.get("changed") == slug
        if not study and was_last_changed:  # Back, after deleting or leaving it
            return redirect("admin:index")
        if not study:
            raise Http404
        if request.method == "POST" and not was_last_changed:
            request.session["changed"] = slug
        return _keeping_switches(view(request, study, **arguments), request, study)

    return guarded


def _keeping_switches(response: Any, request: HttpRequest, study: Study) -> Any:
    """Lets the choice of who is counted follow a page's links, and a redirect within the study."""
    switches, target = query(options_of(request)), urlsplit(response.get("Location", ""))
    if isinstance(response, TemplateResponse):
        response.context_data = {"query": switches} | dict(response.context_data or {})
    elif target.path.startswith(study.dashboard_url) and not target.query:
        response["Location"] = target._replace(query=switches.removeprefix("?")).geturl()
    return response


def _without_nul(view: Callable[..., Any]) -> Callable[..., Any]:
    """Refuses the NUL character, which PostgreSQL can neither hold nor search for."""

    @wraps(view)
    def checked(request: HttpRequest, *arguments: object, **options: object) -> Any:
        fields = chain(request.GET.lists(), request.POST.lists())
        if "\0" in request.path or any("\0" in text for _, texts in fields for text in texts):
            raise BadRequest
        return view(request, *arguments, **options)

    return checked


class DashboardSite(AdminSite):
    site_header = site_title = "modesurvey"
    site_url = None
    enable_nav_sidebar = False
    login_form = ThrottledLoginForm

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(_without_nul(once(view)), cacheable)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        below_a_study = [
            ("studies/<slug:slug>/" + route, _for_members(view), name)
            for route, view, name in [*analysis.STUDY_PAGES, *survey.STUDY_PAGES]
        ]
        own = [
            path(route, self.admin_view(view, cacheable=name == "picture"), name=name)
            for route, view, name in [*analysis.PAGES, *survey.PAGES, *below_a_study]
        ]
        return [*own, *super().get_urls()]

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return studies_view(request)
