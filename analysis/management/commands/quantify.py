from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import check_targets
from generator.files.disk import read_file
from generator.files.tables import MAX_MEGABYTES, read_table
from survey.management.base import ProductCommand


class Command(ProductCommand):
    help = "Split a numeric column into the states that a person would see in its histogram."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=f"CSV, TSV or XLSX, up to {MAX_MEGABYTES} MB")
        parser.add_argument("--column", help="its title or number, if several hold numbers")
        parser.add_argument("--method", help="such as sc_plus; default: valleys")
        parser.add_argument("--compare", action="store_true", help="add what every method says")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help="write the table with a state in each row"
        )
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help="draw the histogram as PNG, SVG or PDF"
        )
        parser.add_argument("--sheet", help="of a workbook; default: the first that is filled")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.methods.registry import DEFAULT_METHOD
        from analysis.own_data.quantified_column import quantify_column
        from analysis.own_data.states_text import as_json, as_text, write_files

        check_targets(options["file"], options["output"], options["plot"])
        file = read_file(options["file"], MAX_MEGABYTES)
        table = read_table(file, options["encoding"], options["sheet"])
        del file  # the table has its own copy, and this one may be large
        if table.note:
            self.note(table.note)
        result = quantify_column(table, options["column"], options["method"] or DEFAULT_METHOD)
        report = (as_json if options["json"] else as_text)(result, options["compare"])
        write_files(result, options["output"], options["plot"])
        self.stdout.write(report)
