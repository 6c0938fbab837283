"""Making deleted answers unreadable in SQLite's files.

A deleted row lives on in the write-ahead log. Despite `secure_delete`, a few in a hundred also
live on in pages that they were once moved out of, and only VACUUM clears those. It is too slow for
a request, so a deletion leaves a mark in the database, which the server or the next command finds.
"""

import random
import time

from django.db import connection, transaction

from survey.database import pragma

# It is committed with the deletion, so it outlasts a kill. Above 0, the file needs a VACUUM;
# below 0, only the log is left to empty.
MARK = "user_version"
# A checkpoint holds up every save while it waits for readers, so it tries briefly and often.
TRIES, WAIT_MILLISECONDS, PAUSE_SECONDS = 8, 50, 0.1


def erase_deleted() -> None:
    """Marks the file for erasing. Call it in every transaction that deletes answers."""
    if connection.vendor == "sqlite":
        pragma(f"{MARK} = {random.randrange(1, 2**31)}")  # each its own; see _move_on


def finish_erasing() -> None:
    """Erases what is marked. If a reader is in the way, the next call goes on."""
    if connection.vendor != "sqlite" or not (mark := pragma(MARK)):
        return
    if mark > 0:
        # Beside a long reader, each VACUUM would add the whole database to the log.
        if not _empty_the_log():
            return
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        _move_on(mark, -mark)
    if _empty_the_log():
        _move_on(-abs(mark), 0)


@transaction.atomic
def _move_on(mark: int, following: int) -> None:
    """Changes the mark, unless more was deleted meanwhile."""
    if pragma(MARK) == mark:
        pragma(f"{MARK} = {following}")


def _empty_the_log() -> bool:
    usual = pragma("busy_timeout")
    pragma(f"busy_timeout = {WAIT_MILLISECONDS}")
    try:
        for _ in range(TRIES):
            pragma("wal_checkpoint(PASSIVE)")  # does most of the copying, while others save
            if not pragma("wal_checkpoint(TRUNCATE)"):  # 1 if it had to give up
                return True
            time.sleep(PAUSE_SECONDS)
        return False
    finally:
        pragma(f"busy_timeout = {usual}")
