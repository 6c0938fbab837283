"""The buttons that change a study's state."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from generator.errors import InputError
from survey import lifecycle
from survey.models import Study

# Each has its function, its message, and the page that follows.
CHANGES = {
    "open": (lifecycle.open_study, "The study is open.", settings.STUDY_REDIRECT_URL),
    "close": (
        lifecycle.close_study,
        "The study is closed. Those under way may still finish.",
        settings.STUDY_REDIRECT_URL,
    ),
    "draft": (lifecycle.return_to_draft, "The study is a draft again.", "admin:design"),
}


@require_POST
def change_study_view(request: HttpRequest, study: Study) -> HttpResponse:
    if (action := request.POST.get("action", "")) not in CHANGES:
        return HttpResponseBadRequest("Unknown action.")
    change, done, then = CHANGES[action]
    try:
        change(study)
        messages.success(request, done)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(then, study.slug)
