"""waitress, set up so that researchers can take neither respondents' threads nor all the memory."""

import copy
import socket
import sys
from collections.abc import Iterable
from typing import Any
from weakref import WeakSet
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher

from modesurvey.server.application import wsgi_application
from modesurvey.server.researchers import ResearchersProcess

RESEARCHERS = "/admin/"
THREADS = {"respondents": 4, "researchers": 8}
MAX_CONNECTIONS = 4000
UPLOADS_AT_ONCE = 4
# Above this, waitress hangs up and does not wait for the end of a body that no one will read.
MAX_DISCARDED_BYTES = 10**9


class Discarded(OverflowableBuffer):  # type: ignore[misc]
    def append(self, data: bytes) -> None:
        pass


class Parser(HTTPRequestParser):  # type: ignore[misc]
    """A body is held in memory before anyone is authenticated, so few may be large."""

    adj: Any
    uploads: WeakSet["Parser"] = WeakSet()

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.content_length <= settings.MAX_VISITOR_BYTES:
            return
        self.adj = copy.copy(self.adj)
        self.adj.max_request_body_size = MAX_DISCARDED_BYTES
        if (
            self.content_length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            and self.path.startswith(RESEARCHERS)
            and f"{settings.SESSION_COOKIE_NAME}=" in self.headers.get("COOKIE", "")
            and len(self.uploads) < UPLOADS_AT_ONCE
        ):
            self.uploads.add(self)
        else:  # with a length that `refuse_large_requests` refuses from anyone
            self.body_rcv.buf = Discarded(0)
            self.headers["CONTENT_LENGTH"] = str(MAX_DISCARDED_BYTES)

    def close(self) -> None:
        self.uploads.discard(self)
        super().close()


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = Parser

    def writable(self) -> bool:
        """Not while a thread is writing. In a crowd, the loop would spin and starve that thread."""
        if not super().writable() or not self.outbuf_lock.acquire(blocking=False):
            return False
        self.outbuf_lock.release()
        return True


class Dispatcher:
    def __init__(self) -> None:
        self.pools = {kind: ThreadedTaskDispatcher() for kind in THREADS}
        for kind, pool in self.pools.items():
            pool.set_thread_count(THREADS[kind])

    def add_task(self, channel: Any) -> None:
        is_researcher = getattr(channel.requests[0], "path", "").startswith(RESEARCHERS)
        self.pools["researchers" if is_researcher else "respondents"].add_task(channel)

    def shutdown(self) -> None:
        for pool in self.pools.values():
            pool.shutdown(timeout=2)


def make_server(listener: socket.socket) -> Any:
    respondents, researchers = wsgi_application(), ResearchersProcess()

    def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        is_researcher = environ["PATH_INFO"].startswith(RESEARCHERS)
        return (researchers if is_researcher else respondents)(environ, start)

    server = create_server(
        application,
        _dispatcher=Dispatcher(),
        sockets=[listener],
        ident="",
        connection_limit=_possible_connections(),
        backlog=MAX_CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=30,
        cleanup_interval=10,
        max_request_header_size=32_000,
        max_request_body_size=settings.MAX_VISITOR_BYTES + 1,
        # Or else an upload, and the page that carries it, would pass through a file.
        inbuf_overflow=2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        outbuf_overflow=4 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    server.channel_class = Channel
    return server


def _possible_connections() -> int:
    """Further ones wait. Running out of file descriptors would fail the database too."""
    if sys.platform == "win32":
        return 500  # its select() takes no more
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + 100
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
    return allowed - 100
