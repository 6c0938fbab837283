"""The look shared by every figure, and its way to a file."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

from matplotlib import font_manager, style
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path

from generator.colours import AXIS, INK

STYLE = {
    "font.size": 10,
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
    """In inches."""


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in WIDER_FONTS if name in installed)]


def text_inches(text: str) -> float:
    font = font_manager.FontProperties(family=_fonts(), size=10)
    sizes = (
        text_to_path.get_text_width_height_descent(line, font, False) for line in text.split("\n")
    )
    with _drawing:
        return max(size[0] for size in sizes) / 72


@contextmanager
def _styled() -> Iterator[None]:
    """Unaffected by the user's own matplotlib settings."""
    fonts = {
        "font.family": [*_fonts(), "sans-serif"],
        "svg.fonttype": "none",
    }
    with _drawing, style.context(STYLE | fonts, after_reset=True):
        yield


def render(draw: Callable[[Figure], None], width: float, height: float, format: str) -> bytes:
    """In SVG, text stays text, in any script that the browser has."""
    with _styled():
        draw(figure := Figure(figsize=(width, height)))
        buffer = io.BytesIO()
        figure.savefig(buffer, format=format, dpi=200, metadata=dict.fromkeys(FORMATS[format]))
    return buffer.getvalue()


def booklet(plots: Iterable[Plot]) -> bytes:
    """A PDF with a page for each. Embedding the fonts, which is slow, then happens once."""
    from matplotlib.backends.backend_pdf import PdfPages

    pages: Any = PdfPages(buffer := io.BytesIO(), metadata=dict.fromkeys(FORMATS["pdf"]))
    for draw, width, height in plots:
        with _styled():
            draw(figure := Figure(figsize=(width, height)))
            pages.savefig(figure)
    with _styled():
        pages.close()
    return buffer.getvalue()


def svg(draw: Callable[[Figure], None], width: float, height: float) -> str:
    """Without what a browser does not need."""
    markup = render(draw, width, height, "svg").decode()
    markup = re.sub(r"<!--.*?-->", "", markup[markup.index("<svg") :])
    return re.sub(r"\s+", " ", markup).replace("> <", "><")
