"""A process that runs jobs, one at a time."""

import os
import signal
import sys
from threading import Thread

import django

REPORT_SECONDS = 0.5
REVIVE_SECONDS = 2


def work() -> None:
    """Runs until the process is ended. A job that this cuts off starts again later."""
    if sys.platform != "win32":
        os.nice(10)  # respondents come first
    # On a busy machine, NumPy's threads spin while they wait for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    django.setup()
    from modesurvey.server.housekeeping import repeat
    from survey.bulk import sweep
    from survey.jobs.queue import huey_task, revive
    from survey.jobs.running import report_progress

    # huey would take these over, and answer a closed terminal by running the whole command again.
    stops = [each for each in signal.Signals if each.name in {"SIGINT", "SIGTERM", "SIGHUP"}]
    handlers = {each: signal.getsignal(each) for each in stops}
    huey_task().huey.create_consumer(periodic=False, max_delay=0.3).start()
    for each in stops:
        signal.signal(each, handlers[each])
    for chore in [(report_progress, REPORT_SECONDS), (sweep, REVIVE_SECONDS)]:
        Thread(target=repeat, args=chore, daemon=True).start()
    repeat(revive, REVIVE_SECONDS)
