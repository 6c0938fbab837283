"""Many sketches as one PDF, by ReportLab: matplotlib takes ten times as long over their text."""

import io
from collections.abc import Iterable

from matplotlib import get_data_path
from reportlab import rl_config
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from generator.colours import INK
from generator.drawing import FONT_SIZE, text_outline
from generator.sketch import Pen, PlacedText, Point, Sketch

FONT = "DejaVu Sans"
ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
BUTT, ROUND = 0, 1
MARGIN, TITLE_HEIGHT = 17, 29

rl_config.useA85 = False  # its text encoding of pages is slow, and makes them larger
registerFont(TTFont(FONT, f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"))


def booklet(pages: Iterable[tuple[str, Sketch]]) -> bytes:
    """Returns a PDF with a page and a bookmark for each title and its sketch."""
    # Being invariant, it has no date, so the same sketches give the same bytes.
    canvas = Canvas(buffer := io.BytesIO(), invariant=True, initialFontName=FONT)
    for number, (title, sketch) in enumerate(pages):
        canvas.setPageSize((sketch.width, sketch.height + TITLE_HEIGHT))
        canvas.bookmarkPage(str(number))
        canvas.addOutlineEntry(title, str(number))
        _draw_title(canvas, title, sketch.height + 8)
        # Dashed lines come last, since their pens may have been used before a fill's.
        for pen in sorted(sketch.lines, key=lambda pen: bool(pen.dashes)):
            _draw_lines(canvas, pen, sketch.lines[pen])
        for pen, circles in sketch.circles.items():
            _draw_circles(canvas, pen, circles)
        _write(canvas, sketch.texts)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def _draw_title(canvas: Canvas, title: str, baseline: float) -> None:
    if title.isascii():
        _write(canvas, [PlacedText(title, MARGIN, baseline, "left")])
    # matplotlib finds a font for other scripts, and lays them out.
    elif polygons := text_outline(title, MARGIN, baseline):
        _draw_lines(canvas, Pen(INK), polygons)


def _take(canvas: Canvas, pen: Pen) -> None:
    canvas.setStrokeColor(pen.colour)
    canvas.setFillColor(pen.colour)
    canvas.setLineWidth(pen.width)
    canvas.setDash(list(pen.dashes))


def _draw_lines(canvas: Canvas, pen: Pen, lines: list[list[Point]]) -> None:
    _take(canvas, pen)
    # PDF's own operators: ReportLab's paths take four times as long, and write needless digits.
    for line in lines:
        first, *rest = (f"{x:.1f} {y:.1f}" for x, y in line)
        canvas.addLiteral(f"{first} m {' l '.join([*rest, ''])}")
    canvas.addLiteral("S" if pen.width else "f")


def _draw_circles(canvas: Canvas, pen: Pen, circles: list[tuple[Point, float]]) -> None:
    if pen.width:
        _take(canvas, pen)
        for (x, y), radius in circles:
            canvas.circle(x, y, radius)
        return
    # A line of no length with round ends is a dot, in a tenth of a circle's bytes.
    canvas.setLineCap(ROUND)
    for radius in sorted({radius for _, radius in circles}):
        dots = [[point, point] for point, own in circles if own == radius]
        _draw_lines(canvas, Pen(pen.colour, 2 * radius), dots)
    canvas.setLineCap(BUTT)


def _write(canvas: Canvas, texts: list[PlacedText]) -> None:
    """Writes each text along the page, or upwards."""
    writer = canvas.beginText()
    writer.setFont(FONT, FONT_SIZE)
    colour = None
    for each in texts:
        if each.colour != colour:
            writer.setFillColor(colour := each.colour)
        before = ALIGNMENTS[each.align] * canvas.stringWidth(each.text, FONT, FONT_SIZE)
        if each.upwards:
            writer.setTextTransform(0, 1, -1, 0, each.x, each.baseline - before)
        else:
            writer.setTextOrigin(round(each.x - before), round(each.baseline))
        writer.textOut(each.text)
    canvas.drawText(writer)
