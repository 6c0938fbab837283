"""Figures of plain lines, circles and text, for where there are many axes to draw.

matplotlib's own axes make several artists for every tick, and take twenty times as long.
Lengths are in points, from the lower left corner.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from generator.charts.layout import Dots, Layout
from generator.colours import AXIS, BARS, INK
from generator.drawing import FONT_SIZE, POINTS_PER_INCH, Plot
from generator.ticks import Ticks

TICK, TEXT_HEIGHT = 3.5, 0.73 * FONT_SIZE

Point = tuple[float, float]


class Pen(NamedTuple):
    colour: str
    width: float = 0
    """A pen without a width fills its shapes."""
    dashes: tuple[float, ...] = ()


class PlacedText(NamedTuple):
    text: str
    x: float
    baseline: float
    align: str = "center"
    upwards: bool = False
    colour: str = INK


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` onto the points from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


class Sketch:
    """Lines lie under circles, and both under text. Pens draw in the order of their first use."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.lines: dict[Pen, list[list[Point]]] = defaultdict(list)
        self.circles: dict[Pen, list[tuple[Point, float]]] = defaultdict(list)
        self.texts: list[PlacedText] = []

    def line(self, pen: Pen, points: Iterable[Point]) -> None:
        self.lines[pen].append(list(points))

    def x_axis(self, x: Scale, y: float, ticks: Ticks, labelled: bool = True) -> None:
        self.line(Pen(AXIS, 0.8), [(x.start, y), (x.end, y)])
        baseline = y - 2 * TICK - TEXT_HEIGHT
        for value, label in ticks.labels.items():
            self.line(Pen(INK, 0.8), [(x(value), y), (x(value), y - TICK)])
            if labelled:
                self.texts.append(PlacedText(label.replace("-", "−"), x(value), baseline))
        if labelled and ticks.note:
            self.texts.append(PlacedText(ticks.note, x.end, baseline - 13, "right"))

    def y_axis(self, x: float, y: Scale, ticks: Ticks) -> None:
        self.line(Pen(AXIS, 0.8), [(x, y.start), (x, y.end)])
        for value, label in ticks.labels.items():
            self.line(Pen(INK, 0.8), [(x, y(value)), (x - TICK, y(value))])
            self.texts.append(PlacedText(label, x - 2 * TICK, y(value) - TEXT_HEIGHT / 2, "right"))

    def chart(self, layout: Layout, x: Scale, y: Scale) -> None:
        """Draws its shape and its y axis, if it has one, even where that is hidden."""
        shape, frame = layout.shape, layout.frame
        if isinstance(shape, Dots):
            # Pens are opaque, so a translucent dot is drawn smaller, with as much ink.
            size = frame.scale_within(x.end - x.start, y.end - y.start) * shape.diameter
            places = zip(map(x, shape.xs.tolist()), map(y, shape.ys.tolist()), strict=True)
            self.circles[Pen(BARS)] += [(at, size / 2 * shape.opacity**0.5) for at in places]
        else:
            xs, ys = shape.outline()
            self.line(Pen(BARS), zip(map(x, xs.tolist()), map(y, ys.tolist()), strict=True))
        if frame.y_scale != "none":
            self.y_axis(x.start, y, ticks := frame.y_ticks())
            if note := ticks.note or frame.key:
                self.texts.append(PlacedText(note, x.end, y.end - TEXT_HEIGHT, "right"))

    def plot(self) -> Plot:
        return Plot(self._draw, self.width / POINTS_PER_INCH, self.height / POINTS_PER_INCH)

    def _draw(self, figure: Figure) -> None:
        points = Affine2D().scale(1 / POINTS_PER_INCH) + figure.dpi_scale_trans
        paths = [(pen, [Path(line) for line in own]) for pen, own in self.lines.items()]
        for pen, circles in self.circles.items():
            if pen.width:
                paths.append((pen, [Path.circle(*each) for each in circles]))
                continue
            # Markers share one outline, which keeps a figure of thousands of dots small.
            for radius in sorted({radius for _, radius in circles}):
                xs, ys = zip(*(at for at, own in circles if own == radius), strict=True)
                dots = Line2D(xs, ys, color=pen.colour, marker="o", markersize=2 * radius)
                dots.set(transform=points, linestyle="none", markeredgewidth=0)
                figure.add_artist(dots)
        for pen, own in paths:
            patch = PathPatch(Path.make_compound_path(*own), color=pen.colour, fill=not pen.width)
            dashes = (0, pen.dashes) if pen.dashes else "solid"
            patch.set(transform=points, linewidth=pen.width, linestyle=dashes)
            figure.add_artist(patch)
        for text, x, y, align, upwards, colour in self.texts:
            written = figure.text(x, y, text, ha=align, color=colour, transform=points)
            written.set(rotation=90 * upwards, rotation_mode="anchor")
