"""The look shared by every figure, and its way to SVG."""

import io
import re
from collections.abc import Callable
from threading import Lock

from matplotlib import style
from matplotlib.figure import Figure

INK = "#1d2733"
BARS = "#2f6690"

STYLE = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.edgecolor": "#66717e",
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 6),
    # Without a fixed salt, the same figure gets different ids each time.
    "svg.hashsalt": "figure",
}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])

# matplotlib's settings are global, and the server draws in several threads.
_drawing = Lock()


def svg(draw: Callable[[Figure], None], width: float, height: float) -> str:
    """A figure of that size in inches, unaffected by the user's own matplotlib settings."""
    with _drawing, style.context(STYLE, after_reset=True):
        figure = Figure(figsize=(width, height))
        draw(figure)
        buffer = io.StringIO()
        figure.savefig(buffer, format="svg", metadata=NO_METADATA)
    markup = buffer.getvalue()
    markup = re.sub(r"<!--.*?-->", "", markup[markup.index("<svg") :])
    return re.sub(r"\s+", " ", markup).replace("> <", "><")
