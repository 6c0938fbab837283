"""The base of every command that reads a user's table."""

import io
import sys
from typing import Any

from django.core.management import CommandParser

from generator.files.disk import read_file
from generator.files.tables import MAX_MEGABYTES, Table, read_table
from survey.management.base import ProductCommand

KINDS = f"CSV, TSV, XLSX or XLS, up to {MAX_MEGABYTES} MB"


class TableCommand(ProductCommand):
    """A subclass adds the argument `file`, and then calls this class's `add_arguments`."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--sheet", help="of a workbook; default: the first that is filled")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")

    def table(self, options: dict[str, Any]) -> Table:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # titles may not fit a code page
        file = read_file(options["file"], MAX_MEGABYTES)
        table = read_table(file, options["encoding"], options["sheet"])
        if table.note:
            self.note(table.note)
        return table
