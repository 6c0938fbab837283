import json
from argparse import BooleanOptionalAction
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import add_interval
from generator.files.disk import read_file
from generator.files.tables import MAX_MEGABYTES, read_table
from survey.management.base import ProductCommand


class Command(ProductCommand):
    help = "Fleiss' kappa and Krippendorff's alpha, with intervals, for a table of ratings."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="CSV, TSV or XLSX, with a row per rater")
        add("--transpose", action="store_true", help="it has a row per item, a column per rater")
        add("--order", nargs="+", metavar="LABEL", help="text labels from the lowest up")
        add_interval(parser)
        add("--resamples", type=int, default=1000)
        add("--seed", type=int, default=0)
        add("--json", action="store_true")
        add("--header", action=BooleanOptionalAction, help="default: worked out from the table")
        add("--ignore", nargs="*", metavar="COLUMN", help="all columns that hold no ratings")
        add("--long", nargs=3, metavar=("RATER", "ITEM", "RATING"), help="it has a row per rating")
        add("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
        add("--sheet", help="of a workbook; default: the first that is filled")

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.agreement.table_agreement import agreement
        from analysis.own_data.ratings_file import read_ratings

        content = read_file(options["file"], MAX_MEGABYTES)
        table = read_table(content, options["encoding"], options["sheet"])
        file = read_ratings(table, *(options[key] for key in ("header", "ignore", "long", "order")))
        turned = options["transpose"] and not file.is_long
        rows = list(zip(*file.rows, strict=True)) if turned else file.rows
        found = agreement(
            rows, *(options[key] for key in ("interval", "order", "resamples", "seed"))
        )

        way = "answer" if file.is_long else "item" if turned else "rater"
        reading = f"Read as a row per {way}: {found.raters:,} raters and {found.items:,} items."
        notes = [table.note, *file.notes]
        if blank := len(rows) - found.raters:
            notes.append(f"Raters without any rating: {blank:,}.")
        if not file.is_long:
            notes.append(
                "If it is the other way round, "
                + ("leave out" if turned else "add")
                + " --transpose."
            )
        self.note(" ".join(filter(None, [reading if options["json"] else "", *notes])))
        if options["json"]:
            self.stdout.write(json.dumps(asdict(found) | {"row_per": way}))
        else:
            self.stdout.write("\n".join([reading, str(found)]))
