"""The Settings and Words pages of a design."""

from collections.abc import Container
from math import ceil

from django import forms
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from generator.errors import InputError
from survey import exclusion
from survey.design.conditions import factors_in
from survey.design.schema import SECTIONS, Words
from survey.models import Study
from survey.questions.registry import KINDS
from survey.researcher.editor import Editor
from survey.researcher.merging_form import MergingForm
from survey.researcher.schema_form import LineField, Schema, schemas_of, sections_of
from survey.respondent.words import WORDS_BY_PLACE

LETTERS_IN_A_ROW = 26  # on a phone


def _fitted(schemas: dict[str, Schema], study: Study, stated: Container[str]) -> dict[str, Schema]:
    """Returns them with the study's English as defaults, and without questions it does not ask."""
    unasked = {key for kind in KINDS.values() if kind.key not in study.kinds for key in kind.words}
    return {
        key: schema | {"default": study.english[key]} if key in study.english else schema
        for key, schema in schemas.items()
        if key in stated or key not in unasked
    }


def settings_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    schemas, groups = sections_of(SECTIONS)
    schemas["between"] |= {"enum": ["", *factors_in(study)]}
    form = MergingForm(
        editor.sent,
        _fitted(schemas, study, editor.content),
        groups,
        editor.content,
        editor.why_locked,
    )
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
        """Returns a box labelled with the English, with rows for browsers that cannot size it."""
        english = schema["default"]
        longest = max(map(len, [english, self.initial.get(key, ""), self.data.get(key, "")]))
        box = forms.Textarea({"rows": ceil(longest / LETTERS_IN_A_ROW), "dir": "auto"})
        return LineField(label=english, initial=english, required=False, widget=box)


def words_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    stored = editor.content.get("words", {})
    form = WordsForm(editor.sent, _fitted(schemas_of(Words), study, stored), WORDS_BY_PLACE, stored)
    if form.is_valid():
        content = editor.content | {"words": form.applied_to(stored)}
        if not content["words"]:
            del content["words"]
        try:
            return editor.save(content, "The words are saved.")
        except InputError as error:
            form.show(error, "words")
    return editor.page("settings", "Words", form=form, is_words=True)
