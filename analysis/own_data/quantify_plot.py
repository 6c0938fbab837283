"""A column's histogram with its breaks, and a sheet of them for a table."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.arrays import Floats
from analysis.own_data.quantified_column import QuantifiedColumn
from analysis.own_data.quantified_table import QuantifiedTable
from analysis.study.figures.item_figures import ACCENT
from generator.charts.bars import BarChart
from generator.drawing import render
from generator.errors import InputError, counted
from generator.histogram import Histogram, bin_values

# A small histogram's room on the sheet, in inches.
PANEL_WIDTH, PANEL_HEIGHT = 2.6, 2.0
FEWEST_ACROSS = 4


def plot(result: QuantifiedColumn, format: str, width: float = 6.4, titled: bool = True) -> bytes:
    histogram = histogram_of(result)

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        _draw_states(axes := figure.subplots(), result, histogram)
        if titled:
            axes.set_title(textwrap.fill(result.headline, 60, max_lines=3), loc="left")

    return render(draw, width, width * 0.625, format)


def sheet(result: QuantifiedTable, format: str) -> bytes:
    """Returns a small histogram of each column, in rows."""
    return _panels(result.columns, format, titled=True)


def small_plot(result: QuantifiedColumn) -> bytes:
    """Returns one histogram of the sheet as SVG, without its title."""
    return _panels([result], "svg", titled=False)


def _panels(columns: list[QuantifiedColumn], format: str, titled: bool) -> bytes:
    across = min(len(columns), max(FEWEST_ACROSS, math.isqrt(len(columns))))
    down, headroom = math.ceil(len(columns) / across), 0.45 * titled
    width, height = across * PANEL_WIDTH, down * (PANEL_HEIGHT + headroom)

    def draw(figure: Figure) -> None:
        for at, column in enumerate(columns):
            # Fixed margins, since a layout engine takes several times as long as the drawing.
            left, bottom = at % across / across, 1 - (at // across + 1) / down
            size = (PANEL_WIDTH - 0.6) / width, (PANEL_HEIGHT - 0.65) / height
            axes = figure.add_axes((left + 0.3 / width, bottom + 0.55 / height, *size))
            _draw_small(axes, column)
            if titled:
                name = " ".join(column.name.split())
                name = name if len(name) <= 26 else f"{name[:13]}…{name[-12:]}"
                title = f"{name}\n{counted(column.states.k, 'state')}"
                axes.set_title(title, loc="left", fontsize="medium", y=1)

    return render(draw, width, height, format)


def _draw_small(axes: Axes, result: QuantifiedColumn) -> None:
    try:
        _draw_states(axes, result, histogram_of(result))
    except InputError as error:
        axes.set_axis_off()
        axes.text(0, 0.5, textwrap.fill(str(error), 30), va="center", fontsize="small")
        return
    axes.locator_params("x", nbins=3)
    axes.tick_params(labelsize="small")
    axes.xaxis.label.set_fontsize("small")
    axes.yaxis.set_visible(False)
    axes.spines["left"].set_visible(False)


def _draw_states(axes: Axes, result: QuantifiedColumn, histogram: Histogram) -> None:
    BarChart().layout_of(histogram).draw(axes)
    for position in result.states.breaks:
        axes.axvline(position, color=ACCENT, linestyle="--", linewidth=1.5)
    if hidden := len(result.values) - histogram.counts.sum():
        axes.set_xlabel(f"Far values not shown: {hidden:,}")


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
