"""Noticing many starts at once. The moments are held in the server's memory, and never stored."""

import time
from typing import Any

STARTS, SECONDS = 20, 10
STUDIES = 1000  # two studies share a row only if their ids differ by a multiple of this
ROW = 1 + STARTS

Memory = Any  # a list of floats, or an array that processes share

# A study's row holds how many of its last starts are not yet counted, and then their moments.
# `serve` puts memory here that all its workers share.
recent: Memory = [0.0] * (STUDIES * ROW)


def count_start(study: int) -> int:
    """Returns how many starts this one shows to be part of a burst, without those counted before.

    The study must be locked.
    """
    row = slice(first := study % STUDIES * ROW, first + ROW)
    uncounted, moments = min(int(recent[first]) + 1, STARTS), [*recent[row][2:], time.monotonic()]
    is_burst = moments[0] and moments[-1] - moments[0] <= SECONDS
    recent[row] = [0 if is_burst else uncounted, *moments]
    return uncounted if is_burst else 0
