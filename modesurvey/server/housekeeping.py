"""Removing deleted answers, and automatic backups that have expired, in the background."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread

import django
from django.db import Error, close_old_connections

from modesurvey.backups.automatic import remove_expired
from survey.erasure import finish_erasing

# Each chore, and the seconds between its turns.
CHORES: dict[Callable[[], object], float] = {finish_erasing: 0.2, remove_expired: 60}
LONGEST_PAUSE_SECONDS = 10


def keep_house() -> None:
    """Does every chore for as long as this process lives."""
    django.setup()
    for chore, seconds in CHORES.items():
        Thread(target=repeat, args=(chore, seconds), daemon=True).start()
    Event().wait()


def repeat(chore: Callable[[], object], seconds: float) -> None:
    while True:
        began = time.monotonic()
        try:
            close_old_connections()  # as after a restart of PostgreSQL
            chore()
        except (Error, OSError):  # such as a full disk
            logging.getLogger(__name__).exception("")
            time.sleep(LONGEST_PAUSE_SECONDS)
        else:  # however many withdraw, saves get half of the time
            time.sleep(max(seconds, min(time.monotonic() - began, LONGEST_PAUSE_SECONDS)))
