"""Drawing a design's new pictures, storing it, and saying so."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from survey.design.pictures import Drawing
from survey.researcher.progress import with_progress

QUICKLY_DRAWN = 12
LATE_MESSAGE = "saved"


def draw_and_store(
    request: HttpRequest, drawing: Drawing | None, store: Callable[[], str], slug: str
) -> HttpResponseBase:
    """Leads to the study's design, with the message that `store` returns."""
    then = reverse("admin:design", args=[slug])
    if drawing is None or (total := len(drawing.missing)) <= QUICKLY_DRAWN:
        messages.success(request, store())
        return redirect(then)

    def finish() -> None:
        # Django stores messages before a streamed page begins.
        request.session[LATE_MESSAGE] = store()
        request.session.save()

    return with_progress(request, "Drawing the histograms", drawing.progress(), total, then, finish)


def show_late_message(request: HttpRequest) -> None:
    if message := request.session.pop(LATE_MESSAGE, ""):
        messages.success(request, message)
