"""Each item's mean confidence against the disagreement on it."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.study.confidence.sure_answers import sureness_of
from analysis.study.figures.captions import with_note
from analysis.study.results import Results
from generator.colours import BARS
from generator.drawing import Plot

LABEL_LETTERS = 12


def confidence_plot(results: Results) -> Plot | None:
    found = sureness_of(results)
    if not (items := [each for each in found.by_item if each.answers >= LEAST_VOTES]):
        return None
    labels = [
        textwrap.fill(label, LABEL_LETTERS, max_lines=2, placeholder="…") for label in found.labels
    ]

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        x, y = zip(*((each.disagreement, each.mean) for each in items), strict=True)
        axes.plot(x, y, "o", color=BARS, alpha=0.6, markeredgewidth=0, markersize=7)
        axes.set_yticks(range(1, len(labels) + 1), labels)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.set(xlim=(-0.04, 1.04), ylim=(0.85, len(labels) + 0.15), ylabel="Mean confidence")
        axes.set_xlabel(f"Pairs of {results.who} who disagree")

    return with_note(Plot(draw, 4.8, 3.4), results)
