"""Making deleted answers unreadable on the disk."""

from django.db import connection, transaction


def erase_deleted() -> None:
    """Call this in every transaction that deletes answers."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_the_log)


def _empty_the_log() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
