import io
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import ResultsCommand
from analysis.study.catalogue import TABLES, write_csv
from analysis.study.selection import Selection
from generator.errors import InputError
from generator.files.disk import replacing


class Command(ResultsCommand):
    help = "Write one of a study's tables as CSV, in UTF-8."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("table", choices=TABLES)
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument("--latex", action="store_true", help="for the agreement table")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["latex"] and options["table"] != "agreement":
            raise InputError("Only the agreement table comes as LaTeX.")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Windows would use its code page
        needs = TABLES[options["table"]].needs
        with replacing(options["output"]) if options["output"] else nullcontext(sys.stdout) as file:
            if options["latex"]:
                from analysis.study.latex import agreement_latex

                file.write(agreement_latex(self.results(options, needs or ())))
            elif needs is None:
                write_csv(Selection(*self.chosen(options)), options["table"], file)
            else:
                write_csv(self.results(options, needs), options["table"], file)
