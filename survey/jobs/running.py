"""Running a job: at most one attempt at it stores anything, whatever is killed or cancelled.

A task is a function of an `Attempt` and of plain arguments. It reports to `attempt.progress`, and
calls `attempt.finish` in the transaction that stores its work.
"""

import json
import logging
import zlib
from dataclasses import dataclass
from typing import ClassVar

from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from generator.errors import InputError
from survey.models import Job, Study

UNEXPECTED = "Something went wrong. The server's log says where."


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


@dataclass
class Attempt:
    job: Job
    is_stopped: bool = False
    current: ClassVar["Attempt | None"] = None  # a worker's process has one at a time

    @property
    def study(self) -> Study:
        return Study.objects.get(jobs=self.job)

    def progress(self, stage: str, done: int, total: int) -> None:
        if self.is_stopped:
            raise Stopped
        self.job.stage, self.job.done, self.job.total = stage, done, total

    def finish(self, message: str = "", download: str = "") -> None:
        if not end(self.row, Job.State.DONE, message=message, download=download):
            raise Stopped

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt is the one that counts."""
        return Job.objects.filter(pk=self.job.pk, tries=self.job.tries, state=Job.State.RUNNING)


def run_job(key: int) -> None:
    """Runs the job, unless it has been taken or has ended."""
    job = Job.objects.filter(pk=key, state=Job.State.WAITING).first()
    if job is None:
        return
    waiting = Job.objects.filter(pk=key, state=job.state, tries=job.tries)
    if not waiting.update(state=Job.State.RUNNING, tries=F("tries") + 1, heard=Now()):
        return
    job.tries += 1
    attempt = Attempt.current = Attempt(job)
    try:
        import_string(job.task)(attempt, **json.loads(zlib.decompress(job.arguments)))
    except InputError as error:
        end(attempt.row, Job.State.FAILED, message=str(error))
    except Exception:
        if end(attempt.row, Job.State.FAILED, message=UNEXPECTED):  # or else it was stopped
            logging.getLogger(__name__).exception("")
    finally:
        Attempt.current = None


def report_progress() -> None:
    """Stores how far this process's job has come, and stops it if it is no longer wanted."""
    if attempt := Attempt.current:
        job = attempt.job
        if not attempt.row.update(heard=Now(), stage=job.stage, done=job.done, total=job.total):
            attempt.is_stopped = True


def end(jobs: QuerySet[Job], state: Job.State, **outcome: str) -> int:
    """Ends those of the jobs that are under way, and returns their number."""
    under_way = jobs.filter(state__in=Job.UNDER_WAY)
    return under_way.update(state=state, arguments=b"", heard=Now(), **outcome)
