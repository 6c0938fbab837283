"""Between a page's address and the options of its results."""

from dataclasses import replace

from django.http import Http404, HttpRequest

from analysis.study.result_options import Options
from analysis.study.stored.items import main_items
from survey.models import Study


def options_of(request: HttpRequest) -> Options:
    interval = "items" if request.GET.get("interval") == "items" else "both"
    return Options("unfinished" in request.GET, "excluded" in request.GET, interval)


def check_has_items(study: Study, position: int | None = None) -> None:
    """Raises Http404 if the study has no main item, or none at `position`."""
    if not main_items(study, position).exists():
        raise Http404


def query(options: Options) -> str:
    parts = options.also_counted + ["interval=items"] * (options.interval == "items")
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
