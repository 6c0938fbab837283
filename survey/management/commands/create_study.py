from typing import Any

from django.core.management import CommandParser

from survey.creation import create_study
from survey.management.base import ProductCommand
from survey.models import Study
from survey.study_file import BUILT_IN, read_study


class Command(ProductCommand):
    help = "Create a study, and draw and store its histograms."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", help=f"a TOML study file, or one of: {', '.join(BUILT_IN)}")
        parser.add_argument("--slug", help="the study's name in links and commands")
        parser.add_argument("--open", action="store_true", help="take respondents at once")

    def handle(self, *args: Any, **options: Any) -> None:
        file = read_study(options["source"], options["slug"])
        study = create_study(file, Study.State.OPEN if options["open"] else Study.State.DRAFT)
        status = "It is open" if options["open"] else "It is a draft; open it on the dashboard"
        self.stdout.write(f"Created {study} with {study.item_count} items. {status}.")
        self.stdout.write(f"Link: {study.link('')}")
