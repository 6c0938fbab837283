"""The page that quantifies columns. Between its steps, only the browser holds the file."""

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
from analysis.own_data.quantified_table import QuantifiedTable, quantify_table
from analysis.own_data.quantify_plot import histogram_of, plot, sheet, small_plot
from generator.errors import InputError
from generator.families import MAX_VALUES
from generator.files.columns import numeric_body, numeric_columns
from generator.files.disk import UserFile, check_size
from survey.design.study_file import source_note
from survey.models import Study
from survey.researcher.editor import Editor
from survey.researcher.responses import download, page, researcher
from survey.researcher.uploads import carry, choices_on_screen, chosen_file, table_of
from survey.teams import studies_of

BUTTONS = ("download", "histograms", "add")
DETAILS = {"0.25": "Much coarser", "0.5": "Coarser", "1": "Usual", "2": "Finer", "4": "Much finer"}
PICTURE_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}
# The browser waits for the answer, and other methods take far longer than the default.
MOST_COLUMNS, MOST_SLOW_COLUMNS = 100, 20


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
    sent, file = choices_on_screen(request, context, *BUTTONS), _file(request, context)
    table = table_of(file, sent, context)
    body = numeric_body(table)
    columns = {f"#{at + 1}": body.header.title(at) for at in numeric_columns(body)}
    carry(file, context)  # pasted text too, from here on
    column = sent.get("column") or (next(iter(columns)) if len(columns) == 1 else "")
    method = sent.get("method") or DEFAULT_METHOD
    # Other methods have no detail, and a menu left at "Finer" should not keep them from running.
    detail = sent.get("detail", "1") if method == DEFAULT_METHOD else "1"
    context |= {"columns": columns.items(), "compare": "compare" in sent}
    context |= {"column": column, "method": method, "methods": METHODS.items()}
    context |= {"detail": detail, "details": DETAILS.items()}
    if detail not in DETAILS:
        raise InputError("Choose the detail from its menu.")
    if not column:
        return None
    if column == "all":
        most = MOST_COLUMNS if method == DEFAULT_METHOD else MOST_SLOW_COLUMNS
        return _all_columns(
            request, file, quantify_table(table, method, float(detail), most), context
        )

    result = quantify_column(table, column, method, float(detail))
    if "download" in request.POST:
        return _labelled(file, result)
    context |= {"result": result, "drafts": _drafts(request), "most_values": MAX_VALUES}
    context |= {"state_titles": STATE_TITLES, "comparison_titles": COMPARISON_TITLES}
    context["picture"] = b64encode(plot(result, "svg", width=4.6, titled=False)).decode()
    return _add_to_study(request, file, result) if "add" in request.POST else None


def _all_columns(
    request: HttpRequest, file: UserFile, result: QuantifiedTable, context: dict[str, Any]
) -> HttpResponseBase | None:
    if "download" in request.POST:
        return _labelled(file, result)
    if (kind := request.POST.get("histograms")) in PICTURE_TYPES:
        name = f"{PurePath(file.name).stem}-histograms.{kind}"
        return download(sheet(result, kind), PICTURE_TYPES[kind], name)
    context |= {"result": result, "formats": PICTURE_TYPES}
    context["rows"] = zip(result.columns, result.summary_rows(), strict=True)
    context["pictures"] = [(each, b64encode(small_plot(each)).decode()) for each in result.columns]
    return None


def _labelled(file: UserFile, result: QuantifiedColumn | QuantifiedTable) -> HttpResponseBase:
    name = f"{PurePath(file.name).stem}-states.csv"
    return download(b"".join(result.labelled()), "text/csv", name)


def _file(request: HttpRequest, context: dict[str, Any]) -> UserFile:
    file, pasted = chosen_file(request, context), request.POST.get("pasted", "")
    if bool(file) == bool(pasted.strip()):
        raise InputError("Choose a file or paste a table, but not both.")
    if file:
        return file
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
        "values": result.values.tolist(),
    }
    return editor.save_entries([*editor.entries, entry], f"The item {entry['name']} is added.")
