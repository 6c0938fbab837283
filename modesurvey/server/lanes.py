"""The step between uvicorn and Django: it awaits a request's body, and then gives it a thread.

So a slow client holds no thread. Each kind of request has threads of its own, so that neither
researchers nor saves that wait for the database hold up other pages. Django's own ASGI handler
would start a thread and a database connection for every request, without any limit.
"""

import asyncio
import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from typing import Any
from wsgiref.types import WSGIEnvironment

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

Reply = tuple[int, list[tuple[bytes, bytes]], bytes]  # status, headers and body


class Lanes:
    """An ASGI application that runs a WSGI application."""

    def __init__(self, application: Any) -> None:
        self.application = application
        self.visitors = 0  # requests that wait for a thread, or have one
        self.uploads = asyncio.Semaphore(UPLOADS_AT_ONCE)
        self.starts = asyncio.Semaphore(STARTS_IN_LINE)
        self.pages = ThreadPoolExecutor(PAGE_THREADS)
        self.saves = ThreadPoolExecutor(SAVE_THREADS)
        self.researchers = ThreadPoolExecutor(RESEARCHER_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            status, headers, body = await self._reply(_environ(scope), receive)
        except (TimeoutError, ConnectionError):
            status, headers, body = 408, [(b"connection", b"close")], b""
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _reply(self, environ: WSGIEnvironment, receive: Any) -> Reply:
        is_researcher = environ["PATH_INFO"].startswith("/admin")
        # A body is held in memory before anyone is authenticated, so few may be large.
        declared = int(environ.get("CONTENT_LENGTH", 0))
        is_upload = (
            is_researcher
            and settings.MAX_VISITOR_BYTES < declared <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            and f"{settings.SESSION_COOKIE_NAME}=" in environ.get("HTTP_COOKIE", "")
        )
        async with self.uploads if is_upload else nullcontext():
            body = await _body(receive, declared if is_upload else settings.MAX_VISITOR_BYTES)
            environ["wsgi.input"] = io.BytesIO(body or b"")
            # `refuse_large_requests` refuses the first of these lengths from anyone.
            environ["CONTENT_LENGTH"] = str(MAX_DISCARDED_BYTES if body is None else len(body))
            return await (self._for_researcher if is_researcher else self._for_visitor)(environ)

    async def _for_researcher(self, environ: WSGIEnvironment) -> Reply:
        # A computation takes half of the interpreter, so a crowd is let through first.
        loop = asyncio.get_running_loop()
        deadline = loop.time() + YIELDING_SECONDS
        while self.visitors >= CROWD and loop.time() < deadline:
            await asyncio.sleep(0.05)
        return await loop.run_in_executor(self.researchers, self._answer_and_disconnect, environ)

    async def _for_visitor(self, environ: WSGIEnvironment) -> Reply:
        run = asyncio.get_running_loop().run_in_executor
        self.visitors += 1
        try:
            if environ["REQUEST_METHOD"] != "POST":
                return await run(self.pages, self._answer, environ)
            async with self.starts if WELCOME.fullmatch(environ["PATH_INFO"]) else nullcontext():
                return await run(self.saves, self._answer, environ)
        finally:
            self.visitors -= 1

    def _answer(self, environ: WSGIEnvironment) -> Reply:
        started: list[Any] = []
        with closing(self.application(environ, lambda *both: started.extend(both))) as response:
            body = b"".join(response)
        status, headers = started
        encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
        return int(status[:3]), encoded, body

    def _answer_and_disconnect(self, environ: WSGIEnvironment) -> Reply:
        """Keeps no idle connection to the database, since PostgreSQL allows only 100."""
        try:
            return self._answer(environ)
        finally:
            connections.close_all()


def _environ(scope: Any) -> WSGIEnvironment:
    """Returns the request as PEP 3333 describes it, without the client's address."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" not in name:  # or it could pose as the header with a hyphen
            key = name.decode().upper().replace("-", "_")
            key = key if key in {"CONTENT_LENGTH", "CONTENT_TYPE"} else f"HTTP_{key}"
            earlier = environ[key] + ("; " if name == b"cookie" else ",") if key in environ else ""
            environ[key] = earlier + value.decode("latin-1")
    return environ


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
