"""The process that reads studies for `load_study`, and never writes to their database.

It takes the SQLite file, or nothing for PostgreSQL; the kind of items, or nothing; and the slugs.
It prints a pickle.
"""

import os
import pickle
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection

from modesurvey.shadowing import drop_hiding_folders


def _copy_into_memory(file: Path) -> None:
    from survey.database import scratch_settings

    connection.settings_dict = scratch_settings()
    connection.ensure_connection()
    if Path(f"{file}-wal").exists():  # a writer would move that log into the file
        access = "mode=ro"
    else:  # a mere reader would leave an empty log behind, or fail to make one
        access = (
            "mode=rw"
            if os.access(file.parent, os.W_OK) and os.access(file, os.W_OK)
            else "immutable=1"
        )
    with closing(sqlite3.connect(f"{file.as_uri()}?{access}", uri=True, timeout=60)) as original:
        original.backup(connection.connection)


def _read(file: str, kind: str, slugs: list[str]) -> object:
    from analysis.study.stored.sources import source_of
    from generator.errors import InputError
    from modesurvey.backups.release_tables import Schema
    from survey.database import snapshot

    if file:
        _copy_into_memory(Path(file))
    if not Schema().is_current:
        if not file:
            raise InputError(
                "The database is not yet this release’s, and was left as it is. "
                "`modesurvey migrate` backs it up and upgrades it."
            )
        call_command("migrate", verbosity=0)  # only the copy
    with snapshot():
        return [source_of(slug, kind) for slug in slugs]


def main() -> None:
    drop_hiding_folders()
    from generator.errors import InputError

    # Whatever an installed method prints must not end up in the pickle.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    os.environ["DJANGO_SETTINGS_MODULE"] = "modesurvey.settings"
    try:
        django.setup()
        found = _read(sys.argv[1], sys.argv[2], sys.argv[3:])
    except (InputError, ImproperlyConfigured) as error:
        found = InputError(str(error))
    except (DatabaseError, sqlite3.Error) as error:
        found = InputError(f"The database cannot be read: {error}")
    with output:
        pickle.dump(found, output)


if __name__ == "__main__":
    main()
