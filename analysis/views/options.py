"""Between a page's address and the options of its results."""

from collections.abc import Sequence
from dataclasses import replace

from django.http import Http404, HttpRequest

from analysis.study.item_kinds import KINDS, SCATTER, chosen_kind
from analysis.study.result_options import Options
from analysis.study.stored.items import main_items
from analysis.study.stored.study_kinds import kind_of
from survey.models import Study


def options_of(request: HttpRequest) -> Options:
    interval = "items" if request.GET.get("interval") == "items" else "both"
    kind = SCATTER if request.GET.get("kind") == SCATTER else ""
    return Options("unfinished" in request.GET, "excluded" in request.GET, interval, kind)


def kind_asked(request: HttpRequest, study: Study) -> str:
    return kind_of(study, options_of(request).kind)


def kind_links(request: HttpRequest, kinds: Sequence[str]) -> list[tuple[str, str, bool]]:
    """Returns each kind's name, its query and whether it is shown, if there are several."""
    options = options_of(request)
    return [
        (KINDS[kind], query(replace(options, kind=kind)), kind == chosen_kind(kinds, options.kind))
        for kind in kinds
        if kinds[1:]
    ]


def check_has_items(study: Study, position: int | None = None) -> None:
    """Raises Http404 if the study has no main item, or none at `position`."""
    if not main_items(study, position).exists():
        raise Http404


def query(options: Options) -> str:
    parts = options.also_counted + ["interval=items"] * (options.interval == "items")
    parts += [f"kind={SCATTER}"] * (options.kind == SCATTER)
    return "?" + "&".join(parts) if parts else ""


def toggled(options: Options) -> dict[str, str]:
    """Returns for each option the query in which it is changed."""
    return {
        "unfinished": query(replace(options, unfinished=not options.unfinished)),
        "excluded": query(replace(options, excluded=not options.excluded)),
        "interval": query(
            replace(options, interval="both" if options.interval == "items" else "items")
        ),
    }
