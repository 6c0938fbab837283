"""Where simulated respondents part a blurred picture into the groups that they count."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

PLACES = np.linspace(0, 1, 201)
STRAY = 0.1  # as a share of the highest peak
JITTER = 0.012  # as a share of the axis
LEAST_GAP = 0.01

Floats = NDArray[np.float64]


def valleys(edges: Floats, heights: Floats, blur: float, count: int) -> Floats:
    """Returns so many places from 0 to 1, the deepest valley first.

    Once no valley is left, the fullest group is cut in half.
    """
    centers = (edges[:-1] + edges[1:]) / 2
    width = blur * (edges[-1] - edges[0])
    blurred = np.exp(-0.5 * ((PLACES[:, None] - centers) / width) ** 2) @ heights
    blurred /= blurred.max() or 1
    cuts: list[int] = []
    for _ in range(count):
        bounds = pairwise(sorted([0, *cuts, len(PLACES)]))
        parts = [(start, blurred[start:end]) for start, end in bounds if end - start > 1]
        cuts.append(max(_cut(part, start) for start, part in parts)[-1])
    return PLACES[cuts]


def _cut(part: Floats, start: int) -> tuple[float, float, int]:
    """Returns the depth of the part's deepest valley, the part's size, and where to cut it."""
    raised = np.maximum(part, STRAY)
    rim = np.minimum(np.maximum.accumulate(raised), np.maximum.accumulate(raised[::-1])[::-1])
    depths = 1 - raised / rim
    if depths.max() > 1e-9:
        at = int(np.where(depths == depths.max(), part, np.inf).argmin())
        return depths.max(), 0, start + at
    middle = int(part.cumsum().searchsorted(part.sum() / 2))
    return 0, part.sum(), start + min(max(1, middle), len(part) - 1)


def jittered(places: Floats, people: int, random: np.random.Generator) -> Floats:
    """Returns a row of ascending places for each person. No two of a row coincide."""
    gaps = LEAST_GAP * np.arange(len(places))
    rows = np.sort(places + random.normal(0, JITTER, (people, len(places))))
    room = LEAST_GAP, 1 - LEAST_GAP * len(places)
    return np.asarray(np.maximum.accumulate((rows - gaps).clip(*room), axis=1) + gaps)
