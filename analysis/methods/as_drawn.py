"""The humps of the very bars, curve or dots that respondents see."""

from bisect import bisect
from itertools import pairwise

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.methods.kmeans import leans_up
from analysis.methods.reasons import CURVE_CELLS, Reason, along
from analysis.methods.states import States, binary_exponent, midway, states_between
from analysis.methods.sweep import Sample
from generator.depiction import Seen
from generator.errors import counted
from generator.histogram import DEFAULT_BINS

# Thin bars are seen together: they are blurred over this share of the picture's width.
BLUR = 1 / 40
# A hump must rise above its valley by this share of the tallest, to show in the picture at all,
LEAST_OF_TALLEST = 0.1
# by this share of its own height, to be more than a notch,
LEAST_OF_OWN = 1 / 3
# and by this many standard errors, to be more than the raggedness of all bars.
LEAST_ERRORS = 2.5
# A smooth curve has no notches, and its kernel has already filled part of each valley.
LEAST_OF_OWN_IF_SMOOTH = 1 / 5


def as_drawn(sample: Sample) -> States:
    """Return the states between the valleys that part clear humps of the sample's chart."""
    ordered = sample.ordered
    seen = _other_than_bars(sample)
    cuts = _cuts_in(seen, ordered) if seen else _cuts_between(bars_of(sample))
    cuts = np.unique(np.searchsorted(ordered, ordered[cuts]))  # equal values stay together
    cuts = cuts[cuts > 0]
    return states_between(ordered, midway(ordered[cuts - 1], ordered[cuts]))


def _other_than_bars(sample: Sample) -> Seen | None:
    drawn = sample.depiction
    return drawn.seen(sample.ordered) if drawn and drawn.name != "histogram" else None


def _cuts_in(seen: Seen, ordered: Floats) -> Ints:
    """Return how many values lie below each valley."""
    valleys = np.array(_valleys(seen.heights, seen.ragged), np.intp)
    cuts = np.searchsorted(ordered, midway(seen.edges[valleys], seen.edges[valleys + 1]))
    return cuts[cuts < len(ordered)]


def _cuts_between(counts: Ints) -> Ints:
    # Bars and their mirror image must face the same way, for ties between them to go alike.
    mirrored = counts.tolist() < counts[::-1].tolist()
    facing = counts[::-1] if mirrored else counts
    cuts = np.array([facing[:at].sum() + facing[at] // 2 for at in _valleys(facing)], np.intp)
    return counts.sum() - cuts if mirrored else cuts


def as_drawn_reason(sample: Sample) -> Reason:
    drawn, ends = sample.depiction, sample.ordered[[0, -1]]
    counts = bars_of(sample)
    axis, what = "Blurred bars", counted(len(counts), "bar")
    if drawn and not drawn.is_plain:
        ends = drawn.seen(sample.ordered).edges[[0, -1]]
    if drawn and drawn.name != "histogram":
        axis, what = "Blurred picture", f"the {drawn.noun}"
    steps = blurred(counts)[0].repeat(CURVE_CELLS)
    note = f"It sees {what}, and cuts (dashed) only between clear humps."
    return along(axis, np.linspace(ends[0], ends[1], len(steps)), steps, note)


def bars_of(sample: Sample) -> Ints:
    """Return an item's heights as they were drawn, and otherwise the default number of them."""
    if sample.depiction:
        return sample.depiction.seen(sample.ordered).heights
    unit = np.ldexp(sample.ordered, -binary_exponent(sample.ordered))
    # No picture says to which bar a value on an edge belongs, so units and sign must not decide.
    mirrored = leans_up(unit)
    distances = unit[-1] - unit if mirrored else unit - unit[0]
    places = distances / (distances.max() or 1) * DEFAULT_BINS + 1e-6
    counts = np.bincount(np.minimum(places.astype(np.intp), DEFAULT_BINS - 1), None, DEFAULT_BINS)
    return counts[::-1] if mirrored else counts


def blurred(counts: Ints) -> tuple[Floats, Floats]:
    """Return the bars' heights as they are seen, and the variances that chance gives them."""
    places = np.arange(len(counts)) / len(counts)
    weights = np.exp(-(((places[:, None] - places) / BLUR) ** 2) / 2)
    weights /= weights.sum(axis=1, keepdims=True)
    # Rounding makes level bars level, whatever the order of the sums.
    return np.asarray(weights @ counts, float).round(9), weights**2 @ counts


def _valleys(counts: Ints, ragged: bool = True) -> list[int]:
    """Return the lowest bar between each two clear humps."""
    heights, variances = blurred(counts)
    tallest_first = np.argsort(-heights, kind="stable").tolist()
    humps = tallest_first[:1]
    for bar in tallest_first[1:]:
        # Its valley is the shallower of those that part it from the next hump on each side.
        at = bisect(humps, bar)
        lowest = [_lowest(heights, *sorted([bar, hump])) for hump in humps[max(at - 1, 0) : at + 1]]
        valley = max(lowest, key=lambda each: heights[each])
        if heights[bar] - heights[valley] >= max(
            LEAST_OF_TALLEST * heights.max(),
            (LEAST_OF_OWN if ragged else LEAST_OF_OWN_IF_SMOOTH) * heights[bar],
            ragged * LEAST_ERRORS * (variances[bar] + variances[valley]) ** 0.5,
        ):
            humps.insert(at, bar)
    return [_lowest(heights, *pair) for pair in pairwise(humps)]


def _lowest(heights: Floats, first: int, last: int) -> int:
    return first + int(heights[first : last + 1].argmin())
