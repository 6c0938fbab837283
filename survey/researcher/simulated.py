"""The pages that add and remove simulated respondents."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generator.errors import InputError, counted
from survey import bulk, lifecycle
from survey.jobs import tasks
from survey.models import Study
from survey.researcher.job_pages import start_job
from survey.researcher.responses import confirmation, page


class SimulationForm(forms.Form):
    respondents = forms.IntegerField(label="How many", min_value=1, initial=30)


def add_simulated_view(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    form = SimulationForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        count = form.cleaned_data["respondents"]
        try:
            bulk.check_size(count, count * study.shown_count)
            bulk.check_has_no_real(study)
        except InputError as error:
            form.add_error("respondents", str(error))
        else:
            title, then = f"Simulating respondents for {study}", study.dashboard_url
            return start_job(request, title, study, then, tasks.simulate, respondents=count)
    return page(request, "researcher/simulate", "Simulated respondents", study, form=form)


def remove_simulated_view(request: HttpRequest, study: Study) -> HttpResponse:
    back = study.dashboard_url
    if study.simulated and request.method != "POST":
        who = counted(study.respondents.count(), "simulated respondent")
        after = "Their answers go too. The study can then take real respondents and imports."
        return confirmation(request, study, f"Remove {who}?", after, "Remove them", back)
    if study.simulated:
        lifecycle.remove_simulated(study)
        messages.success(request, "The simulated respondents are removed.")
    return redirect(back)
