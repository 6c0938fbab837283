"""Researchers' requests run in a process of their own, at a low priority.

Their analyses then share neither the interpreter's lock nor memory with respondents' pages.
"""

import io
import multiprocessing
import os
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Client, Connection, Listener
from multiprocessing.process import BaseProcess
from threading import Lock, Thread
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import connections

from modesurvey.server.application import django_application


class ResearchersProcess:
    """A WSGI application that hands requests over. It starts on first use, and after a crash."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._key, self._address, self._lock = secrets.token_bytes(32), "", Lock()

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterator[bytes]:
        with self._connect() as line:
            line.send({key: value for key, value in environ.items() if isinstance(value, str)})
            line.send_bytes(environ["wsgi.input"].read())
            start(*line.recv())
            yield from iter(line.recv_bytes, b"")

    def _connect(self) -> Connection:
        with self._lock:
            if self._process is None or not self._process.is_alive():
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                arguments = theirs, self._key, settings.ALLOWED_HOSTS
                self._process = context.Process(target=_serve, args=arguments, daemon=True)
                self._process.start()
                theirs.close()
                self._address = ours.recv()
            return Client(self._address, authkey=self._key)


def _serve(server: Connection, key: bytes, hosts: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the socket's file is removed
    if sys.platform != "win32":
        os.nice(10)
    # On a busy machine, NumPy's threads spin while they wait for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    application, settings.ALLOWED_HOSTS = django_application(), hosts
    Thread(target=_end_with_the_server, daemon=True).start()
    with Listener(backlog=16, authkey=key) as listener:
        server.send(listener.address)
        while True:
            Thread(target=_answer, args=(application, listener.accept()), daemon=True).start()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _answer(application: WSGIApplication, line: Connection) -> None:
    def start(status: str, headers: list[tuple[str, str]], error: object = None) -> Any:
        line.send((status, headers))

    with line, suppress(ConnectionError, EOFError):  # the browser has left
        environ = line.recv() | {"wsgi.input": io.BytesIO(line.recv_bytes())}
        response: Any = application(environ | {"wsgi.errors": sys.stderr}, start)
        with closing(response):
            for part in filter(None, response):
                line.send_bytes(part)
        line.send_bytes(b"")
    connections.close_all()
