"""The histogram."""

import hashlib

from pydantic import Field

from generator.charts.chart import HEADROOM, ChartWithHeights, Values, with_margins
from generator.charts.layout import Layout, Steps
from generator.depiction import Seen
from generator.frame import Frame
from generator.histogram import DEFAULT_BINS, Histogram, bin_values


class BarChart(ChartWithHeights):
    """Equal bars from the smallest value to the largest, or across a fixed x axis."""

    name = noun = "histogram"
    explanation = (
        "A histogram shows how often values occur: the taller a bar, the more values fall there."
    )

    bins: int = Field(default=DEFAULT_BINS, ge=1, le=500)

    def layout(self, values: Values, height: float | None = None) -> Layout:
        return self.layout_of(self._bars(values), height)

    def layout_of(self, bars: Histogram, height: float | None = None) -> Layout:
        tallest = int(height or bars.counts.max())
        low, high = bars.edges[[0, -1]].tolist()
        across = (low, high) if self.x_range else with_margins(low, high)
        up = self.y_span(bars.counts.max(), tallest * HEADROOM)
        frame = Frame(across, up, len(str(int(up[1]) if self.y_range else tallest)), axes=self.axes)
        drawn_from = bars.counts.tobytes() + bars.edges.tobytes() + str(tallest).encode()
        digest = "" if self.look() else hashlib.sha256(drawn_from).hexdigest()
        return Layout(frame, Steps(bars.edges, bars.counts), tallest, digest)

    def seen(self, values: Values) -> Seen:
        bars = self._bars(values)
        return Seen(bars.counts, bars.edges)

    def _bars(self, values: Values) -> Histogram:
        return bin_values(values, self.bins, self.x_span(values) if self.x_range else None)
