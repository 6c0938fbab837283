"""The Preregister page: its form, the preview, the stored document and later notes."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from analysis.study.dataset import Dataset
from analysis.study.preregistration.record import Preregistered, registered_kind, sha256
from analysis.study.stored import preregistering
from analysis.study.stored.loading import dataset_of
from analysis.study.stored.study_kinds import kinds_of
from analysis.views.options import kind_links, options_of, query
from generator.errors import InputError
from survey.models import MAX_STARTS, Study
from survey.researcher.responses import download, page

PERSON = "people"  # no method can have this name
MAX_TEXT = 2000


class PreregistrationForm(forms.Form):
    first = forms.ChoiceField(label="Compare")
    second = forms.ChoiceField(label="With")
    sample_size = forms.IntegerField(
        min_value=4, max_value=MAX_STARTS, help_text="Respondents who finish and are not excluded."
    )
    hypothesis = forms.CharField(
        label="Your hypothesis, if you have one",
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )

    def __init__(self, study: Study, dataset: Dataset, sent: Any, initial: dict[str, Any]) -> None:
        super().__init__(sent, initial=initial, label_suffix="")
        self.quota = study.quota
        methods = [
            (key, each["label"] + " (in-sample)" * each["in_sample"])
            for key, each in preregistering.methods_of(dataset).items()
        ]
        for name, more in [("first", []), ("second", [(PERSON, "The typical person")])]:
            self.fields[name].choices = [("", "Choose…"), *more, *methods]  # type: ignore[attr-defined]

    def clean_second(self) -> str:
        if (second := str(self.cleaned_data["second"])) == self.cleaned_data.get("first"):
            raise forms.ValidationError("Choose another method, or the typical person.")
        return second

    def clean_sample_size(self) -> int:
        if (size := int(self.cleaned_data["sample_size"])) > (self.quota or size):
            raise forms.ValidationError(
                f"The study closes at its quota of {self.quota:,}. Raise that under Manage first."
            )
        return size


class NoteForm(forms.Form):
    note = forms.CharField(max_length=MAX_TEXT, widget=forms.Textarea({"rows": 3, "dir": "auto"}))


def preregister_view(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    dataset, sent = dataset_of(study, kind=options_of(request).kind), request.POST
    registered = dataset.preregistered
    if not registered and preregistering.documents_of(study):  # on the other kind of items
        registered = preregistering.preregistered(study, dataset)
    note_form = NoteForm(sent if "note" in sent else None, label_suffix="")
    form = PreregistrationForm(
        study,
        dataset,
        sent if sent and "note" not in sent else None,
        initial=_initial(study, dataset, registered),
    )
    context: dict[str, Any] = {"form": form, "note_form": note_form}
    here = reverse("admin:preregister", args=[study.slug]) + query(options_of(request))
    try:
        if note_form.is_valid():
            preregistering.add_note(study, note_form.cleaned_data["note"])
            messages.success(request, "The note is added.")
            return redirect(here)
        if form.is_bound and (cause := preregistering.why_final(study)):
            raise InputError(cause)
        if form.is_valid() and "change" not in sent:
            chosen = form.cleaned_data
            primary = [key for key in (chosen["first"], chosen["second"]) if key != PERSON]
            text = preregistering.draft(
                study, dataset, primary, chosen["sample_size"], chosen["hypothesis"]
            )
            if sent.get("confirm") == sha256(text):
                preregistering.preregister(study, text)
                messages.success(request, "The study is preregistered.")
                return redirect(here)
            context |= {"preview": text, "hash": sha256(text), "is_outdated": "confirm" in sent}
    except InputError as refusal:
        context["error"] = refusal
    context |= {"registered": registered, "final": preregistering.why_final(study)}
    context["kind_links"] = kind_links(request, kinds_of(study))
    if registered:
        context["its_query"] = query(
            replace(options_of(request), kind=registered_kind(registered.frozen))
        )
    context["has_methods"] = bool(dataset.methods or dataset.own_methods)
    context["has_answers"] = not study.simulated and not study.is_untouched
    return page(request, "analysis/preregister", "Preregister", study, **context)


def _initial(study: Study, dataset: Dataset, registered: Preregistered | None) -> dict[str, Any]:
    """Returns the earlier document's choices, or else the quota as the sample size."""
    if not registered:
        return {"sample_size": study.quota}
    frozen = registered.frozen
    primary = [*frozen["primary"], PERSON] if registered_kind(frozen) == dataset.kind else []
    sides = dict(zip(("first", "second"), primary, strict=False))
    return sides | {"sample_size": frozen["sample_size"], "hypothesis": frozen["hypothesis"]}


def document_view(request: HttpRequest, study: Study, version: int) -> HttpResponse:
    documents = preregistering.documents_of(study)
    if not 1 <= version <= len(documents):
        raise Http404
    name = f"{study.slug}-preregistration-{version}.txt"
    return download(documents[version - 1], "text/plain", name)
