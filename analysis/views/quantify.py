"""The page that quantifies a column. Between its steps, only the browser holds the file."""

import io
from base64 import b64encode
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from analysis.methods.registry import DEFAULT_METHOD, METHODS
from analysis.own_data.quantified_column import (
    COMPARISON_TITLES,
    STATE_TITLES,
    QuantifiedColumn,
    quantify_column,
)
from analysis.own_data.states_output import write_states
from analysis.own_data.states_plot import histogram_of, plot
from generator.errors import InputError
from generator.families import MAX_VALUES
from generator.files.columns import numeric_columns
from generator.files.disk import UserFile, check_size
from generator.files.tables import read_table
from survey.design.study_file import source_note
from survey.models import Study
from survey.researcher.design import Editor
from survey.researcher.responses import carried, download, page, researcher
from survey.researcher.uploads import chosen_file, needed_file
from survey.teams import studies_of


def quantify_view(request: HttpRequest) -> HttpResponseBase:
    context: dict[str, Any] = {"sent": request.POST.dict()}
    if request.method == "POST":
        try:
            if response := _act(request, context):
                return response
        except InputError as error:
            context["error"] = error
    template = "analysis/quantify_result" if "columns" in context else "analysis/quantify"
    return page(request, template, "Quantify", **context)


def _act(request: HttpRequest, context: dict[str, Any]) -> HttpResponseBase | None:
    """Fills `context` as far as it gets."""
    sent, file = request.POST, _file(request, context)
    reading = {key: sent.get(key, "").strip() for key in ("encoding", "sheet")}
    table = read_table(file, **reading)
    columns = {f"#{at + 1}": title for at, title in numeric_columns(table).items()}
    if not columns:
        raise InputError("No column with a title holds numbers.")
    column = sent.get("column") or (next(iter(columns)) if len(columns) == 1 else "")
    method = sent.get("method") or DEFAULT_METHOD
    context |= reading | {"carried": carried(file), "note": table.note, "columns": columns.items()}
    context |= {"column": column, "method": method, "methods": METHODS.items()}
    if not column:
        return None

    result = quantify_column(table.again(), column, method)
    if "download" in sent:
        write_states(result, text := io.StringIO())
        return download(text.getvalue(), "text/csv", f"{PurePath(file.name).stem}-states.csv")
    context |= {"result": result, "drafts": _drafts(request), "most_values": MAX_VALUES}
    context |= {"state_titles": STATE_TITLES, "comparison_titles": COMPARISON_TITLES}
    context["picture"] = b64encode(plot(result, "svg", width=4.6, titled=False)).decode()
    return _add_to_study(request, file, result) if "add" in sent else None


def _file(request: HttpRequest, context: dict[str, Any]) -> UserFile:
    pasted = request.POST.get("pasted", "")
    if not pasted.strip():
        return needed_file(request, context)
    if chosen_file(request, context):
        raise InputError("Use a file or a pasted table, but not both.")
    file = UserFile("pasted", pasted.encode())
    check_size("The pasted text", len(file.content), settings.MAX_UPLOAD_MEGABYTES)
    return file


def _drafts(request: HttpRequest) -> QuerySet[Study]:
    own = studies_of(researcher(request))
    return own.filter(state=Study.State.DRAFT, simulated=False).order_by("slug")


def _add_to_study(
    request: HttpRequest, file: UserFile, result: QuantifiedColumn
) -> HttpResponseBase:
    study = _drafts(request).filter(slug=request.POST.get("study", "")).first()
    if study is None:
        raise InputError("Choose one of your draft studies.")
    editor = Editor(request, study)
    entry = {
        "name": request.POST.get("item", "").strip() or result.column.title,
        "family": "values",
        "bins": len(histogram_of(result).counts),
        "source": source_note(file, result.column),
        "values": result.column.values,
    }
    return editor.save_entries([*editor.entries, entry], f"The item {entry['name']} is added.")
