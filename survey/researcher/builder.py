"""The pages that edit a study's design. Each change is checked and stored whole, like a file."""

import tomllib
from functools import partial
from itertools import islice

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse

from generator.errors import InputError
from generator.families import FAMILIES
from survey import exclusion, lifecycle
from survey.design import grids
from survey.design.checking import Content, check
from survey.design.creation import change_study, check_can_change, version_of
from survey.design.files import stored_toml, study_file
from survey.design.pictures import Drawing
from survey.design.schema import SECTIONS, Words
from survey.models import Study
from survey.researcher.forms import SchemaForm, schemas_of, sections_form
from survey.researcher.saving import draw_and_store
from survey.researcher.shell import download, page
from survey.words import WORDS_BY_PLACE

NAME = "The design"


class Editor:
    def __init__(self, request: HttpRequest, study: Study) -> None:
        self.request, self.study = request, study
        toml = stored_toml(study)
        self.content: Content = tomllib.loads(toml)
        self.sent = request.POST if request.method == "POST" else None
        # A form that comes back keeps the version that it was opened at.
        self.version = (
            request.POST.get("version", "") if self.sent is not None else version_of(toml)
        )

    def page(self, template: str, title: str, **context: object) -> HttpResponse:
        context |= {"version": self.version, "frozen": lifecycle.why_frozen(self.study)}
        return page(self.request, f"researcher/{template}", title, self.study, **context)

    def save(self, content: Content) -> HttpResponseBase:
        design = check(content, NAME)
        check_can_change(self.study, design, self.version)
        drawing = Drawing(design, dict(self.study.items.values_list("bars_digest", "picture")))
        store = partial(change_study, self.study, drawing, self.version)
        then = reverse("admin:design", args=[self.study.slug])
        return draw_and_store(self.request, drawing, store, then)

    def entry(self, number: int) -> grids.Entry:
        if not 1 <= number <= len(self.content["items"]):
            raise Http404
        return dict(self.content["items"][number - 1])


def design_view(request: HttpRequest, study: Study) -> HttpResponse:
    editor = Editor(request, study)
    items = iter(study.items.defer("data", "picture"))
    return editor.page(
        "design",
        "Design",
        entries=[
            (entry, list(islice(items, grids.size(entry.get("grid", {})))))
            for entry in editor.content["items"]
        ],
        families={name: family.__doc__ for name, family in FAMILIES.items()}.items(),
        rules=exclusion.described(study),
    )


def study_file_view(request: HttpRequest, study: Study) -> HttpResponse:
    return download(study_file(study), "application/toml", f"{study.slug}.toml")


def settings_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    form = sections_form(editor.sent, SECTIONS, editor.content)
    if form.is_valid():
        others = {key: value for key, value in editor.content.items() if key not in form.fields}
        try:
            return editor.save(form.keys_set() | others)
        except InputError as error:
            form.show(error)
    return editor.page("settings", "Settings", form=form)


def words_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    schemas = {
        key: each | {"description": each["default"]} for key, each in schemas_of(Words).items()
    }
    form = SchemaForm(editor.sent, schemas, WORDS_BY_PLACE, editor.content.pop("words", {}))
    if form.is_valid():
        words = form.keys_set()
        try:
            return editor.save(editor.content | ({"words": words} if words else {}))
        except InputError as error:
            form.show(error, "words")
    return editor.page("settings", "Words", form=form, is_words=True)
