"""The respondent's requests.

No browser may keep a page, so Back always shows what is stored for whoever is there now. A form
that holds answers ends in a redirect, so Back and reload never send one again.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.middleware.csrf import get_token, rotate_token
from django.utils.crypto import salted_hmac
from django.utils.log import request_logger

from survey.models import Respondent, Study
from survey.questions.kinds import Reply
from survey.respondent import saving, stopwatch, visits, withdrawal
from survey.respondent.bookmark import COOKIE, Bookmark
from survey.respondent.error_pages import not_saved
from survey.respondent.pages import Pages
from survey.respondent.questions import Card, cards_on_page, prompts_of, take_choices
from survey.turns import in_turn

METHODS = ("GET", "HEAD", "POST")

View = Callable[..., HttpResponse]


def _visit(view: View) -> View:
    """Gives a view its pages and its respondent, if any, in the place of the request."""

    @wraps(view)
    def visited(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        if request.method not in METHODS:
            return HttpResponseNotAllowed(METHODS)
        try:
            study, respondent = visits.find(slug, secret := Bookmark.of(request).secret)
            run = visits.digest(f"run:{secret}{respondent.label}")[:12] if respondent else ""
            pages = Pages(request, study, study.get_absolute_url(), run)
            if request.POST.get("run", run) == run:
                response = view(pages, respondent, **arguments)
            else:  # an earlier person's form
                response = _resume(pages, respondent)
        except (DatabaseError, InterfaceError):
            if request.method != "POST":
                raise
            request_logger.exception("")
            response = not_saved(request, visits.last_seen(slug))
        response["Cache-Control"] = "private, no-store"
        return response

    return visited


def _resume(pages: Pages, respondent: Respondent | None) -> HttpResponse:
    if not respondent:
        return pages.to()
    return pages.to("thanks/" if respondent.finished else f"{respondent.pages_saved + 1}/")


def _code(pages: Pages, respondent: Respondent) -> str:
    return withdrawal.code_of(respondent, Bookmark.of(pages.request).secret)


@_visit
def welcome(pages: Pages, respondent: Respondent | None, expired: bool = False) -> HttpResponse:
    if respondent:
        return _resume(pages, respondent)
    if not pages.study.takes_respondents:
        return pages.show("not_open", status=403)
    if expired:
        return pages.welcome("expired")
    if pages.request.method == "POST" and pages.consented:
        return _start(pages)
    was_restarted = Bookmark.of(pages.request).revision not in {"", pages.study.revision}
    return pages.welcome("changed" if was_restarted else "")


def _start(pages: Pages) -> HttpResponse:
    # Derived from the browser's CSRF secret, so that both requests of a double click, neither of
    # which has this cookie yet, start the same respondent. It differs from study to study.
    request, study = pages.request, pages.study
    if "CSRF_COOKIE" not in request.META:
        get_token(request)
    secret = salted_hmac(study.slug, request.META["CSRF_COOKIE"], algorithm="sha256").hexdigest()
    response = _resume(pages, respondent := saving.start(study, secret))
    if respondent:
        Bookmark(secret, stopwatch.start(respondent.seconds), study.revision).give(
            response, pages.base
        )
    return response


@_visit
def page(pages: Pages, respondent: Respondent | None, number: int) -> HttpResponse:
    request = pages.request
    if not respondent or not 1 <= number <= min(respondent.pages_saved + 1, len(respondent.pages)):
        return _resume(pages, respondent)
    if request.method == "POST":
        return _receive(pages, respondent, number)
    if respondent.finished:
        return _resume(pages, respondent)
    is_new, missing = number > respondent.pages_saved, request.GET.getlist("missing")
    # A saved page shows what is stored, unless it says that it is not saved.
    draft = Bookmark.of(request).choices_on(number, is_new) if is_new or missing else []
    cards = cards_on_page(pages.study, respondent, number, pages.run, draft)
    for card in cards:
        if str(card.number) in missing:
            for prompt in card.prompts:
                prompt.unanswered = not prompt.is_complete
    return pages.questions(respondent, number, cards)


def _receive(pages: Pages, respondent: Respondent, number: int) -> HttpResponse:
    """Keeps a page's choices and seconds, whichever of its buttons was pressed."""
    study, bookmark = pages.study, Bookmark.of(pages.request)
    is_new, aside = number > respondent.pages_saved, pages.aside(number)
    draft = bookmark.choices_on(number, is_new) if is_new else []
    cards = cards_on_page(study, respondent, number, pages.run, draft)
    is_complete = take_choices(study, cards, pages.request.POST)
    if not (is_new or is_complete) and aside == f"{number - 1}/":
        aside = ""  # going back would drop the change without a word
    is_last = number == len(respondent.pages)
    quick = is_last and stopwatch.is_quick(bookmark.started, respondent.shown_count)
    if study.record_seconds:
        respondent.seconds = stopwatch.count(bookmark.started, respondent.seconds, number)
        # The watch is set back by any pause too long to be counted.
        bookmark = replace(bookmark, started=stopwatch.start(respondent.seconds))

    if not is_complete or (is_new and aside):
        if study.record_seconds:
            with in_turn():
                saving.save_seconds(respondent)
        bookmark = bookmark.with_draft(number, is_new, [each.choice for each in prompts_of(cards)])
        missing = "&".join(f"missing={each.number}" for each in cards if each.unanswered)
        response = pages.to(aside or f"{number}/?{missing}")
    elif saving.save_page(study, respondent, number, cards, quick):
        bookmark = bookmark.with_draft(number, is_new, [])
        response = pages.to(aside or ("thanks/" if is_last else f"{number + 1}/"))
    else:  # already finished: by the first tap of two, or in another tab
        respondent.pages_saved = len(respondent.pages)
        if _replies(cards_on_page(study, respondent, number)) != _replies(cards):
            return pages.to("thanks/?late")
        return pages.to(aside or "thanks/")
    bookmark.give(response, pages.base)
    return response


