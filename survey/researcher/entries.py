"""The pages that add, edit, move and remove the entries of a design.

A page names its entry by a fingerprint, since another entry may have taken its number by now.
"""

from base64 import b64encode
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from generator.errors import InputError, counted
from generator.families import FAMILIES
from survey.design import grids
from survey.design.grids import Entry
from survey.design.problems import item_place
from survey.design.study_file import OWN_FAMILIES
from survey.design.validation import check, family_of
from survey.models import Study
from survey.researcher.editor import NAME, Editor
from survey.researcher.entry_file import with_file_values
from survey.researcher.entry_form import EntryForm
from survey.researcher.merging_form import fingerprint
from survey.researcher.responses import confirmation

MOST_SAMPLES = 12
GONE = "That item has been changed or removed since the page was opened. Nothing more was changed."


def entry_view(
    request: HttpRequest, study: Study, number: int | None = None, family: str = ""
) -> HttpResponseBase:
    editor = Editor(request, study)
    entries, index = editor.entries, _edited_index(editor, number)
    stored = entries[index] if index < len(entries) else None
    family = family_of(stored) if stored else family or request.POST.get("family", "")
    if family not in FAMILIES:
        raise Http404
    context: dict[str, Any] = {"entry": stored, "fingerprint": fingerprint(stored)}
    sent, errors = editor.sent, []
    if sent is not None and family in OWN_FAMILIES:
        try:
            sent = with_file_values(request, family, (stored or {}).get("source", ""), context)
        except InputError as error:
            errors.append(error)
    if not stored and request.POST.get("entry"):
        gone = "This item was renamed or removed elsewhere meanwhile. Save again to add it anew."
        errors.append(InputError(gone))
    blank = {"name": f"{family} {index + 1}", "family": family}
    form = EntryForm(sent, stored or blank, is_new=not stored, frozen=editor.frozen)
    place = ""
    try:
        if not errors and form.is_valid() and "save" in request.POST:
            place = item_place(index, entry := form.entry())
            changed = [*entries[:index], entry, *entries[index + 1 :]]
            return editor.save_entries(changed, f"The item {entry.get('name')} is saved.")
        has_values = stored or family not in OWN_FAMILIES
        if not errors and (form.is_valid() or (sent is None and has_values)):
            place = item_place(0, form.entry())
            context |= _samples(form.entry(), len(study.options))
    except InputError as error:
        errors.append(error)
    for each in errors:
        form.show(each, place)
    title = f"Edit {stored['name']}" if stored else f"Add {family}"
    return editor.page("entry", title, form=form, about=FAMILIES[family].__doc__, **context)


def _edited_index(editor: Editor, number: int | None) -> int:
    """Returns the place of the form's entry. That of a new one is after the last."""
    if editor.sent is None:
        return len(editor.entries) if number is None else _numbered(editor, number)
    if (index := _index_of(editor, editor.sent.get("entry"))) is not None:
        return index
    # It was edited elsewhere, and the form merges the two edits.
    known_as = editor.sent.get("entry_name"), editor.sent.get("family")
    alike = [
        at
        for at, entry in enumerate(editor.entries)
        if (entry["name"].strip(), family_of(entry)) == known_as
    ]
    return alike[0] if len(alike) == 1 else len(editor.entries)


def _numbered(editor: Editor, number: int) -> int:
    if not 1 <= number <= len(editor.entries):
        raise Http404
    return number - 1


def _index_of(editor: Editor, wanted: str | None) -> int | None:
    return next((at for at, each in enumerate(editor.entries) if fingerprint(each) == wanted), None)


def _samples(entry: Entry, highest_option: int) -> dict[str, Any]:
    """Returns pictures of the entry's first items. Nothing is stored."""
    items = check({"title": NAME, "highest_option": highest_option, "items": [entry]}, NAME).items
    return {
        "samples": [
            (each.recipe, b64encode(each.layout.svg().encode()).decode(), each.layout.frame)
            for each in items[:MOST_SAMPLES]
        ],
        "size": len(items),
        "source": entry.get("source") if family_of(entry) == "points" else "",
    }


def _refused(editor: Editor, reason: object) -> HttpResponse:
    messages.error(editor.request, str(reason))
    return redirect("admin:design", editor.study.slug)


@require_POST
def arrange_view(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    """Moves an entry up or down."""
    editor = Editor(request, study)
    index, way = _index_of(editor, request.GET.get("entry")), request.POST.get("action")
    if index is None or way not in {"up", "down"}:
        return _refused(editor, GONE)
    entries = list(editor.entries)
    entry = entries.pop(index)
    entries.insert(max(0, index - 1) if way == "up" else index + 1, entry)
    try:
        return editor.save_entries(entries, f"The item {entry['name']} is moved {way}.")
    except InputError as error:
        return _refused(editor, error)


def remove_entry_view(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    editor = Editor(request, study)
    if editor.sent is None and "entry" not in request.GET:
        entry = editor.entries[_numbered(editor, number)]
        return redirect(f"{request.path}?entry={fingerprint(entry)}")
    index = _index_of(editor, request.GET.get("entry"))
    if index is None and editor.sent is None:  # Back, after removing it
        return redirect("admin:design", study.slug)
    if index is None or editor.frozen:
        return _refused(editor, editor.frozen or GONE)
    entries = list(editor.entries)
    entry = entries.pop(index)
    if editor.sent is not None:
        try:
            return editor.save_entries(entries, f"The item {entry['name']} is removed.")
        except InputError as error:
            return _refused(editor, error)
    size = counted(grids.size(entry), study.noun)
    consequence = f"This takes {size} out of the design, and cannot be undone."
    if editor.under_way:
        waiting = counted(editor.under_way, "respondent")
        consequence += f" {waiting} on the first page will have to start again."
    back = reverse("admin:design", args=[study.slug])
    return confirmation(request, study, f"Remove {entry['name']}?", consequence, "Remove", back)
