"""The Django admin, with the dashboard as its front page."""

from collections.abc import Callable
from functools import wraps
from itertools import chain
from threading import Lock
from typing import Any

from django.contrib.admin import AdminSite
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path
from django.utils.module_loading import import_string

from survey.researcher.once import once
from survey.researcher.shell import researcher
from survey.teams import studies_of
from survey.throttle import ThrottledLoginForm

PAGES = [
    ("new_study", "new/", "survey.researcher.starting"),
    ("quantify", "quantify/", "analysis.quantifying.views"),
    ("clusters", "clusters/", "analysis.clusters.views"),
    ("password_change", "password_change/", "survey.researcher.accounts"),
    ("accounts", "auth/user/", "survey.researcher.accounts"),
    ("new_account", "auth/user/add/", "survey.researcher.accounts"),
    ("account", "auth/user/<int:number>/change/", "survey.researcher.accounts"),
    ("account_password", "auth/user/<int:number>/password/", "survey.researcher.accounts"),
    ("change_account", "auth/user/<int:number>/<slug:key>/", "survey.researcher.accounts"),
]
# Each page's name, its route below a study, and the module that has its view, NAME_view.
STUDY_PAGES = [
    ("study", "", "analysis.dashboard.views"),
    ("study", "results/<slug:section>/", "analysis.dashboard.views"),
    ("item", "items/<int:position>/", "analysis.dashboard.views"),
    ("own_methods", "methods/", "analysis.dashboard.views"),
    ("table", "<slug:table>.csv", "analysis.dashboard.downloads"),
    ("table", "items/<int:position>/<slug:table>.csv", "analysis.dashboard.downloads"),
    ("latex", "agreement.tex", "analysis.dashboard.downloads"),
    ("report", "report.zip", "analysis.dashboard.downloads"),
    ("figure", "figures/<slug:figure>.<slug:format>", "analysis.dashboard.downloads"),
    ("figure", "items/<int:position>/<slug:figure>.<slug:format>", "analysis.dashboard.downloads"),
    ("design", "design/", "survey.researcher.builder"),
    ("study_file", "design/study.toml", "survey.researcher.builder"),
    ("settings", "design/settings/", "survey.researcher.builder"),
    ("words", "design/words/", "survey.researcher.builder"),
    ("entry", "design/add/<slug:family>/", "survey.researcher.entries"),
    ("entry", "design/<int:number>/", "survey.researcher.entries"),
    ("arrange", "design/<int:number>/arrange/", "survey.researcher.entries"),
    ("remove_entry", "design/<int:number>/remove/", "survey.researcher.entries"),
    ("preview", "preview/", "survey.researcher.preview"),
    ("preview", "preview/<slug:step>/", "survey.researcher.preview"),
    ("picture", "preview/pictures/<slug:digest>.svg", "survey.researcher.preview"),
    ("import", "import/", "survey.researcher.uploading"),
    ("delete_import", "import/<int:number>/delete/", "survey.researcher.uploading"),
    ("manage", "manage/", "survey.researcher.managing"),
    ("remove_member", "members/<int:number>/remove/", "survey.researcher.members"),
    ("change_study", "change/", "survey.researcher.opening"),
    ("remove_simulated", "simulated/remove/", "survey.researcher.opening"),
    ("share", "share/", "survey.researcher.share"),
    ("delete_study", "delete/", "survey.researcher.managing"),
    ("ethics", "ethics/", "survey.researcher.ethics"),
]

# Two threads that import the same packages at once can each get half of one.
_importing = Lock()


def _on_first_use(module: str, name: str) -> Callable[..., Any]:
    """The views need the scientific packages, which serving respondents must not load.

    A view gets the study in the place of its slug, and only for those who may see it.
    """

    def view(request: HttpRequest, slug: str = "", **arguments: object) -> Any:
        if slug:
            arguments["study"] = studies_of(researcher(request)).filter(slug=slug).first()
            was_last_changed = request.session.get("changed") == slug
            if not arguments["study"] and was_last_changed:  # Back, after deleting or leaving it
                return redirect("admin:index")
            if not arguments["study"]:
                raise Http404
            if request.method == "POST" and not was_last_changed:
                request.session["changed"] = slug
        with _importing:
            found = import_string(f"{module}.{name}_view")
        return found(request, **arguments)

    return view


def _without_nul(view: Callable[..., Any]) -> Callable[..., Any]:
    """PostgreSQL can neither hold that character nor search for it."""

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
        own = [
            path(
                prefix + route,
                self.admin_view(_on_first_use(module, name), cacheable=name == "picture"),
                name=name,
            )
            for prefix, pages in [("", PAGES), ("studies/<slug:slug>/", STUDY_PAGES)]
            for name, route, module in pages
        ]
        return [*own, *super().get_urls()]

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        response: TemplateResponse = _on_first_use("survey.researcher.managing", "studies")(request)
        return response
