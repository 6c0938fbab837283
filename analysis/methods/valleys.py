"""The default method: states are what lies between the valleys that a histogram shows.

The histogram is smoothed at ten widths. A valley counts if it is deep enough to see at that width,
parts off enough values, and is beyond chance. The width with the most valleys gives the states.
"""

from dataclasses import dataclass
from math import ceil, copysign, log, sqrt

import numpy as np

from analysis.arrays import Floats
from analysis.methods.outlines import CELLS, TIE, WIDTHS, Dip, Outline, Plotted
from analysis.methods.states import States
from analysis.methods.sweep import Sample

BAR = 1 / 32  # of the range, in a usual histogram


@dataclass(frozen=True)
class Rule:
    """What makes a valley. `python -m benchmarks.valleys_constants` sets these."""

    depth: float = 5 / 6
    """A valley is at most this share of the height of its lower peak."""
    sharp: float = BAR
    """In a finer outline, where ties and heaps show, a valley must be so much deeper and surer."""
    tall: float = 1 / 3
    """Beside a peak below this share of the highest, a valley must be so much deeper."""
    share: float = 0.02
    """The peak holds this share of the values above its valley, which ripples do not."""
    roots: float = 0.6
    """It also holds this many times √n, which a few values together in a tail do not."""
    errors: float = 2.2
    """It stands this many standard errors above the valley."""

    def with_detail(self, detail: float) -> "Rule":
        """Return a rule that is easier in every part above 1, and harder in every part below."""
        return Rule(
            depth=self.depth ** (1 / detail),
            sharp=self.sharp / detail,
            tall=self.tall / detail,
            share=self.share / detail,
            roots=self.roots / sqrt(detail),
            errors=self.errors / sqrt(detail),
        )


RULE = Rule()


def valleys(sample: Sample, rule: Rule = RULE) -> States:
    plotted = Plotted(sample.ordered)
    outline, found = _fullest(plotted, rule)
    # A floor must end before the next peak, however low that is.
    rise = min((each.top - each.bottom for each in found), default=0) / 3
    return plotted.states([_break(plotted.places, outline, each, rise) for each in found])


def density(sample: Sample) -> tuple[Floats, Floats]:
    """Return the outline that gave the states: positions in the values' units, and heights."""
    plotted = Plotted(sample.ordered)
    return plotted.curve(_fullest(plotted, RULE)[0])


def _fullest(plotted: Plotted, rule: Rule) -> tuple[Outline, list[Dip]]:
    """Return the outline with the most valleys, and those. Of equals, the nearest to a bar wins."""
    outlines = sorted(plotted.outlines(), key=lambda each: abs(log(each.width / BAR) - TIE))
    best: tuple[Outline, list[Dip]] = outlines[0], []
    for outline in outlines:
        sharpness = min(outline.width / rule.sharp, 1)
        found = _deep(outline, rule, sharpness)
        if len(found) > len(best[1]):
            found = _beyond_chance(outline, rule, sharpness, _large(outline, rule, found))
            best = max(best, (outline, found), key=lambda pair: len(pair[1]))
    return best


def _deep(outline: Outline, rule: Rule, sharpness: float) -> list[Dip]:
    """Return the dips that are deep enough to see, and lie surely below their lower peak."""
    tall, cells = rule.tall * outline.heights.max(), outline.exposures
    return [
        dip
        for dip in outline.dips(rule.depth * sharpness)
        if dip.bottom <= dip.top * rule.depth * sharpness * dip.top / tall
        and _errors(dip.top, cells[dip.peak], dip.bottom, cells[dip.floor]) >= rule.errors
    ]


def _large(outline: Outline, rule: Rule, dips: list[Dip]) -> list[Dip]:
    """Return the dips whose lower peak holds enough values above them."""
    n = outline.counts.sum()
    least = max(rule.share * n, rule.roots * sqrt(n))
    return [
        dip
        for dip in dips
        if (outline.heights[outline.stretch(dip.peak, dip.bottom)] - dip.bottom).sum() >= least
    ]


def _beyond_chance(outline: Outline, rule: Rule, sharpness: float, dips: list[Dip]) -> list[Dip]:
    """Return the dips that lie too far below both sides for luck.

    A finer outline has more places to be lucky in, and asks for more. As in Benjamini and
    Hochberg's procedure, dips that are found together share that cost.
    """
    found = sorted((sharpness * _errors_below_both_sides(outline, dip), dip) for dip in dips)
    places = WIDTHS[0] / outline.width
    while found and found[0][0] < rule.errors + max(log(places / len(found)), 0):
        del found[0]
    return [dip for _, dip in found]


def _errors_below_both_sides(outline: Outline, dip: Dip) -> float:
    """Return how clearly the cells in a dip's lower half hold fewer values than those beside it."""
    level = (dip.top + dip.bottom) / 2
    low = outline.stretch(dip.floor, level)
    start, stop = outline.stretch(low.start - 1, level).start, outline.stretch(low.stop, level).stop
    inside, cells = outline.counts[low].sum(), low.stop - low.start
    beside, cells_beside = outline.counts[start:stop].sum() - inside, stop - start - cells
    return _errors(beside / cells_beside, cells_beside, inside / cells, cells)


def _errors(high: float, high_cells: float, low: float, low_cells: float) -> float:
    """Return the signed root of the likelihood ratio for two Poisson rates. It holds down to 0."""
    pooled = (high * high_cells + low * low_cells) / (high_cells + low_cells)
    parts = (high, high_cells), (low, low_cells)
    ratio = sum(rate * cells * log(rate / pooled) for rate, cells in parts if rate > 0)
    return copysign(sqrt(max(2 * ratio, 0)), high - low)


def _break(places: Floats, outline: Outline, dip: Dip, rise: float) -> float:
    """Return the middle of the sparsest run of values on a valley's floor.

    The shallower the valley, the longer the run. In an empty one it is a single gap.
    """
    cells = outline.stretch(dip.floor, dip.bottom + rise)
    ends = np.array([cells.start, cells.stop]) / CELLS + TIE
    edges = np.concatenate([ends[:1], places[slice(*places.searchsorted(ends))], ends[1:]])
    run = ceil((len(edges) - 1) * dip.bottom / dip.top) or 1
    widths = edges[run:] - edges[:-run]
    widest = int(np.argmax(widths >= widths.max() * (1 - TIE)))
    return float(edges[widest] + widths[widest] / 2 + TIE)
