from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from generator.errors import listed
from survey.importing import import_ratings
from survey.management.base import ProductCommand, study_named
from survey.ratings_file import read_ratings


class Command(ProductCommand):
    help = "Add answers from a table with a row per respondent and a column per item."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, help="CSV or TSV")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
        repeated = parser.add_mutually_exclusive_group()
        repeated.add_argument(
            "--replace",
            action="store_true",
            help="remove each earlier import whose rows are all in this file",
        )
        repeated.add_argument(
            "--add", action="store_true", help="keep such imports: these are other people"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["slug"])
        names = list(study.items.values_list("name", flat=True))
        file = read_ratings(options["file"], names, options["encoding"])
        replaced = import_ratings(
            study, file, "replace" if options["replace"] else "add" if options["add"] else None
        )
        if file.ignored_columns:
            self.note(f"Columns ignored and not stored: {listed(file.ignored_columns)}")
        if file.lines_without_answers:
            self.note(f"Lines skipped for having no answer: {listed(file.lines_without_answers)}")
        if blanks := sum(row.count(None) for row in file.rows):
            self.note(f"Blank cells, counted as not answered: {blanks:,}")
        instead = f", in the place of {replaced:,} imported earlier" if replaced else ""
        who = "simulated respondents" if file.simulated else "respondents"
        self.stdout.write(f"Imported {len(file.rows):,} {who} into {study}{instead}.")
