from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from generator.errors import InputError
from generator.files.titles import LONG_TITLES
from survey.management.base import study_with_items
from survey.management.table_command import KINDS, TableCommand


class Command(TableCommand):
    help = "Add answers from a table with a row per respondent, or a row per answer."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, help=KINDS)
        parser.add_argument("--dry-run", action="store_true", help="report, and store nothing")
        super().add_arguments(parser)
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="ITEM=COLUMN",
            help="an item's column, by title or number; repeat for several",
        )
        parser.add_argument(
            "--first-column", default="", metavar="COLUMN", help="the items start here, in order"
        )
        parser.add_argument(
            "--long",
            nargs=3,
            default=[],
            metavar=("RESPONDENT", "ITEM", "ANSWER"),
            help="the columns of a table with a row per answer",
        )
        parser.add_argument(
            "--wave", default="", metavar="NAME", help="the import's name; default: wave 1, 2, …"
        )
        parser.add_argument(
            "--replace-wave",
            action="append",
            default=[],
            metavar="NAME",
            help="remove this earlier import; repeat for several",
        )
        repeated = parser.add_mutually_exclusive_group()
        repeated.add_argument(
            "--replace", action="store_true", help="remove the import that holds the same people"
        )
        repeated.add_argument(
            "--add", action="store_true", help="keep such imports: these are other people"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from survey.imports.answer_file import AnswerReader
        from survey.imports.earlier import compare
        from survey.imports.file_layout import Hints
        from survey.imports.plan import Choice, plan_import
        from survey.imports.questionnaire import Questionnaire
        from survey.imports.storage import import_answers
        from survey.imports.summary import report

        study = study_with_items(options["slug"])
        asked = Questionnaire(study)
        columns = dict(_item_and_column(text, asked.names) for text in options["map"])
        long = dict(zip(LONG_TITLES, options["long"], strict=False))
        table = self.table(options)
        file = AnswerReader(table, asked, Hints(columns, options["first_column"], long)).read()
        earlier = compare(study, file)
        for heading, finding in report(file, asked):
            self.note(f"{heading}: {finding}")
        for each in earlier:
            self.note(f"Overlap with {each}: {each.finding}")

        choice = Choice(
            options["wave"],
            replace=options["replace_wave"],
            replace_same=options["replace"],
            keep_all=options["add"],
        )
        if options["dry_run"]:
            plan = plan_import(study, file, earlier, choice)
        else:
            plan = import_answers(asked, file, earlier, choice, self.progress)
        self.stdout.write(" ".join([plan.outcome(options["dry_run"]), *plan.effects]))


def _item_and_column(text: str, names: list[str]) -> tuple[str, str]:
    # The names of a grid's items hold "=" themselves.
    fitting = [name for name in names if text.lower().startswith(name.lower() + "=")]
    item = max(fitting, key=len) if fitting else text.partition("=")[0]
    if "=" not in text[len(item) :]:
        raise InputError(f"--map {text!r} needs the form ITEM=COLUMN.")
    return item, text[len(item) + 1 :].strip()
