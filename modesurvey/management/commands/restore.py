from functools import partial
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from generator.errors import InputError
from modesurvey.backups.archive import summary
from modesurvey.backups.automatic import automatic_backup
from modesurvey.backups.restoration import restore
from survey import demo
from survey.management.base import ProductCommand
from survey.models import Study


class Command(ProductCommand):
    help = "Rebuild everything from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace what is stored, after backing it up"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        counts = restore(options["file"], partial(self._make_room, options["overwrite"]))
        demo.settle()  # whoever made the backup may have deleted its studies
        self.stdout.write(f"Restored {summary(counts)}.")

    def _make_room(self, overwrite: bool) -> None:
        counts = {"survey_study": Study.objects.count(), "auth_user": User.objects.count()}
        if any(counts.values()):
            if not overwrite:
                raise InputError(
                    f"The database holds {summary(counts)} already, and nothing was changed. "
                    "To replace it all, add --overwrite."
                )
            self.note(f"What was stored until now is saved in {automatic_backup('restore')}.")
