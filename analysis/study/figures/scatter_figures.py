"""The figures of a scatter item: its points in each method's clusters, and the methods' curves."""

import math
import textwrap

import numpy as np

from analysis.clusters.plane_methods import PLANE_METHODS
from analysis.study.dataset import RatedItem
from analysis.study.figures.item_figures import (
    ACCENT,
    LINE_HEIGHT,
    NOTE_WIDTH,
    REASON_HEIGHT,
    REASON_WIDTH,
    RULE,
    SHEET_COLUMNS,
    draw_reason,
)
from analysis.study.picks.method_runs import Analysis
from analysis.study.picks.scatter_runs import PointClusters, coloured_rows
from generator.colours import CLUSTER_COLOURS
from generator.drawing import Plot
from generator.sketch import Pen, PlacedText, Sketch

PREFIX = "clusters-"
# These are in points.
PANEL_HEIGHT, MARGIN = 190, 10
# Marks of about one area. They differ too, for readers who cannot tell the colours apart.
SHAPES = [
    [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    [(-1.5, -0.9), (1.5, -0.9), (0, 1.7)],
    [(-1.4, 0), (0, -1.4), (1.4, 0), (0, 1.4)],
    [(-1.5, 0.9), (0, -1.7), (1.5, 0.9)],
]


def scatter_plot(item: RatedItem, analysis: Analysis, name: str) -> Plot | None:
    """Returns a method's "clusters-KEY", or its curve by its key, or None for any other name."""
    if name in analysis.reasons:
        sketch = Sketch(REASON_WIDTH, REASON_HEIGHT)
        draw_reason(sketch, analysis.reasons[name], analysis.ks[name], (), 0, 0)
    elif (key := name.removeprefix(PREFIX)) != name and key in analysis.clusters:
        sketch = Sketch(REASON_WIDTH, PANEL_HEIGHT)
        _draw_clusters(sketch, item, analysis.clusters[key], 0, 0)
    else:
        return None
    return sketch.plot()


def scatter_sheet(item: RatedItem, analysis: Analysis) -> Sketch:
    """Returns each method's clusters, above its curve if it has one."""
    count = len(analysis.clusters)
    row_height = PANEL_HEIGHT + REASON_HEIGHT + 5 * LINE_HEIGHT
    top = math.ceil(count / SHEET_COLUMNS) * row_height
    sketch = Sketch(min(count, SHEET_COLUMNS) * REASON_WIDTH, top)
    for number, (key, clusters) in enumerate(analysis.clusters.items()):
        row, column = divmod(number, SHEET_COLUMNS)
        left, upper = column * REASON_WIDTH, top - row * row_height - LINE_HEIGHT
        title = f"{PLANE_METHODS[key].label} picks K = {clusters.k}"
        sketch.texts.append(PlacedText(title, left + 6, upper, "left", colour=ACCENT))
        _draw_clusters(sketch, item, clusters, left, bottom := upper - 4 - PANEL_HEIGHT)
        if reason := analysis.reasons.get(key):
            for line, text in enumerate(textwrap.wrap(reason.note, NOTE_WIDTH), 1):
                sketch.texts.append(PlacedText(text, left + 6, bottom - line * LINE_HEIGHT, "left"))
            below = bottom - 2.5 * LINE_HEIGHT - REASON_HEIGHT
            draw_reason(sketch, reason, clusters.k, (), left, below)
    return sketch


def _draw_clusters(
    sketch: Sketch, item: RatedItem, clusters: PointClusters, left: float, bottom: float
) -> None:
    """Draws the points in a frame, with one scale for both axes."""
    right, top = left + REASON_WIDTH - 3, bottom + PANEL_HEIGHT - 1
    frame = [(left + 3, bottom + 1), (right, bottom + 1), (right, top), (left + 3, top)]
    sketch.line(Pen(RULE, 1), [*frame, frame[0]])
    points, size = item.values[coloured_rows(len(item.values))], (REASON_WIDTH, PANEL_HEIGHT)
    offsets = points - (points.min(axis=0) / 2 + points.max(axis=0) / 2)
    reach = (np.abs(offsets) / (np.divide(size, 2) - MARGIN)).max() or 1
    places = offsets / reach + np.divide(size, 2) + (left, bottom)
    radius, labels = 1.7 if len(points) <= 300 else 1.2, clusters.labels
    for label in np.unique(labels).tolist():
        pen = Pen(CLUSTER_COLOURS[label % len(CLUSTER_COLOURS)])
        marks = places[labels == label, None] + radius * np.array(SHAPES[label % len(SHAPES)])
        sketch.lines[pen] += marks.round(1).tolist()
