from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from survey.respondent.error_pages import too_large

POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
ADMIN_POLICY = POLICY + "; script-src 'self'; connect-src 'self'"
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"

View = Callable[[HttpRequest], HttpResponse]


def spare_visitors_the_dashboard(get_response: View) -> View:
    """The dashboard's views import the scientific packages, for which no respondent should wait."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/admin"):
            request.urlconf = "modesurvey.public_urls"  # type: ignore[attr-defined]
        return get_response(request)

    return middleware


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        own = "; ".join(filter(None, [POLICY, response.get("Content-Security-Policy")]))
        policy = ADMIN_POLICY if request.path.startswith("/admin/") else own
        is_picture = response.get("Content-Type", "").startswith("image/svg")
        response["Content-Security-Policy"] = PICTURE_POLICY if is_picture else policy
        return response

    return middleware


def let_back_show_results(get_response: View) -> View:
    """Back leads to the browser's error page if it may not keep what came in answer to a form."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # A user's file may hold names, and must not reach the browser's disk. See clicks.js.
        carries_a_file = "carried" in getattr(response, "context_data", {})
        if request.method == "POST" and response.status_code == 200 and not carries_a_file:
            response["Cache-Control"] = "private, no-cache"
        return response

    return middleware


def refuse_large_requests(get_response: View) -> View:
    """Before anything reads the body. Only researchers upload."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        size = int(length) if length.isdecimal() else 0
        if size > settings.MAX_VISITOR_BYTES and (
            size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE or not request.user.is_staff
        ):
            return too_large(request)
        return get_response(request)

    return middleware
