"""A new study: empty, from a built-in design, or from an uploaded study file."""

from functools import partial
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from anyascii import anyascii
from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify

from generator.errors import InputError
from generator.files.disk import UserFile, read_file
from survey.design.creation import create_study
from survey.design.sources import BUILT_IN
from survey.design.study_file import MAX_MEGABYTES, as_toml, checked_slug, parse
from survey.design.validation import CheckedDesign, check
from survey.jobs.tasks import create
from survey.lifecycle import check_slug_is_free
from survey.models import Study
from survey.researcher.job_pages import is_quick, start_job
from survey.researcher.responses import page, researcher
from survey.researcher.uploads import chosen_file

EMPTY = "empty"
SLUG_LENGTH = 50


def _starts() -> list[tuple[str, str]]:
    """Returns what a study can start from. A built-in design's first line describes it."""
    firsts = {name: path.read_text("utf-8").partition("\n")[0] for name, path in BUILT_IN.items()}
    return [(EMPTY, "An empty study"), *((name, line[2:]) for name, line in firsts.items())]


class NewStudyForm(forms.Form):
    title = forms.CharField(required=False, help_text="Respondents see it.")
    slug = forms.CharField(
        required=False,
        help_text="Its name in links, such as spread-pilot. Left empty, one is made up.",
    )
    start = forms.ChoiceField(
        label="Start from", choices=_starts, initial=EMPTY, widget=forms.RadioSelect
    )

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        try:
            if slug:
                check_slug_is_free(checked_slug(slug))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return slug


def _design(given: dict[str, Any], file: UserFile | None) -> tuple[str, CheckedDesign]:
    """Returns it with its own name, from which a slug can be made."""
    if file:
        if given["start"] != EMPTY:
            raise InputError(
                f"Start from {file.name} or from a built-in study, but not both. "
                "Choose “An empty study” to use the file, or tick “Do not use it”."
            )
        design = parse(file, None, given["title"])
        return design.settings.slug or _slug_from(PurePath(file.name).stem), design
    if given["start"] == EMPTY:
        return "", check({"title": given["title"], "items": []}, "The study")
    file = read_file(BUILT_IN[given["start"]], MAX_MEGABYTES)
    return given["start"], parse(file, None, given["title"])


def _slug_from(text: str) -> str:
    return slugify(anyascii(text))[:SLUG_LENGTH].strip("-")


def _free_slug(wanted: str) -> str:
    numbered = (f"{wanted[: SLUG_LENGTH - len(f'-{n}')]}-{n}" for n in count(2))
    slugs = chain([wanted], numbered)
    return next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())


def _create(request: HttpRequest, given: dict[str, Any], file: UserFile | None) -> HttpResponseBase:
    own_name, design = _design(given, file)
    slug = given["slug"] or _free_slug(_slug_from(given["title"]) or own_name or "study")
    then = reverse("admin:design", args=[slug])
    if not is_quick(design):
        toml = as_toml(design.content)
        return start_job(request, f"Creating {slug}", None, then, create, slug=slug, design=toml)
    members, tell = [researcher(request)], partial(messages.success, request)
    create_study(slug, design, members=members, finish=tell)
    return redirect(then)


def new_study_view(request: HttpRequest) -> HttpResponseBase:
    form = NewStudyForm(request.POST if request.method == "POST" else None, label_suffix="")
    context: dict[str, Any] = {"form": form}
    try:
        file = chosen_file(request, context)
        if form.is_valid():
            return _create(request, form.cleaned_data, file)
    except InputError as error:
        form.add_error(None, str(error).splitlines())
    return page(request, "researcher/new", "New study", **context)
