"""The frame of a respondent's picture: its axes and their labels, as compact SVG.

A chart places its marks with `Frame.x` and `Frame.y`, and hands them to `Frame.around`.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generator.colours import AXIS, INK
from generator.ticks import Ticks, ticks_between

# Lengths are in twentieths of a point, so that whole numbers are exact enough.
WIDTH, HEIGHT = 5184, 3456
TOP, RIGHT, BOTTOM = 104, 4977, 2868
FONT_SIZE = 200  # 13 px on a phone
DIGIT_HEIGHT, LINE_HEIGHT = 152, 260
TICK, STROKE = 70, 16

ShownAxes = Literal["both", "x", "y", "none"]
NO_TICKS = Ticks({}, "")


@dataclass(frozen=True)
class Frame:
    """Axes that span these ranges, each from its low end to its high end."""

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    y_digits: int
    """How many digits the labels of the y axis need room for."""
    y_scale: Literal["count", "measure", "none"] = "count"
    axes: ShownAxes = "both"
    """A hidden axis keeps its room, so that nothing else in the picture changes."""
    key: str = ""
    """A text that helps to read the y axis."""

    @classmethod
    def measuring(
        cls, x_range: tuple[float, float], y_range: tuple[float, float], axes: ShownAxes
    ) -> "Frame":
        """Return a frame whose y axis is not a count, with room for its labels."""
        digits = max(map(len, ticks_between(*y_range, 4).labels.values()))
        return cls(x_range, y_range, digits, "measure", axes)

    @property
    def left(self) -> int:
        return round(WIDTH * (0.05 + 0.026 * max(3, self.y_digits)))

    @property
    def bottom(self) -> int:
        return BOTTOM

    @property
    def width(self) -> int:
        return WIDTH

    @property
    def height(self) -> int:
        return self.bottom + HEIGHT - BOTTOM

    def x(self, values: ArrayLike) -> NDArray[np.intp]:
        return _positions(values, self.x_range, self.left, RIGHT)

    def y(self, values: ArrayLike) -> NDArray[np.intp]:
        return _positions(values, self.y_range, self.bottom, TOP)

    def scale_within(self, width: float, height: float) -> float:
        """Return the factor by which its lengths fit a plot of this size."""
        return min(width / (RIGHT - self.left), height / (self.bottom - TOP))

    def y_ticks(self) -> Ticks:
        if self.y_scale == "none":
            return NO_TICKS
        return ticks_between(*self.y_range, 4, whole=self.y_scale == "count")

    def around(self, marks: str) -> str:
        """Return the whole SVG, with the axes drawn over these SVG elements."""
        has_x = self.axes in {"both", "x"}
        has_y = self.axes in {"both", "y"} and self.y_scale != "none"
        across = ticks_between(*self.x_range, 5) if has_x else NO_TICKS
        up = self.y_ticks() if has_y else NO_TICKS
        # The y axis's note stands under it, where no shape can reach.
        key = " ".join(filter(None, [up.note and f"↑ {up.note}", self.key * has_y]))
        spines = f"M{self.left} {TOP}V{self.bottom}" if has_y else f"M{self.left} {self.bottom}"
        spines += f"H{RIGHT}" * has_x
        baseline, lines = self.bottom + 2 * TICK + DIGIT_HEIGHT, ""
        texts = _text(across.note, RIGHT, baseline + LINE_HEIGHT, align=1)
        texts += _text(key, 2 * TICK, baseline + LINE_HEIGHT, align=0)
        for x, label in zip(self.x(list(across.labels)), across.labels.values(), strict=True):
            lines += f"M{x} {self.bottom}v{TICK}"
            texts += _text(label, x, baseline, align=0.5)
        for y, label in zip(self.y(list(up.labels)), up.labels.values(), strict=True):
            lines += f"M{self.left} {y}h-{TICK}"
            texts += _text(label, self.left - 2 * TICK, y + DIGIT_HEIGHT // 2, align=1)
        used = sorted(
            set("".join([across.note, key, *across.labels.values(), *up.labels.values()]))
        )
        glyphs = "".join(f'<path id="{ord(each)}" d="{_glyph(each).outline}"/>' for each in used)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH / 20}pt" '
            f'height="{self.height / 20}pt" viewBox="0 0 {WIDTH} {self.height}">'
            f'<defs>{glyphs}</defs><path fill="#fff" d="M0 0H{WIDTH}V{self.height}H0"/>{marks}'
            f'<g fill="none" stroke-width="{STROKE}"><path stroke="{INK}" d="{lines}"/>'
            f'<path stroke="{AXIS}" stroke-linecap="square" '
            f'd="{spines}"/></g><g fill="{INK}">{texts}</g></svg>'
        )


def _positions(
    values: ArrayLike, limits: tuple[float, float], start: int, end: int
) -> NDArray[np.intp]:
    shares = (np.asarray(values) - limits[0]) / (limits[1] - limits[0])
    return np.asarray(np.rint(start + shares * (end - start)), dtype=np.intp)


def _text(text: str, x: float, baseline: int, align: float) -> str:
    """Return SVG for the text, of which the share `align` lies to the left of `x`."""
    x -= align * sum(_glyph(each).advance for each in text)
    placed = ""
    for each in text:
        placed += f'<use href="#{ord(each)}" x="{x:.0f}" y="{baseline}"/>'
        x += _glyph(each).advance
    return placed


@dataclass(frozen=True)
class Glyph:
    outline: str
    advance: float


@cache
def _glyph(character: str) -> Glyph:
    """Return a character of DejaVu Sans as a path, which looks the same on every device."""
    # Simulation and the methods read charts without drawing them, and need not wait for these.
    from matplotlib import get_data_path
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import text_to_path

    font = FontProperties(fname=f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", size=FONT_SIZE)
    character = character.replace("-", "−")
    if character == " ":
        return Glyph("", FONT_SIZE / 3)
    vertices, codes = text_to_path.get_text_path(font, character)
    scale = FONT_SIZE / text_to_path.FONT_SCALE
    points = np.rint(np.multiply(vertices, [scale, -scale]))
    letters = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q"}
    outline, pen = "", np.zeros(2)
    for segment, code in Path(points, codes).iter_segments(simplify=False):
        if code != Path.CLOSEPOLY:  # Filling closes an outline by itself.
            steps = segment.reshape(-1, 2) - pen
            outline += letters[code] + " ".join(map(str, steps.astype(int).flat))
            pen = segment[-2:]
    once, twice = (
        text_to_path.get_text_width_height_descent(character * n, font, False)[0] for n in (1, 2)
    )
    return Glyph(outline.replace(" -", "-"), twice - once)
