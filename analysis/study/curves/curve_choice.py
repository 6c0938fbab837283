"""Which curves a figure shows, and what the page and the report say about them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import numpy as np

from analysis.agreement.resampling import Estimate
from analysis.study.curves.share_curves import PanelCurves
from analysis.study.results import Results

USUAL_METHODS = 3


@dataclass(frozen=True)
class CurveChoice:
    factor: str
    by: str
    """The factor that makes the panels, if any."""
    methods: list[str]

    @classmethod
    def of(
        cls, results: Results, factor: str = "", by: str = "", methods: Sequence[str] | None = None
    ) -> "CurveChoice | None":
        """Returns the nearest choice that the study has, or None if it has no curves."""
        if not (panels := results.curves.panels):
            return None
        factor = factor if factor in panels else next(iter(panels))
        by = by if by in panels[factor] else ""
        if methods is None:
            methods = _closest_first(results.curves.along(factor, by))[:USUAL_METHODS]
        return cls(factor, by, [key for key in results.ks if key in methods])

    @property
    def query(self) -> str:
        chosen = {"factor": self.factor, "by": self.by, "method": self.methods or ""}
        return urlencode(chosen, doseq=True)

    @property
    def file_name(self) -> str:
        return f"curves-{self.factor}" + (f"-by-{self.by}" if self.by else "")


def _closest_first(panels: list[PanelCurves]) -> list[str]:
    """Returns the methods by how far their shares lie from people's, which all of them have."""

    def apart(key: str) -> float:
        gaps = [np.abs(each.methods[key].shares - each.people.shares) for each in panels]
        return round(float(np.nansum(np.concatenate(gaps))), 9)

    return sorted(panels[0].methods, key=apart)


def reported(results: Results) -> Iterator[CurveChoice]:
    """Yields the report's figures: those in which people’s turning point has a limit."""
    for factor, seconds in results.curves.panels.items():
        for by in seconds:
            points = [each.people.turning.point for each in results.curves.along(factor, by)]
            limits = np.array([(each.low, each.high) for each in points], np.float64)
            if np.isfinite(limits).any() and (choice := CurveChoice.of(results, factor, by)):
                yield choice


def described(results: Results, choice: CurveChoice) -> dict[str, Any]:
    """Returns a choice's panels as the template shows them."""
    panels = results.curves.along(choice.factor, choice.by)
    return {"choice": choice, "panels": [_described(results, each) for each in panels]}


def _described(results: Results, found: PanelCurves) -> dict[str, Any]:
    def nearness(key: str) -> tuple[bool, float]:
        curve = found.methods[key]
        return curve.turning.point.value is None, abs(curve.distance.value or 0)

    rows = []
    without: dict[str, list[str]] = {}
    for key in sorted(found.methods, key=nearness):
        curve, label = found.methods[key], results.labels[key]
        if (point := curve.turning.point).value is None:
            without.setdefault(point.reason, []).append(label)
            continue
        is_opposite = found.people.turning.rises not in {None, curve.turning.rises}
        rows.append((label, texts_of(point, ""), texts_of(curve.distance, "+"), is_opposite))
    people = texts_of(found.people.turning.point, "")
    return {"found": found, "people": people, "rows": rows, "without": without.items()}


def texts_of(estimate: Estimate, sign: str) -> tuple[str, str]:
    """Returns the value, and its interval or what is missing."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None:
        return "", estimate.reason
    if low is None or high is None:
        return _number(value, sign, abs(value)), estimate.reason
    reach = min(value - low, high - value)
    if math.isinf(reach) or not sign:  # a distance near 0 needs no more digits than its limits
        reach = min(reach, abs(value) or math.inf)
    shown, first, last = (_number(each, sign, reach) for each in (value, low, high))
    if math.isinf(low):
        return shown, "no limits within these levels" if math.isinf(high) else f"up to {last}"
    return shown, f"from {first} up" if math.isinf(high) else f"{first} to {last}"


def _number(value: float, sign: str, reach: float) -> str:
    """Returns it with the decimals that two digits of `reach` take."""
    decimals = 1 - math.floor(math.log10(reach)) if 0 < reach < math.inf else 2
    return f"{value:{sign}z,.{max(0, decimals)}f}".replace("-", "−")
