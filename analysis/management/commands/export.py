import io
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import ResultsCommand, add_kind
from analysis.study.item_kinds import check_has_kind
from analysis.study.stored.exports import TABLES, write_csv
from analysis.study.stored.study_kinds import kinds_of, settled
from generator.errors import InputError
from generator.files.disk import replacing

AS_LATEX = ("agreement", "ranking", "split_ranking", "levels")


class Command(ResultsCommand):
    help = "Write one of a study's tables as CSV, in UTF-8."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("table", choices=TABLES)
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        add_kind(parser)
        parser.add_argument("--latex", action="store_true", help=f"for {', '.join(AS_LATEX)}")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["latex"] and options["table"] not in AS_LATEX:
            raise InputError(f"Only these tables come as LaTeX: {', '.join(AS_LATEX)}.")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Windows would use its code page
        study, chosen = self.chosen(options)
        check_has_kind(study.slug, kinds_of(study), options["kind"])
        chosen = settled(study, replace(chosen, kind=options["kind"]))
        if chosen.kind_in(options["table"]) and not options["kind"]:
            self.note(f"{chosen.kind_note} For the scatter plots of {study}, add --kind scatter.")
        target = replacing(options["output"]) if options["output"] else nullcontext(sys.stdout)
        with target as file, redirect_stdout(sys.stderr):  # an installed method may print
            if options["latex"]:
                from analysis.study.latex import LATEX_TABLES
                from analysis.study.stored.items import check_is_offered
                from analysis.study.stored.loading import results_of

                check_is_offered(study, options["table"], chosen.kind)
                results = results_of(study, chosen, progress=self.progress)
                file.write(LATEX_TABLES[options["table"]](results))
                notes = results.notes
            else:
                notes = write_csv(study, chosen, options["table"], file, progress=self.progress)
        for note in notes:
            self.note(note)
