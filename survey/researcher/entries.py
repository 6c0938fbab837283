"""The pages that add, edit, move and remove the entries of a design."""

from base64 import b64encode
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from generator.columns import read_column
from generator.errors import InputError
from generator.families import FAMILIES, MAX_VALUES
from generator.picture import picture
from generator.tables import read_table
from survey.design import grids
from survey.design.checking import check
from survey.design.files import source_note
from survey.design.problems import item_place
from survey.models import Study
from survey.researcher.builder import NAME, Editor
from survey.researcher.entry_form import EntryForm
from survey.researcher.saving import QUICKLY_DRAWN
from survey.researcher.shell import uploaded


def entry_view(
    request: HttpRequest, study: Study, number: int | None = None, family: str = ""
) -> HttpResponseBase:
    editor = Editor(request, study)
    entries = editor.content["items"]
    if number is None and family not in FAMILIES:
        raise Http404
    index = len(entries) if number is None else number - 1
    entry = {"name": f"{family} {index + 1}", "family": family}
    entry = entry if number is None else editor.entry(number)
    form, context, place = EntryForm(editor.sent, entry), {}, ""
    try:
        if "file" in request.FILES:
            form = EntryForm(_with_uploaded_values(request), entry)
        if form.is_valid() and "save" in request.POST:
            entries[index : index + 1] = [form.entry()]
            place = item_place(index, entries[index])
            return editor.save(editor.content)
        if form.is_valid() or (not form.is_bound and family != "values"):
            place = item_place(0, form.entry())
            context = _samples(form.entry(), len(study.options))
    except InputError as error:
        form.show(error, place)
    title = f"Add {family}" if number is None else f"Edit {entry['name']}"
    return editor.page("entry", title, form=form, about=FAMILIES[form.family].__doc__, **context)


def _with_uploaded_values(request: HttpRequest) -> QueryDict:
    """The column's numbers go into the form, and the file goes no further."""
    file = uploaded(request.FILES.getlist("file")[0])
    table = read_table(file, sheet=request.POST.get("sheet"))
    column = read_column(table, request.POST.get("column", "").strip(), MAX_VALUES)
    sent = request.POST.copy()
    sent["values"], sent["source"] = "\n".join(map(repr, column.values)), source_note(file, column)
    return sent


def _samples(entry: grids.Entry, highest_option: int) -> dict[str, Any]:
    """Pictures of the entry's first items. Nothing is stored."""
    items = check({"title": NAME, "highest_option": highest_option, "items": [entry]}, NAME).items
    samples = [
        (each.recipe.name, picture(each.histogram, int(each.histogram.counts.max())).encode())
        for each in items[:QUICKLY_DRAWN]
    ]
    return {
        "samples": [(name, b64encode(svg).decode()) for name, svg in samples],
        "size": len(items),
    }


@require_POST
def arrange_view(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    """Moves an entry up or down, or removes it."""
    editor = Editor(request, study)
    entry, entries = editor.entry(number), editor.content["items"]
    del entries[number - 1]
    if (action := request.POST.get("action")) != "remove":
        entries.insert(max(0, number - 2) if action == "up" else number, entry)
    try:
        return editor.save(editor.content)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("admin:design", study.slug)
