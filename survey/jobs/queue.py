"""Handing jobs to the workers, through huey.

Its queue holds only keys. A job's row is the record, from which lost work is queued again.
"""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models.functions import Now
from huey import PostgresHuey, SqliteHuey

from survey.database import one_at_a_time
from survey.jobs.running import end, run_job
from survey.models import Job

SILENCE = timedelta(seconds=10)  # after which a job's worker is taken to be dead
MOST_TRIES = 5
KEPT = timedelta(days=7)


def add(task: Callable[..., None], arguments: dict[str, Any], **fields: Any) -> Job:
    """Stores a job. Unless it is sent, a worker takes it once it has been silent for a while."""
    packed = zlib.compress(json.dumps(arguments, separators=(",", ":")).encode(), 1)
    return Job.objects.create(task=f"{task.__module__}.{task.__name__}", arguments=packed, **fields)


def send(job: Job) -> None:
    """Hands the job to a worker. If the queue fails, as after a restart, `revive` tries again."""
    with suppress(Error), connection.wrap_database_errors:
        huey_task()(job.pk, priority=int(job.owner_id is not None))


def revive() -> None:
    """Sends the jobs that have fallen silent, and forgets old ones."""
    under_way = Job.objects.filter(state__in=Job.UNDER_WAY)
    silent = under_way.filter(heard__lt=Now() - SILENCE)
    # Jobs that no one awaits go one at a time, so that they leave a worker free.
    unawaited = under_way.filter(owner=None, heard__gte=Now() - SILENCE)
    for job in silent.defer("arguments"):
        row = silent.filter(pk=job.pk)
        if job.tries >= MOST_TRIES:
            cause = f"It was cut off {MOST_TRIES} times. The server may lack the memory for it."
            end(row, Job.State.FAILED, message=cause)
        elif job.owner_id is None and unawaited.exists():
            continue
        elif row.update(state=Job.State.WAITING, heard=Now()):
            send(job)
    if (old := Job.objects.filter(heard__lt=Now() - KEPT)).exists():
        old.delete()


@cache
def huey_task() -> Any:
    """Returns the one task that huey knows. It connects on first use, in each process."""
    if connection.vendor == "sqlite":
        huey = SqliteHuey(
            "jobs", results=False, filename=str(settings.DATA_FOLDER / "queue.sqlite3")
        )
    else:
        with one_at_a_time():  # it creates its tables
            huey = PostgresHuey("jobs", results=False, dsn=settings.DATABASE_URL)
    huey.pre_execute()(lambda task: close_old_connections())
    return huey.task()(run_job)
