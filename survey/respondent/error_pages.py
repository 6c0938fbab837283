"""The pages for requests that fail. Below a study's address, they are in its words."""

import re

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string

from survey.models import Study
from survey.respondent import visits
from survey.respondent.bookmark import COOKIE

KEPT_FIELDS = re.compile(r"q\d{1,4}(_\w{1,60})?|run|go|consent|code")


def _study_at(request: HttpRequest, ask_database: bool = True) -> Study | None:
    if not (found := re.match(r"/s/([-\w]+)/", request.path_info)):
        return None
    try:
        return visits.find(found[1], "")[0] if ask_database else visits.last_seen(found[1])
    except Http404:
        return None
    except (DatabaseError, InterfaceError):
        return visits.last_seen(found[1])


def _page(template: str, status: int, study: Study | None, **context: object) -> HttpResponse:
    return HttpResponse(render_to_string(template, {"study": study, **context}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page("400.html", 400, _study_at(request))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    is_dashboard = request.path_info.startswith("/admin/")
    return _page("404.html", 404, _study_at(request), is_dashboard=is_dashboard)


def too_large(request: HttpRequest) -> HttpResponse:
    return _page("413.html", 413, _study_at(request), limit=settings.MAX_UPLOAD_MEGABYTES)


def server_error(request: HttpRequest) -> HttpResponse:
    return _page("500.html", 500, _study_at(request, ask_database=False))


def not_saved(request: HttpRequest, study: Study | None) -> HttpResponse:
    """Returns a page with what was sent, and a button that sends it again. It needs no database."""
    names = filter(KEPT_FIELDS.fullmatch, request.POST)
    kept = [(name, value) for name in names for value in request.POST.getlist(name)]
    token = get_token(request)
    return _page("survey/not_saved.html", 503, study, kept=kept, action=request.path, token=token)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Handles a form that outlived its token, which changes with each login and each new person."""
    match, response = request.resolver_match, None
    has_cookies = request.COOKIES.keys() & {COOKIE, settings.CSRF_COOKIE_NAME}
    if match and match.app_name == "survey" and has_cookies:
        if match.url_name in {"welcome", "withdraw"}:
            response = match.func(request, expired=True, **match.kwargs)
        elif match.url_name in {"page", "next_person"} and "run" in request.POST:
            # The view checks the run, which no other site can know either.
            response = match.func(request, **match.kwargs)
    elif match and match.url_name == "login" and request.user.is_authenticated:
        response = redirect(settings.LOGIN_REDIRECT_URL)
    return response or _page("403_csrf.html", 403, _study_at(request))
