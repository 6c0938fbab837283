from typing import Any

from django.core.management import CommandParser

from survey.management.base import ProductCommand, study_with_items


class Command(ProductCommand):
    help = "Add simulated respondents to a study that has no real ones, and mark it as simulated."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--respondents", type=int, required=True, metavar="N")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--dropout", type=float, default=0, metavar="SHARE", help="who stop early, such as 0.2"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from survey.simulation import simulate

        study = study_with_items(options["slug"])
        sizes = options["respondents"], options["seed"], options["dropout"]
        outcome: list[str] = []
        simulate(study, *sizes, self.progress, outcome.append)
        self.stdout.write(outcome[0])
        self.note("It takes no real respondents until you remove these on the dashboard.")
