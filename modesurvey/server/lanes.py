"""The step between uvicorn and Django: it awaits a request's body, and then gives it a thread.

So a slow client holds no thread. Each kind of request has threads of its own, so that neither
researchers nor saves that wait for the database hold up other pages. Django's own ASGI handler
would start a thread and a database connection for every request, without any limit.
"""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.db import connections

# In each worker. More would only wait for the interpreter or for SQLite's one writer.
PAGE_THREADS, SAVE_THREADS, RESEARCHER_THREADS = 1, 1, 8
UPLOADS_AT_ONCE = 4
STARTS_IN_LINE = 20  # so that no page of answers waits behind a whole crowd that has pressed Start
WELCOME = re.compile("/s/[^/]+/")
CROWD, YIELDING_SECONDS = 10, 3  # a researcher waits so long at most while so many others do
PATIENCE_SECONDS = 30  # for the next part of a body
# A browser shows the refusal only once it has sent everything. Above this, it gets none.
MAX_DISCARDED_BYTES = 10**9
LENGTHS = b"content-length", b"transfer-encoding"


class Lanes:
    """An ASGI application that runs a WSGI application."""

    def __init__(self, application: Any) -> None:
        self.pages: Any = WSGIMiddleware(application, PAGE_THREADS)
        self.saves: Any = WSGIMiddleware(application, SAVE_THREADS)
        self.researchers = WSGIMiddleware(partial(_disconnecting, application), RESEARCHER_THREADS)
        self.uploads = asyncio.Semaphore(UPLOADS_AT_ONCE)
        self.starts = asyncio.Semaphore(STARTS_IN_LINE)
        self.visitors = 0  # requests that wait for a thread, or have one

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_researcher, headers = scope["path"].startswith("/admin"), dict(scope["headers"])
        # A body is held in memory before anyone is authenticated, so few may be large.
        declared = int(headers.get(b"content-length", 0))
        is_upload = (
            is_researcher
            and settings.MAX_VISITOR_BYTES < declared <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            and f"{settings.SESSION_COOKIE_NAME}=".encode() in headers.get(b"cookie", b"")
        )
        async with self.uploads if is_upload else nullcontext():
            try:
                body = await _body(receive, declared if is_upload else settings.MAX_VISITOR_BYTES)
            except (TimeoutError, ConnectionError):
                start = {"status": 408, "headers": [(b"connection", b"close")]}
                await send({"type": "http.response.start", **start})
                await send({"type": "http.response.body"})
                return

            async def received() -> Any:
                return {"type": "http.request", "body": body or b""}

            # `refuse_large_requests` refuses the first of these lengths from anyone.
            length = MAX_DISCARDED_BYTES if body is None else len(body)
            others = [each for each in scope["headers"] if each[0] not in LENGTHS]
            whole = scope | {"headers": [*others, (b"content-length", b"%d" % length)]}
            lane = self._for_researcher if is_researcher else self._for_visitor
            await lane(whole | {"client": None}, received, send)

    async def _for_researcher(self, *request: Any) -> None:
        # A computation takes half of the interpreter, so a crowd is let through first.
        deadline = time.monotonic() + YIELDING_SECONDS
        while self.visitors >= CROWD and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        await self.researchers(*request)

    async def _for_visitor(self, scope: Any, *channels: Any) -> None:
        is_form = scope["method"] == "POST"
        self.visitors += 1
        try:
            async with (
                self.starts if is_form and WELCOME.fullmatch(scope["path"]) else nullcontext()
            ):
                await (self.saves if is_form else self.pages)(scope, *channels)
        finally:
            self.visitors -= 1


def _disconnecting(application: Any, environ: Any, start: Any) -> Iterator[bytes]:
    """Answers a request and closes its connection to the database, which allows only so many."""
    try:
        with closing(application(environ, start)) as response:
            yield from response
    finally:
        connections.close_all()


async def _body(receive: Any, limit: int) -> bytes | None:
    """Returns the whole body, or None if it is longer than the limit."""
    parts, size, is_coming = [], 0, True
    while is_coming and size <= MAX_DISCARDED_BYTES:
        async with asyncio.timeout(PATIENCE_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        size, is_coming = size + len(message["body"]), message["more_body"]
        if size <= limit:
            parts.append(message["body"])
    return b"".join(parts) if size <= limit else None
