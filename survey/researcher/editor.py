"""What the pages that edit a design share. Each change is checked and stored whole, like a file."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from survey import exclusion, lifecycle
from survey.design import corrections, grids
from survey.design.change import RULES_FIXED, Change
from survey.design.study_file import as_toml, stored_content
from survey.design.validation import Content, check
from survey.jobs.tasks import change_design
from survey.models import Study
from survey.researcher.job_pages import is_quick, start_job
from survey.researcher.responses import page

NAME = "The design"


class Editor:
    def __init__(self, request: HttpRequest, study: Study) -> None:
        self.request, self.study = request, study
        self.content = stored_content(study)
        self.entries: list[grids.Entry] = self.content["items"]
        self.sent: QueryDict | None = request.POST if request.method == "POST" else None
        self.frozen = lifecycle.why_frozen(study)
        self.under_way = 0 if self.frozen else study.respondents.count()

    def page(self, template: str, title: str, **context: object) -> HttpResponse:
        context |= {"frozen": self.frozen, "under_way": self.under_way}
        return page(self.request, f"researcher/{template}", title, self.study, **context)

    def why_locked(self, setting: str) -> str:
        if setting in corrections.CORRECTABLE and (setting != "consent" or self.study.consent):
            return ""
        is_fixed = setting in exclusion.RULES and self.study.state != Study.State.DRAFT
        return self.frozen or (RULES_FIXED if is_fixed else "")

    def save(self, content: Content, done: str, next_page: str = "design") -> HttpResponseBase:
        change = Change(self.study, self.content, check(content, NAME))
        then = reverse(f"admin:{next_page}", args=[self.study.slug])
        if change.makes_items and not is_quick(change.design):
            title = f"Saving the design of {self.study}"
            arguments = {"old": as_toml(self.content), "new": as_toml(content), "done": done}
            return start_job(self.request, title, self.study, then, change_design, **arguments)
        change.store(lambda effects: messages.success(self.request, done + effects))
        return redirect(then)

    def save_entries(self, entries: list[grids.Entry], done: str) -> HttpResponseBase:
        return self.save(self.content | {"items": entries}, done)
