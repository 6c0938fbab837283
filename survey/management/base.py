import time
from typing import Any

from django.core.management import BaseCommand

from generator.errors import InputError, listed
from survey.models import Study

NOTE_EVERY_SECONDS = 2


class ProductCommand(BaseCommand):
    """A command of ours. It imports scientific packages in `handle`, so that --help is quick."""

    noted: float
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def note(self, text: str) -> None:
        """Writes to standard error, but not in the red of errors."""
        self.stderr.write(text, style_func=str)

    def progress(self, stage: str, done: int, total: int) -> None:
        """Notes how far long work has come, every few seconds."""
        if time.monotonic() - self.noted > NOTE_EVERY_SECONDS:
            self.note(f"{stage}: {done:,} of {total:,}…")
            self.noted = time.monotonic()

    def execute(self, *args: Any, **options: Any) -> Any:
        self.noted = time.monotonic()
        return super().execute(*args, **options)


def study_named(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    others = listed(Study.objects.order_by("slug").values_list("slug", flat=True))
    advice = f"The studies are: {others}." if others else "Make one with create_study."
    raise InputError(f"There is no study {slug!r}. {advice}")


def study_with_items(slug: str) -> Study:
    if not (study := study_named(slug)).item_count:
        raise InputError(f"{study} has no items yet. Add them in its design on the dashboard.")
    return study
