import json
from argparse import BooleanOptionalAction
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import add_interval
from survey.management.table_command import KINDS, TableCommand


class Command(TableCommand):
    help = "Fleiss' kappa, Krippendorff's alpha and Gwet's AC1, with intervals, for any ratings."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help=f"{KINDS}, with a row per rater")
        add("--transpose", action="store_true", help="it has a row per item, a column per rater")
        add("--order", nargs="+", metavar="LABEL", help="text labels from the lowest up")
        add_interval(parser)
        add("--resamples", type=int, default=1000, help="of --interval items")
        add("--seed", type=int, default=0, help="of --interval items")
        add("--json", action="store_true")
        add("--header", action=BooleanOptionalAction, help="default: worked out from the table")
        add("--ignore", nargs="*", metavar="COLUMN", help="all columns that hold no ratings")
        add("--long", nargs=3, metavar=("RATER", "ITEM", "RATING"), help="it has a row per rating")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.agreement.table_agreement import agreement
        from analysis.own_data.ratings_file import read_ratings

        table = self.table(options)
        file = read_ratings(table, *(options[key] for key in ("header", "ignore", "long", "order")))
        turned = options["transpose"] and not file.is_long
        rows = list(zip(*file.rows, strict=True)) if turned else file.rows
        found = agreement(
            rows,
            *(options[key] for key in ("interval", "order", "resamples", "seed")),
            long=file.is_long,
        )

        way = "answer" if file.is_long else "item" if turned else "rater"
        reading = f"Read as a row per {way}: {found.raters:,} raters and {found.items:,} items."
        notes = list(file.notes)
        if not file.is_long and (blank := len(rows) - found.raters):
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
