"""The lines above a figure that say whose answers, to which items, it shows."""

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from analysis.study.figures.item_figures import ACCENT
from analysis.study.results import Results
from generator.drawing import Plot

NOTE_INCHES = 0.25


def with_note(plot: Plot, results: Results) -> Plot:
    """Returns the plot below any lines on its kind of items, and on who else is counted."""
    if not (lines := results.options.captions):
        return plot
    note, height = "\n".join(lines), plot.height + NOTE_INCHES * len(lines)

    def draw(figure: Figure) -> None:
        plot.draw(figure)
        kept = plot.height / height
        if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
            engine.set(rect=(0, 0, 1, kept))
        else:
            for axes in figure.axes:
                left, bottom, across, up = axes.get_position().bounds
                axes.set_position((left, bottom * kept, across, up * kept))
        figure.text(0.5, (1 + kept) / 2, note, ha="center", va="center", color=ACCENT, size=9)

    return Plot(draw, plot.width, height)
