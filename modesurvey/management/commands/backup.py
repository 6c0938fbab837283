from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from generator.errors import InputError
from modesurvey.backups.archive import save_backup, summary
from modesurvey.backups.release_tables import Schema
from modesurvey.backups.upgrade import prepare_database
from survey.management.base import ProductCommand
from survey.models import Study


class Command(ProductCommand):
    help = "Write everything that is stored to one file, also while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"].resolve()
        if path.parent == settings.DATA_FOLDER and path.name.startswith(
            ("modesurvey.sqlite3", "secret_key")
        ):
            raise InputError(f"{path.name} is part of the data itself. Choose another file.")
        if not Schema().applied:  # an older database is saved as it is
            prepare_database()
        if path.exists() and not Study.objects.exists():
            raise InputError(
                f"The database has no study, so {path.name} was not replaced. "
                "Check MODESURVEY_DATA and DATABASE_URL, or choose a new file."
            )
        self.stdout.write(f"Saved {summary(save_backup(path))} to {options['file']}.")
