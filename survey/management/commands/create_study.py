from typing import Any

from django.core.management import CommandParser
from django.urls import reverse

from survey.design.sources import BUILT_IN
from survey.management.base import ProductCommand
from survey.teams import researcher_named


class Command(ProductCommand):
    help = "Create a study, and draw and store its pictures."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", help=f"a TOML study file, or one of: {', '.join(BUILT_IN)}")
        parser.add_argument("--slug", help="the study's name in links and commands")
        parser.add_argument("--open", action="store_true", help="take respondents at once")
        parser.add_argument(
            "--member",
            action="append",
            default=[],
            metavar="USERNAME",
            help="who may see it; repeat for several (default: the superusers)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from survey.design.creation import create_study
        from survey.design.study_file import read_study
        from survey.design.untranslated import left_in_english

        members = [researcher_named(username) for username in options["member"]]
        slug, design = read_study(options["source"], options["slug"])
        study = create_study(slug, design, options["open"], members, self.progress)
        settings, words = left_in_english(study)
        if settings:
            self.note(f"Still in English: {', '.join(settings)}.")
        if words:
            page = reverse("admin:words", args=[slug])
            heading = f"Still in English, to translate under Words ({page}):"
            self.note("\n  ".join([heading, *words]))
        status = "It is open" if options["open"] else "It is a draft; open it on the dashboard"
        self.stdout.write(f"Created {study} with {study.item_count} items. {status}.")
        self.stdout.write(f"Link: {study.link('')}")
