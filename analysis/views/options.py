"""Between a page's address and the options of its results."""

from dataclasses import replace

from django.http import Http404, HttpRequest

from analysis.study.results import Results
from analysis.study.selection import Options
from survey.models import Study


def results_for(request: HttpRequest, study: Study, position: int | None = None) -> Results:
    interval = "items" if request.GET.get("interval") == "items" else "both"
    options = Options("unfinished" in request.GET, "excluded" in request.GET, interval)
    results = Results(study, options, position)
    if not results.items:
        raise Http404
    return results


def query(options: Options) -> str:
    parts = ["unfinished"] * options.unfinished + ["excluded"] * options.excluded
    parts += ["interval=items"] * (options.interval == "items")
    return "?" + "&".join(parts) if parts else ""


def toggled(options: Options) -> dict[str, str]:
    """The query with each option changed."""
    return {
        "unfinished": query(replace(options, unfinished=not options.unfinished)),
        "excluded": query(replace(options, excluded=not options.excluded)),
        "interval": query(
            replace(options, interval="both" if options.interval == "items" else "items")
        ),
    }
