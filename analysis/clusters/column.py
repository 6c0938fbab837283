"""Contrast and the gap statistic for one column, where exact k-means takes the map's place."""

from dataclasses import dataclass
from functools import lru_cache

import ckmeans
import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.artefacts import pull_in, untied
from analysis.clusters.curves import Curves, nearest, score, uniform_box
from analysis.clusters.rules import gap_curve, gap_rule, reference_rule, separated
from analysis.methods.reasons import Reason, by_k
from analysis.methods.states import States, binary_exponent, midway, states_between, thinned
from analysis.methods.sweep import MAX_K, Sample, once_per_sample

REFERENCES = 99
# The curves, and the search for valleys, take at most this many values, evenly spaced in rank.
CURVE_VALUES = 300
MOST_VALUES = 5000
GRID = 2**20


def contrast(sample: Sample) -> States:
    line = _line(sample)
    proposed = reference_rule(line.curves.log_contrast, line.references[0])
    return line.states(*separated(proposed, line.curves.centers, untied(line.points)))


def gap(sample: Sample) -> States:
    line = _line(sample)
    k = gap_rule(*gap_curve(line.curves.log_error, line.references[1]))
    return line.states(line.curves.centers[k - 1], np.arange(k))


def contrast_reason(sample: Sample) -> Reason:
    line = _line(sample)
    proposed = reference_rule(line.curves.log_contrast, line.references[0])
    excess = np.nan_to_num(line.curves.log_contrast - line.references[0].mean(axis=0))
    note = f"The curve proposes K = {proposed}, which is then checked for valleys."
    if proposed == 1:
        note = "No K is significantly above the uniform references (dotted)."
    return by_k("ln C above uniform", excess, note, 0)


def gap_reason(sample: Sample) -> Reason:
    line = _line(sample)
    gaps = gap_curve(line.curves.log_error, line.references[1])[0]
    return by_k("Gap", gaps, "It stops where the next K gains less than its standard error.")


@once_per_sample
def _line(sample: Sample) -> "_Line":
    return _Line.of(sample)


@dataclass(frozen=True)
class _Line:
    """A sample in a form that is the same in any units, and for its mirror image."""

    ordered: Floats
    points: Floats
    """The values, scaled to ascend from −1/2 to 1/2, in shape (n, 1)."""
    mirrored: bool
    curves: Curves
    references: Floats
    """ln C and the log error of uniform samples, in shape (2, references, K)."""

    @classmethod
    def of(cls, sample: Sample) -> "_Line":
        values = thinned(sample.ordered, MOST_VALUES)
        unit = pull_in(np.ldexp(values, -binary_exponent(values)))
        # On a grid, the last digits of the values decide nothing.
        steps = np.rint((unit - unit[0]) / (unit[-1] - unit[0] or 1) * GRID)
        mirror = GRID - steps[::-1]
        mirrored = mirror.tolist() < steps.tolist()
        points = (mirror if mirrored else steps) / GRID - 0.5
        few = thinned(points, CURVE_VALUES)
        max_k = max(min(MAX_K, len(np.unique(few)), len(few) // 2), 1)
        references = _references(len(few))[..., :max_k]
        return cls(sample.ordered, points[:, None], mirrored, _curves(few, max_k), references)

    def states(self, centers: Floats, groups: Ints) -> States:
        labels = groups[nearest(self.points, centers)[0]]
        cuts = np.flatnonzero(np.diff(labels[::-1] if self.mirrored else labels))
        values = thinned(self.ordered, MOST_VALUES)
        return states_between(self.ordered, midway(values[cuts], values[cuts + 1]))


def _curves(ordered: Floats, max_k: int) -> Curves:
    maps = [np.array([[ordered.mean()]])]
    for k in range(2, max_k + 1):
        sizes = np.array([len(part) for part in ckmeans.ckmeans(ordered, k)])
        maps.append((np.add.reduceat(ordered, sizes.cumsum() - sizes) / sizes)[:, None])
    return score(ordered[:, None], maps)


@lru_cache(maxsize=CURVE_VALUES)
def _references(n: int) -> Floats:
    """Return the curves of uniform samples of size n. They serve every line, since all span 1."""
    samples = (np.sort(uniform_box(np.ones(1), n, seed)[:, 0]) for seed in range(REFERENCES))
    curves = [_curves(each, max(min(MAX_K, n // 2), 1)) for each in samples]
    return np.array([[each.log_contrast for each in curves], [each.log_error for each in curves]])
