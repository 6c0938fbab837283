"""The figures of an item: one by one on its page, and together on its sheet in the report."""

from collections.abc import Mapping

from analysis.methods.registry import METHODS, SC_THRESHOLD
from analysis.methods.states import States
from analysis.methods.sweep import MAX_K
from analysis.study.dataset import RatedItem
from analysis.study.method_runs import Analysis
from generator.colours import BARS, INK
from generator.drawing import Plot
from generator.histogram import bin_values
from generator.picture import HEADROOM, SIDE_MARGIN
from generator.sketch import TEXT_HEIGHT, Pen, PlacedText, Scale, Sketch
from generator.ticks import Ticks, ticks_between

ACCENT = "#c2500a"
RULE = "#d5dbe2"
CURVES = ("sc", "ncd", "ncdc")
# These are in points.
TRIANGLE = [(-3.5, -3), (3.5, -3), (0, 4)]
CENTERS_WIDTH, CURVE_WIDTH, CURVE_HEIGHT = 346, 259, 173
HISTOGRAM_HEIGHT, METHOD_HEIGHT = 238, 18


def item_plot(item: RatedItem, analysis: Analysis, name: str) -> Plot | None:
    """Returns the plot "centers" or one of CURVES, or None for any other name."""
    if name == "centers":
        sketch = Sketch(CENTERS_WIDTH, _centers_height(analysis.picks))
        _draw_centers(sketch, item, analysis.picks, sketch.height)
    elif name in CURVES and name in analysis.picks:
        _draw_curve(sketch := Sketch(CURVE_WIDTH, CURVE_HEIGHT), analysis, name, 0, 0)
    else:
        return None
    return sketch.plot()


def item_sheet(item: RatedItem, analysis: Analysis) -> Sketch:
    """Returns all of an item's plots side by side."""
    top = max(len(CURVES) * CURVE_HEIGHT, _centers_height(analysis.picks))
    sketch = Sketch(CENTERS_WIDTH + CURVE_WIDTH, top)
    _draw_centers(sketch, item, analysis.picks, top)
    for row, metric in enumerate([key for key in CURVES if key in analysis.picks], 1):
        _draw_curve(sketch, analysis, metric, CENTERS_WIDTH, top - row * CURVE_HEIGHT)
    return sketch


def _centers_height(picks: Mapping[str, States]) -> float:
    return HISTOGRAM_HEIGHT + METHOD_HEIGHT * len(picks)


def _draw_centers(sketch: Sketch, item: RatedItem, picks: Mapping[str, States], top: float) -> None:
    """Draws the histogram, above a line for each method that marks its centres."""
    histogram = bin_values(item.values, item.bins)
    low, high = histogram.edges[[0, -1]].tolist()
    margin = SIDE_MARGIN * (high - low)
    x = Scale(low - margin, high + margin, 0.25 * CENTERS_WIDTH, 0.97 * CENTERS_WIDTH)
    y = Scale(0, HEADROOM * int(histogram.counts.max()), 0.12 * top + 15 * len(picks), top - 8)
    # One outline for all bars: separate ones show seams when scaled, which look like valleys.
    edges, heights = (
        histogram.edges.repeat(2).tolist(),
        [0, *histogram.counts.repeat(2).tolist(), 0],
    )
    sketch.line(Pen(BARS), zip(map(x, edges), map(y, heights), strict=True))
    sketch.y_axis(x.start, y, ticks_between(y.low, y.high, 4, whole=True))
    sketch.x_axis(x, y.start, ticks := ticks_between(x.low, x.high, 5), labelled=False)
    sketch.x_axis(x, bottom := 32, ticks)
    rows = Scale(0, len(picks) + 1, y.start - 4, bottom)
    for number, (key, pick) in enumerate(picks.items(), 1):
        label, row = METHODS[key].label, rows(number)
        sketch.texts.append(PlacedText(label, x.start - 4, row - TEXT_HEIGHT / 2, "right"))
        sketch.line(Pen(RULE, 1), [(x.start, row), (x.end, row)])
        for center in pick.centers:
            sketch.line(Pen(ACCENT), [(x(center) + right, row + up) for right, up in TRIANGLE])


def _draw_curve(
    sketch: Sketch, analysis: Analysis, metric: str, left: float, bottom: float
) -> None:
    """Draws one of CURVES against K, with that method's pick ringed."""
    scores = [getattr(partition, metric) for partition in analysis.sweep.partitions]
    x = Scale(0.5, MAX_K + 0.5, left + 0.18 * CURVE_WIDTH, left + 0.97 * CURVE_WIDTH)
    y = Scale(0, 1.05 * max(1, *scores), bottom + 33, bottom + CURVE_HEIGHT - 8)
    sketch.x_axis(x, y.start, Ticks({each: str(each) for each in range(1, MAX_K + 1)}, ""))
    sketch.y_axis(x.start, y, ticks_between(y.low, y.high, 6))
    sketch.texts.append(PlacedText("K", (x.start + x.end) / 2, bottom + 5))
    sketch.texts.append(PlacedText(metric.upper(), left + 13, (y.start + y.end) / 2, upwards=True))
    if metric == "sc":
        sketch.line(Pen(INK, 1, (1, 1.65)), [(end, y(SC_THRESHOLD)) for end in (x.start, x.end)])
    points = [(x(each), y(score)) for each, score in enumerate(scores, 1)]
    sketch.line(Pen(BARS, 1.5), points)
    sketch.circles[Pen(BARS)] += [(point, 2.5) for point in points]
    sketch.circles[Pen(ACCENT, 2)].append((points[analysis.picks[metric].k - 1], 6))
