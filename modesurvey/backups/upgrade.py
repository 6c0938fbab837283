"""Bringing the database to this release's tables."""

from django.conf import settings
from django.core.management import call_command

from modesurvey.backups.automatic import AutomaticBackup, automatic_backup
from modesurvey.backups.release_tables import Schema
from survey.database import one_at_a_time
from survey.erasure import erase_deleted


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
