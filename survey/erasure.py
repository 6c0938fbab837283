"""Making deleted answers unreadable in SQLite's files.

A deleted row lives on in the write-ahead log. Despite `secure_delete`, a few in a hundred also
live on in pages that they were once moved out of, and only VACUUM clears those. It is too slow for
a request, so a deletion leaves a mark in the database, which the server or the next command finds.
"""

import time

from django.db import connection, transaction

# The mark: how many deletions are not yet erased. It is committed with them and outlasts a kill.
PENDING = "user_version"
# A checkpoint holds up every save while it waits for readers, so it tries briefly and often.
TRIES, WAIT_MILLISECONDS, PAUSE_SECONDS = 8, 50, 0.1


def erase_deleted() -> None:
    """Call this in every transaction that deletes answers."""
    if connection.vendor == "sqlite":
        _pragma(f"{PENDING} = {_pragma(PENDING) + 1}")


def finish_erasing() -> bool:
    """Returns whether all is erased. If a reader was in the way, the next call goes on."""
    if connection.vendor != "sqlite" or not (pending := _pragma(PENDING)):
        return True
    # Also beforehand: beside a long reader, each VACUUM would add the whole database to the log.
    if not _empty_the_log():
        return False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    if not _empty_the_log():
        return False
    with transaction.atomic():
        if is_done := _pragma(PENDING) in {pending, 0}:
            _pragma(f"{PENDING} = 0")
    return is_done


def _empty_the_log() -> bool:
    usual = _pragma("busy_timeout")
    _pragma(f"busy_timeout = {WAIT_MILLISECONDS}")
    try:
        for _ in range(TRIES):
            _pragma("wal_checkpoint(PASSIVE)")  # does most of the copying, while others save
            if not _pragma("wal_checkpoint(TRUNCATE)"):  # 1 if it had to give up
                return True
            time.sleep(PAUSE_SECONDS)
        return False
    finally:
        _pragma(f"busy_timeout = {usual}")


def _pragma(text: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {text}")
        return int((cursor.fetchone() or [0])[0])
