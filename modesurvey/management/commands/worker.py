import signal
from typing import Any

from modesurvey.server.worker import work
from survey.management.base import ProductCommand


class Command(ProductCommand):
    help = "Run jobs, beside the workers that `serve` starts. It needs the server's database."

    def handle(self, *args: Any, **options: Any) -> None:
        self.note("Waiting for jobs. Stop with Ctrl+C; a job that is cut off starts again later.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl+C
        work()
