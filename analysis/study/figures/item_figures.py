"""The figures of an item: one by one on its page, and together on its sheet in the report."""

import math
import textwrap
from collections.abc import Mapping, Sequence

from analysis.methods.reasons import Reason
from analysis.methods.registry import METHODS
from analysis.methods.states import States
from analysis.study.dataset import RatedItem
from analysis.study.picks.method_runs import Analysis
from generator.charts.chart import HEADROOM
from generator.colours import BARS, INK
from generator.drawing import Plot
from generator.sketch import TEXT_HEIGHT, Pen, PlacedText, Scale, Sketch
from generator.ticks import Ticks, ticks_between

ACCENT = "#c2500a"
PALE = "#9dbfd9"  # lines show on it
RULE = "#d5dbe2"
SHEET_COLUMNS, NOTE_LINES, NOTE_WIDTH = 4, 2, 46
# These are in points.
TRIANGLE = [(-3.5, -3), (3.5, -3), (0, 4)]
CENTERS_WIDTH, REASON_WIDTH, REASON_HEIGHT = 346, 259, 151
CHART_HEIGHT, METHOD_HEIGHT, LINE_HEIGHT = 238, 18, 13


def item_plot(item: RatedItem, analysis: Analysis, name: str) -> Plot | None:
    """Returns the plot "centers", or a method's reason by its key, or None for any other name."""
    if name == "centers":
        sketch = Sketch(CENTERS_WIDTH, _centers_height(analysis.picks))
        _draw_centers(sketch, item, analysis.picks, sketch.height)
    elif name in analysis.reasons:
        sketch = Sketch(REASON_WIDTH, REASON_HEIGHT)
        pick = analysis.picks[name]
        draw_reason(sketch, analysis.reasons[name], pick.k, pick.breaks, 0, 0)
    else:
        return None
    return sketch.plot()


def item_sheet(item: RatedItem, analysis: Analysis) -> Sketch:
    """Returns the centres, beside each method's reason under its pick and note."""
    rows = math.ceil(len(analysis.reasons) / SHEET_COLUMNS)
    row_height = REASON_HEIGHT + (NOTE_LINES + 2) * LINE_HEIGHT
    top = max(rows * row_height, _centers_height(analysis.picks))
    sketch = Sketch(CENTERS_WIDTH + min(len(analysis.reasons), SHEET_COLUMNS) * REASON_WIDTH, top)
    _draw_centers(sketch, item, analysis.picks, top)
    for number, (key, reason) in enumerate(analysis.reasons.items()):
        row, column = divmod(number, SHEET_COLUMNS)
        left, upper = CENTERS_WIDTH + column * REASON_WIDTH, top - row * row_height
        title = f"{METHODS[key].label} picks K = {analysis.picks[key].k}"
        for line, text in enumerate([title, *textwrap.wrap(reason.note, NOTE_WIDTH)], 1):
            colour = ACCENT if line == 1 else INK
            place = left + 6, upper - line * LINE_HEIGHT
            sketch.texts.append(PlacedText(text, *place, "left", colour=colour))
        pick = analysis.picks[key]
        draw_reason(sketch, reason, pick.k, pick.breaks, left, upper - row_height + LINE_HEIGHT)
    return sketch


def _centers_height(picks: Mapping[str, States]) -> float:
    return CHART_HEIGHT + METHOD_HEIGHT * len(picks)


def _draw_centers(sketch: Sketch, item: RatedItem, picks: Mapping[str, States], top: float) -> None:
    """Draws the item's chart, above a line for each method that marks its centres."""
    layout = item.depiction.chart.layout(item.values)
    x = Scale(*layout.frame.x_range, 0.25 * CENTERS_WIDTH, 0.97 * CENTERS_WIDTH)
    y = Scale(*layout.frame.y_range, top - CHART_HEIGHT + 44, top - 8)
    sketch.chart(layout, x, y)
    sketch.x_axis(x, y.start, ticks := ticks_between(x.low, x.high, 5), labelled=False)
    sketch.x_axis(x, bottom := top - _centers_height(picks) + 32, ticks)
    rows = Scale(0, len(picks) + 1, y.start - 4, bottom)
    for number, (key, pick) in enumerate(picks.items(), 1):
        label, row = METHODS[key].label, rows(number)
        sketch.texts.append(PlacedText(label, x.start - 4, row - TEXT_HEIGHT / 2, "right"))
        sketch.line(Pen(RULE, 1), [(x.start, row), (x.end, row)])
        for center in pick.centers:
            sketch.line(Pen(ACCENT), [(x(center) + right, row + up) for right, up in TRIANGLE])


def draw_reason(
    sketch: Sketch, reason: Reason, k: int, breaks: Sequence[float], left: float, bottom: float
) -> None:
    start, end = left + 0.22 * REASON_WIDTH, left + 0.95 * REASON_WIDTH
    levels = [0, reason.threshold or 0, *reason.heights]
    low, high = HEADROOM * min(levels), HEADROOM * max(levels)
    y = Scale(low, high if high > low else 1, bottom + 33, bottom + REASON_HEIGHT - 8)
    if reason.span:
        _draw_curve(sketch, reason.heights, breaks, _along(reason.span, start, end), y)
    else:
        x = Scale(0.5, len(reason.heights) + 0.5, start, end)
        _draw_scores(sketch, reason.heights, k, x, y)
    sketch.y_axis(start, y, ticks_between(y.low, y.high, 4))
    sketch.texts.append(PlacedText(reason.axis, left + 13, (y.start + y.end) / 2, upwards=True))
    if reason.threshold is not None:
        sketch.line(Pen(INK, 1, (1, 1.65)), [(each, y(reason.threshold)) for each in (start, end)])


def _along(span: Sequence[float], start: float, end: float) -> Scale:
    low, high = span
    return Scale(low, high if high > low else low + max(1, abs(low)), start, end)


def _draw_scores(sketch: Sketch, scores: Sequence[float], pick: int, x: Scale, y: Scale) -> None:
    """Draws scores against K, with the pick ringed."""
    labelled = range(1, len(scores) + 1, math.ceil(len(scores) / 10))
    sketch.x_axis(x, y.start, Ticks({k: str(k) for k in labelled}, ""))
    sketch.texts.append(PlacedText("K", (x.start + x.end) / 2, y.start - 28))
    points = [(x(k), y(score)) for k, score in enumerate(scores, 1)]
    sketch.line(Pen(BARS, 1.5), points)
    sketch.circles[Pen(BARS)] += [(point, 2.5) for point in points]
    sketch.circles[Pen(ACCENT, 2)].append((points[min(pick, len(points)) - 1], 6))


def _draw_curve(
    sketch: Sketch, heights: Sequence[float], breaks: Sequence[float], x: Scale, y: Scale
) -> None:
    """Draws a curve along the values, with a dashed line at each break."""
    cells = Scale(-0.5, len(heights) - 0.5, x.start, x.end)
    outline = [(cells(at), y(height)) for at, height in enumerate(heights)]
    sketch.line(Pen(PALE), [(outline[0][0], y.start), *outline, (outline[-1][0], y.start)])
    sketch.x_axis(x, y.start, ticks_between(x.low, x.high, 4))
    # A heavy tail can have thousands of breaks, so those that fall together are drawn once.
    for place in sorted({round(x(each)) for each in breaks if x.low <= each <= x.high}):
        sketch.line(Pen(ACCENT, 1, (3, 2)), [(place, y.start), (place, y.end)])
