"""The server's child processes: each is replaced when it dies, and none outlives the server."""

import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any, NoReturn

from django.db import connections

# Forked children start at once and share memory, but only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
GRACE_SECONDS = 2
PAUSE_SECONDS = 0.5  # before a replacement, in case it dies at once too

Role = Callable[[], object]


class Children:
    """Runs each role in a process of its own. The parent must start no thread, since it forks."""

    def __init__(self, roles: Iterable[Role]) -> None:
        self._roles = roles
        self._running: dict[BaseProcess, Role] = {}
        # Nothing is ever sent. The system closes the parent's end however the parent ends.
        self._lifeline = multiprocessing.Pipe(duplex=False)

    def __enter__(self) -> "Children":
        for role in self._roles:
            self._start(role)
        return self

    def __exit__(self, *error: object) -> None:
        try:
            for process in self._running:
                process.terminate()
            deadline = time.monotonic() + GRACE_SECONDS
            for process in self._running:
                process.join(max(deadline - time.monotonic(), 0))
        finally:
            for process in self._running:
                process.kill()

    @property
    def sentinels(self) -> list[int]:
        return [process.sentinel for process in self._running]

    def keep_alive(self) -> NoReturn:
        while True:
            connections.close_all()
            wait(self.sentinels, timeout=1)  # on Windows, Ctrl+C does not end a wait
            for process in [each for each in self._running if not each.is_alive()]:
                logging.getLogger(__name__).error("A process has died.")
                time.sleep(PAUSE_SECONDS)
                self._start(self._running.pop(process))

    def _start(self, role: Role) -> None:
        connections.close_all()  # a forked child must not share one
        context: Any = multiprocessing.get_context(START_METHOD)
        process = context.Process(target=_live, args=(role, *self._lifeline))
        process.start()
        self._running[process] = role


def _live(role: Role, lifeline: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parents_end.close()
    Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    try:
        role()
    except Exception:  # Python would print its message, which may quote a request
        logging.getLogger(__name__).exception("")
        os._exit(1)


def _end_with(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)
