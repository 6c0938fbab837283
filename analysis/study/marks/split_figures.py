"""People's marks over the chart that they saw, above each method's breaks."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from analysis.splits.divisions import Marks
from analysis.study.figures.item_figures import ACCENT, LINE_HEIGHT, RULE
from analysis.study.findings import respondents_of
from analysis.study.results import Results
from generator.colours import INK
from generator.errors import counted
from generator.sketch import TEXT_HEIGHT, Pen, PlacedText, Scale, Sketch
from generator.ticks import ticks_between

CELLS, NAME_LETTERS = 100, 15
# The chart's whole height stands for at least this share of the answers, so a stray mark is short.
LEAST_FULL_SHARE = 0.25
# These are in points.
WIDTH, LEFT, RIGHT, CHART_HEIGHT, ROW_HEIGHT, AXIS_HEIGHT, SHORTEST = 346, 92, 334, 150, 14, 32, 4


def marks_sketch(results: Results, at: int) -> Sketch:
    """Returns the figure of the item with this index."""
    item, marks = results.items[at], results.marked.marks_on(at)
    layout = item.depiction.chart.layout(item.values)
    # Respondents' marks lie at steps of half a cell, and on an edge they would fall either way.
    cells = Scale(0, CELLS, *layout.frame.x_range)
    edges = np.array([cells(at - 0.25) for at in range(CELLS + 2)])
    counts = np.histogram([*chain(*marks)], edges)[0]
    lines = [*_key(results, marks, int(counts.max()))]
    breaks = results.marked.breaks
    floor = AXIS_HEIGHT + ROW_HEIGHT * (len(breaks) + 0.5 * bool(breaks))
    top = floor + CHART_HEIGHT
    sketch = Sketch(WIDTH, top + 8 + LINE_HEIGHT * len(lines))
    x = Scale(*layout.frame.x_range, LEFT if breaks else LEFT / 2, RIGHT)

    sketch.chart(layout, x, Scale(*layout.frame.y_range, floor, top))
    full = max(counts.max(), LEAST_FULL_SHARE * len(marks))
    for cell in np.flatnonzero(counts):
        low, high = x(edges[cell]), x(edges[cell + 1])
        end = top - max(SHORTEST, CHART_HEIGHT * counts[cell] / full)
        sketch.line(Pen(ACCENT), [(low, top), (high, top), (high, end), (low, end)])
    for number, line in enumerate(reversed(lines)):
        sketch.texts.append(
            PlacedText(line, RIGHT, top + 7 + number * LINE_HEIGHT, "right", colour=ACCENT)
        )
    sketch.x_axis(x, floor, ticks := ticks_between(x.low, x.high, 5), labelled=not breaks)
    if breaks:
        sketch.x_axis(x, AXIS_HEIGHT, ticks)
    for number, (key, own) in enumerate(breaks.items(), 1):
        _draw_breaks(sketch, results.labels[key], own[at], x, floor - number * ROW_HEIGHT + 2)
    return sketch


def _key(results: Results, marks: Sequence[Marks], most: int) -> Iterator[str]:
    who = respondents_of(results, len(marks))
    yield who + (f": {counted(most, 'mark')} in the longest bar" if most else ": no marks")
    if note := results.options.note:
        yield note


def _draw_breaks(sketch: Sketch, label: str, breaks: Marks, x: Scale, row: float) -> None:
    name = label.removesuffix(" (in-sample)")
    name = name if len(name) <= NAME_LETTERS else name[: NAME_LETTERS - 1] + "…"
    sketch.texts.append(PlacedText(name, x.start - 4, row - TEXT_HEIGHT / 2, "right"))
    sketch.line(Pen(RULE, 1), [(x.start, row), (x.end, row)])
    # A heavy tail can have thousands of breaks, so those that fall together are drawn once.
    for place in sorted({round(2 * x(each)) / 2 for each in breaks}):
        sketch.line(Pen(INK, 1.6), [(place, row - 4.5), (place, row + 4.5)])
