"""The respondent's pages."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_safe

from survey import participation
from survey.models import Item, Respondent, Study
from survey.questions import choices, questions_on_page, take_choices

COOKIE = "respondent"
YEAR = 365 * 24 * 60 * 60

# Not `no-store`: Back could then not show a page that came in answer to a POST.
always_current = cache_control(private=True, no_cache=True)
get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def _visit(request: HttpRequest, slug: str) -> tuple[Study, Respondent | None]:
    study = get_object_or_404(Study.objects.defer("definition"), slug=slug)
    return study, participation.find_respondent(study, request.COOKIES.get(COOKIE))


def _resume(study: Study, respondent: Respondent | None) -> HttpResponse:
    if respondent is None:
        return redirect(study)
    if respondent.finished:
        return redirect("survey:thanks", study.slug)
    return redirect("survey:page", study.slug, respondent.pages_saved + 1)


def _start(request: HttpRequest, study: Study) -> HttpResponse:
    # Derived from the browser's CSRF secret, so that both requests of a double click, neither of
    # which has this cookie yet, start the same respondent. It differs from study to study.
    get_token(request)
    cookie = salted_hmac(study.slug, request.META["CSRF_COOKIE"], algorithm="sha256").hexdigest()
    respondent = participation.start(study, cookie)
    response = _resume(study, respondent)
    if respondent:
        response.set_cookie(
            COOKIE,
            cookie,
            max_age=YEAR,
            path=study.get_absolute_url(),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


@get_or_post
@always_current
def welcome(request: HttpRequest, slug: str) -> HttpResponse:
    study, respondent = _visit(request, slug)
    if respondent:
        return _resume(study, respondent)
    if not study.takes_respondents:
        return render(request, "survey/not_open.html", {"study": study}, status=403)
    if request.method == "POST":
        return _start(request, study)
    return render(request, "survey/welcome.html", {"study": study})


@get_or_post
@always_current
def page(request: HttpRequest, slug: str, number: int, expired: bool = False) -> HttpResponse:
    study, respondent = _visit(request, slug)
    if not respondent or respondent.finished or not 1 <= number <= respondent.pages_saved + 1:
        return _resume(study, respondent)
    questions = questions_on_page(study, respondent, number)
    if request.method == "POST":
        take_choices(study, questions, request.POST)
        if not expired and not any(question.problem for question in questions):
            answers = {question.item: question.answer for question in questions}
            participation.save_page(study, respondent, number, answers)
            if respondent.finished:
                return _resume(study, respondent)
            return redirect("survey:page", slug, number + 1)
    context = {
        "study": study,
        "number": number,
        "expired": expired,
        "questions": questions,
        "problems": [question for question in questions if question.problem],
        "choices": choices(study).items(),
    }
    return render(request, "survey/page.html", context)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A form can outlive its token, as when a researcher logs in from another tab."""
    match = request.resolver_match
    if match and match.view_name == "survey:page" and COOKIE in request.COOKIES:
        return page(request, match.kwargs["slug"], match.kwargs["number"], expired=True)
    return render(request, "403_csrf.html", status=403)


@require_safe
@always_current
def thanks(request: HttpRequest, slug: str) -> HttpResponse:
    study, respondent = _visit(request, slug)
    if respondent and respondent.finished:
        return render(request, "survey/thanks.html", {"study": study})
    return _resume(study, respondent)


@require_safe
@cache_control(public=True, max_age=YEAR, immutable=True)
def picture(request: HttpRequest, slug: str, digest: str) -> HttpResponse:
    # Items with the same picture share its digest.
    items = Item.objects.filter(study__slug=slug, picture_digest=digest).only("picture")
    return HttpResponse(get_object_or_404(items[:1]).picture, content_type="image/svg+xml")
