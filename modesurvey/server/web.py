"""The server: uvicorn in several processes that share one socket, and those that work beside it."""

import gc
import multiprocessing
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait
from threading import Thread

import uvicorn
from django.conf import settings
from django.db import connection

from generator.errors import InputError
from modesurvey.server.application import django_application
from modesurvey.server.housekeeping import keep_house, repeat
from modesurvey.server.lanes import Lanes
from modesurvey.server.processes import Children, Role
from modesurvey.server.worker import work
from survey.respondent import bursts

MAX_DEFAULT_WORKERS = 16  # whose connections leave room within PostgreSQL's default of 100
JOB_WORKERS = 2  # so that one long job keeps no one waiting
BACKLOG = 4000
OPEN_FILES = 10_000


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_WORKERS)


@contextmanager
def running(listener: socket.socket, workers: int) -> Iterator[Children]:
    """Starts every process of the server, and yields them once requests are answered."""
    _allow_open_files()
    # On a busy machine, NumPy's threads spin while they wait for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    listener.listen(BACKLOG)
    ready, say_ready = multiprocessing.Pipe(duplex=False)
    starts = multiprocessing.RawArray("d", len(bursts.recent))
    answer = partial(_answer, listener, workers, settings.ALLOWED_HOSTS, starts, say_ready)
    others = [partial(_without, listener, role) for role in [keep_house, *[work] * JOB_WORKERS]]
    with Children([answer] * workers + others) as children:
        if ready not in wait([ready, *children.sentinels]):
            raise InputError("The server could not start. The cause is shown above.")
        yield children


def _answer(
    listener: socket.socket,
    workers: int,
    hosts: list[str],
    starts: bursts.Memory,
    ready: Connection,
) -> None:
    application = Lanes(django_application())
    settings.ALLOWED_HOSTS, bursts.recent = hosts, starts
    # A researcher's computation would otherwise keep the interpreter for 5 ms at every turn.
    sys.setswitchinterval(0.001)
    config = uvicorn.Config(
        application,
        workers=workers,
        http="h11",  # httptools sets no limit on headers
        h11_max_incomplete_event_size=32_000,
        ws="none",
        lifespan="off",
        backlog=BACKLOG,
        limit_concurrency=400 if sys.platform == "win32" else None,  # its select() takes 512
        timeout_keep_alive=30,
        timeout_graceful_shutdown=1,
        log_config=None,  # Django's, which quotes no request
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    Thread(target=repeat, args=(_see_open_studies, 5), daemon=True).start()
    config.load()
    gc.freeze()  # so that no collection goes through Django itself again
    ready.send_bytes(b"")
    uvicorn.Server(config).run([listener])


def _see_open_studies() -> None:
    # Not at the top, since a spawned process imports this module before it sets up Django.
    from survey.respondent import visits

    with closing(connection):
        visits.see_open_studies()


def _without(listener: socket.socket, role: Role) -> None:
    """Runs the role without the socket, so that it can never keep the port from a new server."""
    listener.close()
    role()


def _allow_open_files() -> None:
    """Raises the limit, since each connection is a file and macOS starts with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
