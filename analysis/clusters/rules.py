"""The rules that turn curves into a number of clusters or states."""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import regression
from analysis.clusters.merging import join_cells

LEVEL = 0.05
# Depths are in standard errors. A map that the reference rule did not propose needs deeper valleys.
PROPOSED_DEPTH = 2.4
OTHER_DEPTH = 2.9
EXTRA_CELLS = 4
WELL_FILLED = 20

Cells = tuple[Floats, Ints]
"""The centres of a map's cells, and the cluster of each."""


def reference_rule(log_contrast: Floats, references: Floats) -> int:
    """Return the k at which ln C is furthest above the references, or 1 if it never beats them.

    `references` has a row for each reference curve.
    """
    curves = np.vstack([log_contrast, references])[:, 1:]
    if not curves.size:
        return 1
    # Each curve against the mean and the standard deviation of the others.
    count, offsets = len(curves), curves - curves.mean(axis=0)
    excess = offsets * count / (count - 1)
    variance = (np.square(offsets).sum(axis=0) - offsets * excess) / (count - 2)
    z = excess / np.sqrt(np.maximum(variance, 1e-18))
    critical = np.sort(z[1:].max(axis=1))[-round(LEVEL * count)]
    significant = z[0] > critical
    return int(np.where(significant, excess[0], -np.inf).argmax()) + 2 if significant.any() else 1


def separated(proposed: int, maps: Sequence[Floats], unrounded: Floats) -> Cells:
    """Return the proposed map with its cells joined, or another map if it shows more clusters."""
    if proposed == 1:
        return maps[0], np.zeros(1, np.intp)
    best = maps[proposed - 1], join_cells(unrounded, maps[proposed - 1], PROPOSED_DEPTH)
    # The reference rule favours a coarse map where close clusters lie far from the others.
    # Where well-filled cells are all one, a coarser map would only cut across their bends.
    whole = not best[1].any() and len(unrounded) >= WELL_FILLED * proposed
    for centers in maps[proposed if whole else 0 :]:
        if 0 < len(centers) - (best[1].max() + 1) <= EXTRA_CELLS:
            groups = join_cells(unrounded, centers, OTHER_DEPTH)
            if groups.max() > best[1].max():
                best = centers, groups
    return best


def regression_rule(log_contrast: Floats) -> int:
    """Return the paper's pick: the k furthest above the line through the great k."""
    if (line := regression(log_contrast)) is None:
        return min(len(log_contrast), 2)
    ks = np.arange(2, len(log_contrast) + 1)
    return int(ks[np.argmax(log_contrast[1:] - np.polyval(line, np.log(ks)))])


def gap_curve(log_error: Floats, references: Floats) -> tuple[Floats, Floats]:
    """Return Gap(k) and its standard error, after Tibshirani, Walther and Hastie (2001)."""
    errors = references.std(axis=0) * np.sqrt(1 + 1 / len(references))
    return references.mean(axis=0) - log_error, errors


def gap_rule(gaps: Floats, errors: Floats) -> int:
    """Return the smallest k with Gap(k) ≥ Gap(k + 1) − s(k + 1)."""
    return int(np.argmax(np.append(gaps[:-1] >= (gaps - errors)[1:], True))) + 1
