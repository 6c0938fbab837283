"""A column's histogram, with its breaks."""

import textwrap

import numpy as np
from matplotlib.figure import Figure

from analysis.arrays import Floats
from analysis.own_data.quantified_column import QuantifiedColumn
from analysis.study.item_figures import ACCENT
from generator.drawing import render
from generator.errors import InputError
from generator.histogram import Histogram, bin_values
from generator.picture import draw_bars


def plot(result: QuantifiedColumn, format: str, width: float = 6.4, titled: bool = True) -> bytes:
    histogram = histogram_of(result)
    hidden = len(result.values) - histogram.counts.sum()

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        draw_bars(axes, histogram, int(histogram.counts.max()))
        for position in result.states.breaks:
            axes.axvline(position, color=ACCENT, linestyle="--", linewidth=1.5)
        if titled:
            axes.set_title(textwrap.fill(result.headline, 60, max_lines=3), loc="left")
        if hidden:
            axes.set_xlabel(f"Far values not shown: {hidden:,}")

    return render(draw, width, width * 0.625, format)


def histogram_of(result: QuantifiedColumn) -> Histogram:
    """Returns the histogram without strays that would squeeze all else into one bar."""
    values = result.values
    with np.errstate(over="ignore", invalid="ignore"):
        ends = np.quantile(values, [0.01, 0.99], method="nearest")
        marks = [*ends, *result.states.breaks]
        for part in np.split(np.sort(values), np.cumsum(result.states.sizes)[:-1]):
            marks.append(part[len(part) // 2])
        low, high = min(marks), max(marks)
        if high > low:
            values = values[(values >= low - (high - low)) & (values <= high + (high - low))]
    try:
        return _on_grid(values, bin_values(values, int(np.clip(1.5 * len(values) ** 0.5, 10, 80))))
    except InputError as error:
        raise InputError(f"The column cannot be drawn: {error}.") from None


def _on_grid(values: Floats, histogram: Histogram) -> Histogram:
    """Aligns the bars with the rounding, since unequal numbers of steps show false valleys."""
    distinct, width = np.unique(values), histogram.edges[1] - histogram.edges[0]
    gaps = np.diff(distinct)
    gaps = gaps[gaps > width * 1e-6]
    if len(gaps) < 3 or (step := gaps.min()) < width / 20:
        return histogram
    width = max(1, round(width / step)) * step
    bars = int((np.ptp(distinct) + step / 2) / width) + 1
    return Histogram(*np.histogram(values, distinct[0] - step / 2 + width * np.arange(bars + 1)))