def _replies(cards: list[Card]) -> list[Reply]:
    return [prompt.reply for prompt in prompts_of(cards)]


@_visit
def thanks(pages: Pages, respondent: Respondent | None) -> HttpResponse:
    if respondent and respondent.finished:
        return pages.thanks(_code(pages, respondent), bool(respondent.excluded))
    return _resume(pages, respondent)


@_visit
def next_person(pages: Pages, respondent: Respondent | None) -> HttpResponse:
    if not respondent or not pages.study.shared_device:
        return _resume(pages, respondent)
    # Only this page's own form, which shows the withdrawal code, ends an unfinished run.
    if pages.request.method == "POST" and (respondent.finished or "run" in pages.request.POST):
        rotate_token(pages.request)  # the next cookie is derived from it
        response = pages.to()
        response.delete_cookie(COOKIE, path=pages.base)
        return response
    if respondent.finished:
        return _resume(pages, respondent)
    return pages.next_person(_code(pages, respondent), respondent.pages_saved + 1)


@_visit
def withdraw(pages: Pages, respondent: Respondent | None, expired: bool = False) -> HttpResponse:
    request, study = pages.request, pages.study
    if study.state == Study.State.DRAFT:
        return pages.to()
    resume = respondent.pages_saved + 1 if respondent and not respondent.finished else 0
    if request.method != "POST":
        return pages.withdraw(_code(pages, respondent) if respondent else "", resume)
    code, form = request.POST.get("code", ""), request.POST.get("csrfmiddlewaretoken", "")
    if expired or not withdrawal.withdraw(study, code, form):
        return pages.to("withdraw/?expired" if expired else "withdraw/?unknown")
    response = pages.to("withdraw/?done")
    if not visits.find(study.slug, Bookmark.of(request).secret)[1]:
        response.delete_cookie(COOKIE, path=pages.base)
    return response
