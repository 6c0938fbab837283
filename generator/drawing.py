"""The look shared by every figure, and its way to a file."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager, style
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from generator.colours import AXIS, INK

FONT_SIZE, POINTS_PER_INCH = 10, 72
STYLE = {
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.edgecolor": AXIS,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 6),
    # Without a fixed salt, the same figure gets different ids each time.
    "svg.hashsalt": "figure",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
# Each with the metadata to leave out, so that the same figure gives the same bytes.
FORMATS = {
    "svg": ["Creator", "Date", "Format", "Type"],
    "png": ["Software"],
    "pdf": ["Creator", "Producer", "CreationDate"],
}

# For names in Chinese, Japanese or Korean, where one of these is installed.
WIDER_FONTS = [
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic"),
]
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")

# matplotlib's settings are global, and the server draws in several threads.
_drawing = Lock()


class Plot(NamedTuple):
    draw: Callable[[Figure], None]
    width: float
    height: float
    """Both are in inches."""


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in WIDER_FONTS if name in installed)]


def text_inches(text: str) -> float:
    font = font_manager.FontProperties(family=_fonts(), size=FONT_SIZE)
    sizes = (
        text_to_path.get_text_width_height_descent(line, font, False) for line in text.split("\n")
    )
    with _drawing:
        return max(size[0] for size in sizes) / POINTS_PER_INCH


def text_outline(text: str, x: float, baseline: float) -> list[list[tuple[float, float]]]:
    """Returns the polygons of a text that starts at this place, in points."""
    font = font_manager.FontProperties(family=_fonts())
    with _drawing:
        vertices, codes = text_to_path.get_text_path(font, text)
    # They are flattened at the font's large scale, where that leaves the curves smooth.
    polygons = Path(vertices, codes).to_polygons() if len(codes) else []
    scale = FONT_SIZE / text_to_path.FONT_SCALE
    return [np.add(np.multiply(polygon, scale), (x, baseline)).tolist() for polygon in polygons]


@contextmanager
def _styled() -> Iterator[None]:
    """Applies the shared look, whatever the user's own matplotlib settings are."""
    fonts = {
        "font.family": [*_fonts(), "sans-serif"],
        "svg.fonttype": "none",
    }
    with _drawing, style.context(STYLE | fonts, after_reset=True):
        yield


def render(draw: Callable[[Figure], None], width: float, height: float, format: str) -> bytes:
    """Returns the figure in one of FORMATS. In SVG, text stays text, for the browser's fonts."""
    with _styled():
        draw(figure := Figure(figsize=(width, height)))
        buffer = io.BytesIO()
        figure.savefig(buffer, format=format, dpi=200, metadata=dict.fromkeys(FORMATS[format]))
    return buffer.getvalue()


def svg(draw: Callable[[Figure], None], width: float, height: float) -> str:
    """Returns the figure as SVG, without what a browser does not need."""
    markup = render(draw, width, height, "svg").decode()
    markup = re.sub(r"<!--.*?-->", "", markup[markup.index("<svg") :])
    return re.sub(r"\s+", " ", markup).replace("> <", "><")
