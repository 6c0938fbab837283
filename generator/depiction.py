"""How a stored item is drawn, and what a reader sees in that."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from generator.histogram import bin_values
from generator.levels import level_text

if TYPE_CHECKING:
    from generator.charts import Chart


@dataclass(frozen=True)
class Seen:
    """What a picture of one column shows, in equal cells from the first edge to the last."""

    heights: NDArray[Any]
    """How many values or dots each cell appears to hold."""
    edges: NDArray[np.float64]
    ragged: bool = True
    """Whether chance shows as raggedness, for which a reader allows."""


@dataclass(frozen=True)
class Depiction:
    bins: int
    """It is 0 for a chart without bins."""
    name: str = "histogram"
    look: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        """Return a text that is the same only for the same chart and settings."""
        return json.dumps([self.name, self.bins, self.look], sort_keys=True)

    @property
    def chart(self) -> "Chart":
        # The registry loads pydantic, which the results of plain histograms need not wait for.
        from generator.charts import stored_chart

        return stored_chart(self.name, self.bins, self.look)

    @property
    def is_plain(self) -> bool:
        return self.name == "histogram" and not self.look

    @property
    def noun(self) -> str:
        return self.name if self.is_plain else self.chart.noun

    @property
    def settings(self) -> str:
        """Such as "20 bins, axes = none"."""
        look = (f"{key} = {level_text(value)}" for key, value in self.look.items())
        return ", ".join([*[f"{self.bins} bins"] * bool(self.bins), *look])

    def seen(self, values: NDArray[np.float64]) -> Seen:
        if not self.is_plain:
            return self.chart.seen(values)
        bars = bin_values(values, self.bins)
        return Seen(bars.counts, bars.edges)
