"""The tables of the curves and of their turning points."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.agreement.resampling import DIGITS, Estimate
from analysis.study.agreement_rows import PEOPLE
from analysis.study.results import Results

OPEN = "the interval reaches past the levels shown"


def curves_table(results: Results) -> Iterator[Sequence[object]]:
    yield [
        *("factor", "level", "who", "share", "panel", "more_than_one", "answers", "items"),
        *("fitted", "simulated"),
    ]
    for found in results.curves:
        axis, panel = found.axis, found.panel
        levels, items = axis.levels.tolist(), np.bincount(axis.level_of).tolist()
        for who, curve in {PEOPLE: found.people, **found.methods}.items():
            fitted = curve.turning.heights(axis.places)
            for at, level in enumerate(levels):
                yield [
                    *(panel.factor, level, who, _finite(curve.shares[at]), panel.name),
                    *(int(curve.more_than_one[at]), int(curve.answers[at]), items[at]),
                    *(_finite(fitted[at]), results.dataset.simulated),
                ]


def turning_points_table(results: Results) -> Iterator[Sequence[object]]:
    yield [
        *("factor", "who", "point", "point_low", "point_high", "panel"),
        *("distance", "distance_low", "distance_high", "direction", "scale"),
        *("undefined_because", "note", "in_sample", "simulated"),
    ]
    for found in results.curves:
        scale = "log" if found.axis.is_logarithmic else "linear"
        for who, curve in {PEOPLE: found.people, **found.methods}.items():
            point, rises = curve.turning.point, curve.turning.rises
            yield [
                *(found.panel.factor, who, *limited(point), found.panel.name),
                *limited(curve.distance),
                *(None if rises is None else "rising" if rises else "falling", scale),
                *(why_blank(point), " ".join(found.notes)),
                *(who in results.in_sample, results.dataset.simulated),
            ]


def why_blank(estimate: Estimate) -> str:
    return OPEN if estimate.low == -math.inf or estimate.high == math.inf else estimate.reason


def limited(estimate: Estimate) -> list[float | None]:
    return [_finite(each) for each in (estimate.value, estimate.low, estimate.high)]


def _finite(number: float | None) -> float | None:
    """Returns it rounded, so that the order of the sums leaves no trace."""
    is_finite = number is not None and math.isfinite(number)
    return float(f"{number:.{DIGITS}g}") if is_finite else None
