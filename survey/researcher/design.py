"""The pages that edit a study's design. Each change is checked and stored whole, like a file."""

from math import ceil

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from generator.errors import InputError
from generator.families import FAMILIES
from survey import exclusion, lifecycle
from survey.design import corrections, grids
from survey.design.change import RULES_FIXED, Change
from survey.design.schema import SECTIONS, Words
from survey.design.study_file import as_toml, stored_content, study_file
from survey.design.untranslated import left_in_english
from survey.design.validation import Content, check
from survey.jobs.tasks import change_design
from survey.models import Study
from survey.researcher.job_pages import is_quick, start_job
from survey.researcher.merging_form import MergingForm, fingerprint
from survey.researcher.responses import download, page
from survey.researcher.schema_form import LineField, Schema, schemas_of, sections_of
from survey.respondent.words import WORDS_BY_PLACE

NAME = "The design"
LETTERS_IN_A_ROW = 26  # on a phone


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

    def save(self, content: Content, done: str) -> HttpResponseBase:
        change = Change(self.study, self.content, check(content, NAME))
        then = reverse("admin:design", args=[self.study.slug])
        if change.makes_items and not is_quick(change.design):
            title = f"Saving the design of {self.study}"
            arguments = {"old": as_toml(self.content), "new": as_toml(content), "done": done}
            return start_job(self.request, title, self.study, then, change_design, **arguments)
        change.store(lambda effects: messages.success(self.request, done + effects))
        return redirect(then)

    def save_entries(self, entries: list[grids.Entry], done: str) -> HttpResponseBase:
        return self.save(self.content | {"items": entries}, done)


def design_view(request: HttpRequest, study: Study) -> HttpResponse:
    editor = Editor(request, study)
    items = {item.name.strip(): item for item in study.items.defer("data", "picture")}
    english_settings, english_words = left_in_english(study)
    return editor.page(
        "design",
        "Design",
        entries=[
            (entry, fingerprint(entry), [items[at] for at in grids.names_of(entry) if at in items])
            for entry in editor.entries
        ],
        families={name: family.__doc__ for name, family in FAMILIES.items()}.items(),
        rules=exclusion.described(study),
        corrections=corrections.by_day(study),
        english_settings=english_settings,
        english_words=english_words,
    )


def study_file_view(request: HttpRequest, study: Study) -> HttpResponse:
    return download(study_file(study), "application/toml", f"{study.slug}.toml")


def settings_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    form = MergingForm(editor.sent, *sections_of(SECTIONS), editor.content, editor.why_locked)
    if not editor.frozen and study.state != Study.State.DRAFT:
        for rule in exclusion.RULES:
            form[rule].help_text += " Fixed when the study opened."
    if form.is_valid():
        content = form.applied_to(editor.content)
        try:
            if editor.frozen and study.consent and "consent" not in content:
                form.add_error("consent", "People have agreed to it, so it cannot be removed.")
            else:
                return editor.save(content, "The settings are saved.")
        except InputError as error:
            form.show(error)
    return editor.page("settings", "Settings", form=form)


class WordsForm(MergingForm):
    def make_field(self, key: str, schema: Schema) -> forms.Field:
        """The English is the label. The rows are for browsers that cannot fit a box to its text."""
        english = schema["default"]
        longest = max(map(len, [english, self.initial.get(key, ""), self.data.get(key, "")]))
        box = forms.Textarea({"rows": ceil(longest / LETTERS_IN_A_ROW), "dir": "auto"})
        return LineField(label=english, initial=english, required=False, widget=box)


def words_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    stored = editor.content.get("words", {})
    form = WordsForm(editor.sent, schemas_of(Words), WORDS_BY_PLACE, stored)
    if form.is_valid():
        content = editor.content | {"words": form.applied_to(stored)}
        if not content["words"]:
            del content["words"]
        try:
            return editor.save(content, "The words are saved.")
        except InputError as error:
            form.show(error, "words")
    return editor.page("settings", "Words", form=form, is_words=True)
