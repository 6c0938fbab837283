"""Work that takes a while, with its progress streamed to the page."""

from collections.abc import Callable, Iterable, Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from generator.errors import InputError
from survey.researcher.responses import page

STEPS = "<!-- steps -->"


def with_progress(
    request: HttpRequest,
    title: str,
    steps: Iterable[int],
    total: int,
    then: str,
    finish: Callable[[], object] = bool,
) -> HttpResponseBase:
    """`steps` works and yields how many are done. Leaving the page stops it, before `finish`."""
    top, bottom = page(request, "researcher/progress", title).rendered_content.split(STEPS)

    def step(**context: object) -> str:
        return render_to_string("researcher/_step.html", {"total": total, **context})

    def parts() -> Iterator[str]:
        yield top + step(done=0)
        for done in steps:
            yield step(done=done)
        try:
            finish()
            response["Location"] = then  # too late for the browser, but not for `once`
            yield step(then=then) + bottom
        except InputError as error:
            yield step(error=error) + bottom

    # Neither gzip nor a proxy may hold the steps back.
    headers = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    response = StreamingHttpResponse(parts(), headers=headers)
    return response
