from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.study.item_kinds import KINDS
from analysis.study.result_options import Options
from generator.errors import InputError
from survey.management.base import ProductCommand, study_with_items
from survey.models import Study

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")


def check_targets(source: Path, output: Path | None, picture: Path | None) -> None:
    if picture and picture.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"The name of a --plot must end in one of: {', '.join(PLOT_SUFFIXES)}.")
    if output and output.suffix.lower() in WORKBOOK_SUFFIXES:
        raise InputError("--output writes text. Give it a name that ends in .csv.")
    paths = [path.resolve() for path in (source, output, picture) if path]
    if len(set(paths)) < len(paths):
        raise InputError("The table, --output and --plot must be different files.")


def add_interval(parser: CommandParser) -> None:
    parser.add_argument(
        "--interval",
        choices=["both", "items"],
        default="both",
        help="allow for other items and respondents (the default), or for other items only",
    )


def add_kind(parser: CommandParser) -> None:
    parser.add_argument(
        "--kind",
        choices=KINDS,
        default="",
        help="in a study with both: its one-column charts (the default), or its scatter plots",
    )


class ResultsCommand(ProductCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        for option, who in [("unfinished", "have not finished"), ("excluded", "are excluded")]:
            parser.add_argument(
                f"--include-{option}", action="store_true", help=f"also count those who {who}"
            )
        add_interval(parser)

    def chosen(self, options: dict[str, Any]) -> tuple[Study, Options]:
        if (study := study_with_items(options["slug"])).simulated:
            self.note(f"The respondents of {study} are simulated.")
        if study.answer_type == "auto" and not study.answers_are_counts:
            self.note(f"The options of {study} do not read as counts, so it compares no methods.")
        keys = ("include_unfinished", "include_excluded", "interval")
        return study, Options(*(options[key] for key in keys))
