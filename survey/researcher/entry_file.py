"""Filling an entry's values from a column of an uploaded table."""

from typing import Any

from django.http import HttpRequest, QueryDict

from generator.errors import InputError
from generator.families import MAX_VALUES
from generator.files.columns import read_column
from survey.design.study_file import source_note
from survey.researcher.merging_form import fingerprint
from survey.researcher.uploads import chosen_file, table_of


def with_file_values(request: HttpRequest, stored_note: str, context: dict[str, Any]) -> QueryDict:
    """Returns what was sent, with the numbers of the column that the form names now.

    The page carries which column it shows, so that numbers corrected by hand are not read again.
    """
    sent = request.POST.copy()
    title, sheet, encoding = (sent.get(key, "").strip() for key in ("column", "sheet", "encoding"))
    wanted, shown = fingerprint([title, sheet, encoding]), sent.get("shown_column", "")
    if "file" in request.FILES:
        shown = ""
    context |= {"shown_column": shown, "shown_note": sent.get("shown_note", "")}
    file = chosen_file(request, context)
    if wanted == shown or not (file or title or sheet):
        return sent
    if file is None:
        raise InputError("Choose the file to read that column from, or clear Column and Sheet.")
    column = read_column(table_of(file, sent, context), title, MAX_VALUES)
    sent["values"], note = "\n".join(map(repr, column.values.tolist())), source_note(file, column)
    if sent.get("source", "").strip() in {"", stored_note, context["shown_note"]}:
        sent["source"] = note
    context |= {"shown_column": wanted, "shown_note": note}
    return sent
