"""The strip plot."""

import numpy as np

from generator.charts.chart import SEEN_CELLS, Chart, Span, Values
from generator.charts.layout import Dots, Layout
from generator.depiction import Seen
from generator.frame import Frame

MOST_DOTS = 3000
# Past MOST_DOTS, each of so many parts of the axis keeps a dot if it holds a value.
PARTS = 200
BAND = (0.15, 0.85)
LARGEST, SMALLEST, OPACITY = 110, 44, 0.6


class StripChart(Chart):
    """A dot for each value at a random height, thinned evenly past 3,000 values."""

    name, noun = "strip", "strip plot"
    explanation = (
        "A strip plot shows values as dots from left to right: the more crowded the dots, the more "
        "values fall there. The height of a dot means nothing."
    )

    def layout(self, values: Values, height: float | None = None) -> Layout:
        xs = thinned(values, span := self.x_span(values))
        # RandomState promises the same stream in every release.
        ys = np.random.RandomState(0).uniform(*BAND, len(xs))
        diameter = round(np.clip(SMALLEST * (MOST_DOTS / len(xs)) ** 0.25, SMALLEST, LARGEST))
        return Layout(Frame(span, (0, 1), 0, "none", self.axes), Dots(xs, ys, diameter, OPACITY))

    def seen(self, values: Values) -> Seen:
        span = self.x_span(values)
        return Seen(*np.histogram(thinned(values, span), SEEN_CELLS, span))


def thinned(values: Values, span: Span) -> Values:
    """Return the values in order: all, or evenly spaced ranks and those that stand apart."""
    ordered = np.sort(values)
    if len(ordered) <= MOST_DOTS:
        return ordered
    kept = np.zeros(len(ordered), bool)
    kept[np.linspace(0, len(ordered) - 1, MOST_DOTS).round().astype(np.intp)] = True
    parts = ((ordered - span[0]) / (span[1] - span[0]) * PARTS).astype(np.intp)
    _, starts, sizes = np.unique(parts, return_index=True, return_counts=True)
    kept[(starts + sizes // 2)[~np.logical_or.reduceat(kept, starts)]] = True
    return ordered[kept]
