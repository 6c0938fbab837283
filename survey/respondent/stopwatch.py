"""Durations. The starting moment stays in the browser, signed, and is never stored.

One watch runs from the start to the last page, so no reload or way back can lose time.
"""

import time

from django.core.signing import BadSignature, Signer

SALT = "page 0"  # as in the cookies of those under way
# A far longer pause would, with the answers' dates, hint at a time of day.
MAX_SECONDS = 3600
QUICK_SECONDS_PER_ITEM = 1

Seconds = list[float | None]


def start(counted: Seconds | None = None) -> str:
    """Returns a watch that stands at the sum of the seconds counted so far."""
    return Signer(salt=SALT).sign(f"{time.time() - _total(counted or []):.2f}")


def count(watch: str, counted: Seconds, page: int) -> Seconds:
    """Returns the seconds of each page, with all that are not yet counted added to this one."""
    seconds = counted + [None] * (page - len(counted))
    if (elapsed := _read(watch)) is not None:
        spent = (seconds[page - 1] or 0) + max(elapsed - _total(counted), 0)
        seconds[page - 1] = round(min(spent, MAX_SECONDS), 1)
    return seconds


def is_quick(watch: str, histograms: int) -> bool:
    elapsed = _read(watch)
    return elapsed is not None and elapsed < QUICK_SECONDS_PER_ITEM * histograms


def _total(counted: Seconds) -> float:
    return sum(filter(None, counted))


def _read(watch: str) -> float | None:
    try:
        return time.time() - float(Signer(salt=SALT).unsign(watch))
    except BadSignature:
        return None
