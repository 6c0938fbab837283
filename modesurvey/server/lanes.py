"""The step between uvicorn and Django: it awaits a request's body, and then gives it a thread.

So a slow client holds no thread. Each kind of request has threads of its own, so that neither
researchers nor saves that wait for the database hold up other pages.
"""

import asyncio
from collections.abc import Iterator
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.db import connections

# In each worker. More would only wait for the interpreter or for SQLite's one writer.
PAGE_THREADS, SAVE_THREADS, RESEARCHER_THREADS = 2, 1, 8
UPLOADS_AT_ONCE = 4
PATIENCE_SECONDS = 30  # for the next part of a body
# A browser shows the refusal only once it has sent everything. Above this, it gets none.
MAX_DISCARDED_BYTES = 10**9
LENGTHS = b"content-length", b"transfer-encoding"


class Lanes:
    """An ASGI application that runs a WSGI application."""

    def __init__(self, application: Any) -> None:
        self.pages = WSGIMiddleware(application, PAGE_THREADS)
        self.saves = WSGIMiddleware(application, SAVE_THREADS)
        self.researchers = WSGIMiddleware(partial(_disconnecting, application), RESEARCHER_THREADS)
        self.uploads = asyncio.Semaphore(UPLOADS_AT_ONCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_researcher, is_form = scope["path"].startswith("/admin"), scope["method"] == "POST"
        lane = self.researchers if is_researcher else self.saves if is_form else self.pages
        headers = dict(scope["headers"])
        if headers.keys().isdisjoint(LENGTHS):
            return await lane(scope, receive, send)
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

            # `refuse_large_requests` refuses the second length from anyone.
            length = MAX_DISCARDED_BYTES if body is None else len(body)
            others = [each for each in scope["headers"] if each[0] not in LENGTHS]
            whole = scope | {"headers": [*others, (b"content-length", b"%d" % length)]}
            await lane(whole, received, send)


def _disconnecting(application: Any, environ: Any, start: Any) -> Iterator[bytes]:
    """Answers a request and closes its connection, since PostgreSQL allows only 100."""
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
