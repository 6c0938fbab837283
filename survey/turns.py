"""Taking turns at SQLite's one writer.

SQLite keeps no queue: a writer that must wait tries again every 0.1 seconds. So respondents' saves
line up at a file lock, which wakes the next at once, and which a killed process releases. Only
speed depends on it, and Windows goes without.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction

from survey.database import CACHE_KILOBYTES, pragma

# Long work ends its turn after the first of these if a respondent waits, and else after the second.
TURN_SECONDS, LONGEST_TURN_SECONDS = 0.2, 1.5
PAUSE_SECONDS, MOST_PAUSES = 0.11, 8


@contextmanager
def in_turn(wait: bool = True) -> Iterator[bool]:
    """Waits until no other save is inside, and gives whether that is certain."""
    if sys.platform == "win32" or connection.vendor != "sqlite":
        yield False
        return
    import fcntl

    folder, is_alone = os.open(settings.DATA_FOLDER, os.O_RDONLY), True
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError:  # it is taken, or the folder is on a network
        is_alone = False
    try:
        yield is_alone
    finally:
        os.close(folder)


def in_turns(steps: Iterator[None]) -> None:
    """Takes the steps in short transactions, and lets those who wait write between them."""
    if is_sqlite := connection.vendor == "sqlite":
        pragma(f"cache_size = -{CACHE_KILOBYTES}")  # each step touches an index in many places
    seen, pauses = None, 0
    while True:
        with transaction.atomic():
            # It changes when another connection has written, and then more may be waiting.
            version = pragma("data_version") if is_sqlite else None
            if seen in {None, version} or pauses == MOST_PAUSES:
                began, pauses = time.monotonic(), 0
                if not any(_is_over(time.monotonic() - began) for _ in steps):
                    return
        seen, pauses = version, pauses + 1
        time.sleep(PAUSE_SECONDS if is_sqlite else 0)


def _is_over(seconds: float) -> bool:
    with in_turn(wait=False) as no_one_waits:
        return seconds > (LONGEST_TURN_SECONDS if no_one_waits else TURN_SECONDS)
