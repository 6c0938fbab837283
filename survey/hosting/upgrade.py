"""Bringing the database to this release's tables."""

from django.conf import settings
from django.core.management import call_command

from survey.database import one_at_a_time
from survey.erasure import erase_deleted
from survey.hosting.automatic_backups import AutomaticBackup, automatic_backup
from survey.hosting.schema import Schema


def prepare_database() -> AutomaticBackup | None:
    """Creates or upgrades the tables. Before an upgrade it makes a backup, and returns it."""
    with one_at_a_time():
        if (schema := Schema()).is_current:
            return None
        saved = automatic_backup(f"upgrade-to-{settings.VERSION}") if schema.applied else None
        call_command("migrate", verbosity=0)
        if saved:
            erase_deleted()  # what earlier releases left of those who withdrew
        return saved
