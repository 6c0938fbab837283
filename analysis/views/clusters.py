"""The page that finds the clusters in an uploaded table. It stores nothing."""

from base64 import b64encode
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from matplotlib.figure import Figure

from analysis.clusters.curves import INDICES
from analysis.clusters.estimate import HIGHEST_MAX_K, TABLE_METHODS
from analysis.clusters.overview import Overview, compare
from analysis.clusters.points import SCALINGS
from analysis.own_data.clustered_table import select
from analysis.own_data.clusters_plot import draw_components, draw_curve
from analysis.views.quantify import PICTURE_TYPES
from generator.drawing import Plot, render, svg
from generator.errors import InputError
from generator.files.columns import numeric_body
from survey.researcher.responses import download, page
from survey.researcher.uploads import choices_on_screen, chosen_table

PICTURES = {"components": draw_components, "curve": draw_curve}
# Each button's value, with its picture and format.
PICTURE_FILES = {f"{name}.{kind}": (name, kind) for name in PICTURES for kind in PICTURE_TYPES}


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
    sent = choices_on_screen(request, context, "download", "picture")
    context["form"] = Choices(sent, label_suffix="")
    if request.method == "POST":
        try:
            if file := _analyse(request, sent, context):
                return file
        except InputError as error:
            context["error"] = error
    return page(request, "analysis/clusters", "Clusters in a table", **context)


def _analyse(request: HttpRequest, sent: QueryDict, context: dict[str, Any]) -> HttpResponse | None:
    """Fills `context` as far as it gets. Returns the table or a picture, if one was asked for."""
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

    picture = PICTURE_FILES.get(request.POST.get("picture", ""))
    others = () if picture or "download" in request.POST else tuple(TABLE_METHODS)
    result = compare(selection.matrix.values, others=others, **choices)
    stem = f"{PurePath(context['carried']['name']).stem}-clusters"
    if picture:
        name, kind = picture
        content = render(*_plot(name, result), kind)
        return download(content, PICTURE_TYPES[kind], f"{stem}-{name}.{kind}")
    if "download" in request.POST:
        return download(b"".join(selection.labelled(result.chosen)), "text/csv", f"{stem}.csv")
    unused = [title for at, title in context["columns"] if at not in (*ticked, outcome)]
    notes = [table.note, f"Columns not ticked: {', '.join(unused)}." if ticked and unused else ""]
    context |= {
        "result": result,
        "facts": selection.facts(result.chosen),
        "notes": [*filter(None, notes), *selection.notes(result.chosen)],
        "answers": [(TABLE_METHODS[key], k) for key, k in result.answers.items()],
        "test": selection.outcome_test(result.chosen),
        "outcome_title": dict(context["columns"]).get(outcome, outcome),
        "traits": list(zip(result.chosen.sizes, selection.traits(result.chosen), strict=False)),
        "means": selection.means(result.chosen),
        "used": len(selection.used(result.chosen)),
        "formats": PICTURE_TYPES,
    }
    for name in PICTURES:
        context[name] = b64encode(svg(*_plot(name, result)).encode()).decode()
    return None


def _plot(name: str, result: Overview) -> Plot:
    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        PICTURES[name](figure.subplots(), result)

    return Plot(draw, 4.6, 3.8)
