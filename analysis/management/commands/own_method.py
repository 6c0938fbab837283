from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from survey.management.base import study_with_items
from survey.management.table_command import TableCommand


class Command(TableCommand):
    help = "Enter your own method's picks into a study's comparison, or take them out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name", help="the method's name in tables and figures")
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("file", type=Path, nargs="?", help="with the columns item and k")
        action.add_argument("--remove", action="store_true")
        parser.add_argument(
            "--tuned", action="store_true", help="it was tuned on these answers: mark it in-sample"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.study.stored.own_methods import add_method, remove_method

        study, name = study_with_items(options["slug"]), options["name"]
        if options["remove"]:
            remove_method(study, name)
            self.stdout.write(f"Removed {name} from {study}.")
            return
        name = add_method(study, name, self.table(options), options["tuned"])
        self.stdout.write(f"{name} is now part of {study}{', as in-sample' * options['tuned']}.")
