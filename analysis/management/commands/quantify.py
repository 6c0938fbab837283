import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import check_targets
from generator.errors import InputError
from survey.management.table_command import KINDS, TableCommand


class Command(TableCommand):
    help = "Split a numeric column into the states that a person would see in its histogram."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=KINDS)
        parser.add_argument("--column", help="its title or number, if several hold numbers")
        parser.add_argument("--all", action="store_true", help="take every numeric column")
        parser.add_argument("--method", help="such as sc_plus; default: valleys")
        parser.add_argument(
            "--detail", type=float, default=1, help="above 1 finds more states, and below 1 fewer"
        )
        parser.add_argument("--compare", action="store_true", help="add what every method says")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help="write the table with a state in each row"
        )
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help="draw the histograms as PNG, SVG or PDF"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.methods.registry import DEFAULT_METHOD
        from analysis.own_data.quantified_column import quantify_column
        from analysis.own_data.quantified_table import quantify_table
        from analysis.own_data.quantify_output import Quantified, as_json, as_text, write_files

        check_targets(options["file"], options["output"], options["plot"])
        if options["all"] and (options["column"] or options["compare"]):
            raise InputError("--column and --compare are for one column. Leave them or --all out.")
        table, method = self.table(options), options["method"] or DEFAULT_METHOD
        result: Quantified
        with redirect_stdout(sys.stderr):  # an installed method may print
            if options["all"]:
                result = quantify_table(table, method, options["detail"])
            else:
                result = quantify_column(table, options["column"], method, options["detail"])
            for note in result.notes:
                self.note(note)
            report = (as_json if options["json"] else as_text)(result, options["compare"])
        write_files(result, options["output"], options["plot"])
        self.stdout.write(report)
