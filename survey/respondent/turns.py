"""Respondents' saves take turns at SQLite's one writer.

SQLite itself makes a waiting writer sleep for up to 100 ms between tries, while another worker may
go on writing. A file lock wakes it as soon as it is free, and a killed process releases it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import connection


@contextmanager
def in_turn() -> Iterator[None]:
    """Waits until no other save is inside. Only speed depends on it, and Windows goes without."""
    if sys.platform == "win32" or connection.vendor != "sqlite":
        yield
        return
    import fcntl

    folder = os.open(settings.DATA_FOLDER, os.O_RDONLY)
    try:
        with suppress(OSError):  # as on a network file system
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
