from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import ResultsCommand
from generator.files.disk import replacing


class Command(ResultsCommand):
    help = "Write a study's replication package: design, data, tables, figures and report."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", type=Path, metavar="FILE.zip", required=True)

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.study.report.package import write_package

        study, chosen = self.chosen(options)
        with replacing(options["output"]) as file:
            write_package(study, chosen, file.buffer, self.progress)
        self.stdout.write(f"Wrote {options['output']}.")
