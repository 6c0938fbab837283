from typing import Any

from django.core.management import CommandParser

from survey.management.base import ProductCommand, study_named
from survey.teams import member_named, researcher_named


class Command(ProductCommand):
    help = "List or change the researchers who may see a study."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        for option in ("--add", "--remove"):
            parser.add_argument(option, action="append", default=[], metavar="USERNAME")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["slug"])
        added = {researcher_named(name) for name in options["add"]}
        removed = {member_named(study, name) for name in options["remove"]}
        study.members.set({*study.members.all(), *added} - removed)
        for member in study.members.order_by("username"):
            self.stdout.write(member.username + " (deactivated)" * (not member.is_active))
        if not study.members.filter(is_active=True).exists():
            self.note(f"{study} has no active member, so the superusers see it.")
