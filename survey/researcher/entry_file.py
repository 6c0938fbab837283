"""Filling an entry's values from one or two columns of an uploaded table."""

from typing import Any

from django.http import HttpRequest, QueryDict

from generator.errors import InputError
from survey.design.study_file import own_values
from survey.researcher.entry_form import values_text
from survey.researcher.merging_form import fingerprint
from survey.researcher.uploads import chosen_file, table_of


def with_file_values(
    request: HttpRequest, family: str, stored_note: str, context: dict[str, Any]
) -> QueryDict:
    """Returns what was sent, with the numbers of the column that the form names now.

    The page carries which column it shows, so that numbers corrected by hand are not read again.
    """
    sent = request.POST.copy()
    keys = ["column", "column_y"] if (has_two := family == "points") else ["column"]
    *titles, sheet, encoding = (sent.get(key, "").strip() for key in [*keys, "sheet", "encoding"])
    wanted, shown = fingerprint([*titles, sheet, encoding]), sent.get("shown_column", "")
    if "file" in request.FILES:
        shown = ""
    context |= {"shown_column": shown, "shown_note": sent.get("shown_note", "")}
    file = chosen_file(request, context)
    if wanted == shown or not (file or any(titles) or sheet):
        return sent
    if file is None:
        raise InputError("Choose the file to read that column from, or clear Column and Sheet.")
    if any(titles) and not all(titles):
        raise InputError("Name both columns: the one for x and the one for y.")
    table = table_of(file, sent, context)
    values, note = own_values(file, table, titles if any(titles) else [], has_two)
    sent["values"] = values_text(values)
    if sent.get("source", "").strip() in {"", stored_note, context["shown_note"]}:
        sent["source"] = note
    context |= {"shown_column": wanted, "shown_note": note}
    return sent
