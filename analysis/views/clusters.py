"""The page that finds the clusters in an uploaded table. It stores nothing."""

from base64 import b64encode
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.clusters.curves import INDICES
from analysis.clusters.estimate import HIGHEST_MAX_K, TABLE_METHODS
from analysis.clusters.overview import Overview, compare
from analysis.clusters.points import SCALINGS
from analysis.own_data.clustered_table import select
from analysis.own_data.clusters_plot import draw_components, draw_curve
from generator.drawing import svg
from generator.errors import InputError
from generator.files.columns import numeric_body
from survey.researcher.responses import download, page
from survey.researcher.uploads import choices_on_screen, chosen_table


class Choices(forms.Form):
    method = forms.ChoiceField(
        choices=[(key, method.label) for key, method in TABLE_METHODS.items()],
        required=False,
        help_text="Whose clusters are drawn, tested and downloaded.",
    )
    scaling = forms.ChoiceField(
        choices=[(key, f"{key}: {rule}") for key, rule in SCALINGS.items()], required=False
    )
    max_k = forms.IntegerField(
        label="Largest k", min_value=2, max_value=HIGHEST_MAX_K, required=False
    )
    index = forms.ChoiceField(label="Contrast as", choices=list(INDICES.items()), required=False)


def clusters_view(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {}
    sent = choices_on_screen(request, context, "download")
    context["form"] = Choices(sent, label_suffix="")
    if request.method == "POST":
        try:
            if labelled := _analyse(request, sent, context):
                return labelled
        except InputError as error:
            context["error"] = error
    return page(request, "analysis/clusters", "Clusters in a table", **context)


def _analyse(request: HttpRequest, sent: QueryDict, context: dict[str, Any]) -> HttpResponse | None:
    """Fills `context` as far as it gets. Returns the labelled table, if that was asked for."""
    table, form = chosen_table(request, context, sent), context["form"]
    if not form.is_valid():
        raise InputError("Correct the choices marked below.")
    choices = {key: value for key, value in form.cleaned_data.items() if value}
    body = numeric_body(table)
    # The columns that were ticked in another file or sheet say nothing about this one.
    if "file" in request.FILES or sent.get("shown_sheet", "") != context["reading"]["sheet"]:
        for key in ("column", "outcome"):
            sent.pop(key, None)
        context["shown"] = sent.urlencode()
    ticked, outcome = sent.getlist("column"), sent.get("outcome", "")
    context["columns"] = [(f"#{at + 1}", body.header.title(at)) for at in range(body.header.width)]
    context |= {"ticked": ticked, "outcome": outcome}
    selection = select(body, ticked, outcome=outcome)
    context["ticked"] = [f"#{at + 1}" for at in selection.matrix.columns]

    others = () if "download" in request.POST else tuple(TABLE_METHODS)
    result = compare(selection.matrix.values, others=others, **choices)
    if "download" in request.POST:
        name = f"{PurePath(context['carried']['name']).stem}-clusters.csv"
        return download(b"".join(selection.labelled(result.chosen)), "text/csv", name)
    unused = [title for at, title in context["columns"] if at not in (*ticked, outcome)]
    notes = [table.note, f"Columns not ticked: {', '.join(unused)}." if ticked and unused else ""]
    context |= {
        "result": result,
        "facts": selection.facts(result.chosen),
        "notes": [*filter(None, notes), *selection.notes(result.chosen)],
        "answers": [(TABLE_METHODS[key], k) for key, k in result.answers.items()],
        "test": selection.outcome_test(result.chosen),
        "outcome_title": dict(context["columns"]).get(outcome, outcome),
        "curve": _image(draw_curve, result),
        "components": _image(draw_components, result),
    }
    return None


def _image(draw_on: Callable[[Axes, Overview], None], result: Overview) -> str:
    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        draw_on(figure.subplots(), result)

    return "data:image/svg+xml;base64," + b64encode(svg(draw, 4.6, 3.8).encode()).decode()
