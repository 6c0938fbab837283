"""The questionnaire as a respondent would see it. Nothing is stored."""

from random import Random

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from survey.models import Respondent, Study
from survey.respondent.balance import Load
from survey.respondent.bookmark import YEAR
from survey.respondent.dealing import deal
from survey.respondent.decks import decks_of
from survey.respondent.pages import Pages
from survey.respondent.questions import cards_on_page, take_choices

SAMPLE_CODE = "0000-0000-0000-0000"


def preview_view(request: HttpRequest, study: Study, step: str = "") -> HttpResponse:
    base = reverse("admin:preview", args=[study.slug])
    decks = decks_of(study)
    level = _chosen_level(request, study, list(decks))
    levels = [(each, each == level) for each in decks if each]
    pages, sent = Pages(request, study, base, "preview", True, levels), request.method == "POST"
    match step:
        case "":
            return pages.to("1/") if sent and pages.consented else pages.welcome()
        case "thanks":
            return pages.thanks(SAMPLE_CODE, "excluded" in request.GET)
        case "withdraw":
            return pages.to("withdraw/?done") if sent else pages.withdraw(SAMPLE_CODE)
        case "next":
            return pages.to() if sent else pages.next_person(SAMPLE_CODE, 1)
    # One draw for each login, so that the pages fit together.
    draw = Random(request.session.session_key)
    respondent = Respondent(pages=deal(study, decks[level], Load(), draw))
    if step not in map(str, range(1, len(respondent.pages) + 1)):
        return pages.to("thanks/")
    number = int(step)
    cards = cards_on_page(study, respondent, number, pages.run)
    if sent and (pages.aside(number) or take_choices(study, cards, request.POST)):
        return pages.to(pages.aside(number) or f"{number + 1}/")
    return pages.questions(respondent, number, cards)


def _chosen_level(request: HttpRequest, study: Study, levels: list[str]) -> str:
    """Returns the one that this login asked for last, or else the first."""
    key = f"preview {study.pk}"
    if request.GET.get("level") in levels:
        request.session[key] = request.GET["level"]
    return str(request.session[key]) if request.session.get(key) in levels else levels[0]


def picture_view(request: HttpRequest, study: Study, digest: str) -> HttpResponse:
    # Items with the same picture share its digest.
    items = study.items.filter(picture_digest=digest).only("study", "picture")
    headers = {"Cache-Control": f"private, max-age={YEAR}, immutable"}
    return HttpResponse(get_object_or_404(items[:1]).picture, "image/svg+xml", headers=headers)
