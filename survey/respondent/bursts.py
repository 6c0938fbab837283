"""Noticing many starts at once. The moments are held in this process's memory alone."""

import time
from collections import defaultdict, deque
from threading import Lock

STARTS, SECONDS = 20, 10

_recent: dict[int, deque[tuple[float, bool]]] = defaultdict(lambda: deque(maxlen=STARTS))
_lock = Lock()


def count_start(study: int) -> int:
    """How many starts this one shows to be part of a burst: itself, and any not counted before."""
    with _lock:
        recent = _recent[study]
        recent.append((now := time.monotonic(), False))
        if len(recent) < STARTS or now - recent[0][0] > SECONDS:
            return 0
        new = sum(not counted for _, counted in recent)
        recent.extend([(moment, True) for moment, _ in recent])
        return new
