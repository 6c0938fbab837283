"""Why a method chose as it did, in one plain shape that can be stored and drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats

CURVE_CELLS = 100


@dataclass(frozen=True)
class Reason:
    """Scores for K = 1, 2, …, or a curve along the values. The pick is marked on either."""

    axis: str
    """What the heights are."""
    heights: Sequence[float]
    note: str
    """A sentence of at most about 90 characters, to read beside it."""
    threshold: float | None = None
    span: Sequence[float] | None = None
    """For a curve, the ends of the equal cells that have these heights."""

    @property
    def description(self) -> str:
        """Returns a text in its figure's place."""
        if self.span:
            return f"{self.axis} along the values"
        return f"{self.axis} for K = 1, 2, …: {', '.join(f'{each:g}' for each in self.heights)}"


def by_k(axis: str, scores: Iterable[float], note: str, threshold: float | None = None) -> Reason:
    return Reason(axis, _short(scores), note, threshold)


def along(
    axis: str, positions: Floats, heights: Floats, note: str, threshold: float | None = None
) -> Reason:
    """Return a curve in few cells. Each has its highest point, so that no narrow peak is lost."""
    low, high = float(positions[0]), float(positions[-1])
    places = (positions - low) / (high - low or 1) * CURVE_CELLS
    cells = np.interp(np.arange(CURVE_CELLS) + 0.5, places, heights, right=0)
    np.maximum.at(cells, np.minimum(places.astype(np.intp), CURVE_CELLS - 1), heights)
    return Reason(axis, _short(cells.round(3)), note, threshold, (low, high))


def density_along(positions: Floats, heights: Floats, note: str) -> Reason:
    return along("Relative density", positions, heights / heights.max(), note)


def _short(numbers: Iterable[float]) -> list[float]:
    return [float(f"{each:.4g}") for each in numbers]
