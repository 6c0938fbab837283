"""The buttons that change a study's state."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from generator.errors import InputError
from survey import lifecycle
from survey.models import Study

CHANGES = {
    "open": (lifecycle.open_study, "The study is open."),
    "close": (lifecycle.close_study, "The study is closed. Those under way may still finish."),
    "remove_simulated": (lifecycle.remove_simulated, "The simulated respondents are removed."),
}


@require_POST
def change_study_view(request: HttpRequest, study: Study) -> HttpResponse:
    if (action := request.POST.get("action", "")) not in CHANGES:
        return HttpResponseBadRequest("Unknown action.")
    change, done = CHANGES[action]
    try:
        change(study)
        messages.success(request, done)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("admin:study", study.slug)
