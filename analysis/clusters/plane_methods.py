"""The table methods on the points of a scatter plot, each with what it went by."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.clusters.curves import regression
from analysis.clusters.estimate import TABLE_METHODS, gather, row_labels
from analysis.clusters.evidence import STRENGTH, Evidence
from analysis.clusters.rules import gap_rule
from analysis.methods.reasons import Reason, by_k

# The gap statistic mostly stops below this, and each further k costs it 19 maps.
FIRST_GAPS = 6


@dataclass(frozen=True)
class PlaneMethod:
    label: str
    rule: str
    source: str
    """Whom a methods paragraph cites."""
    reason: Callable[[Evidence], Reason] | None
    in_sample: bool
    """Whether the labelled tables of analysis.clusters.in_view were known while it was made."""
    version: int
    """Raise it with any change to the picks or reasons, so that studies run this method again."""


@dataclass(frozen=True, eq=False)
class PlanePick:
    labels: Ints
    """Each point's cluster, from 0 for the largest."""
    reason: Reason | None
    notes: tuple[str, ...]


def _above_the_line(evidence: Evidence) -> Reason:
    curve = evidence.curves.log_contrast
    line = regression(curve) or (0, 0)
    above = np.nan_to_num(curve - np.polyval(line, np.log(np.arange(len(curve)) + 1)))
    return by_k("ln C above the line", above, "The highest wins, from K = 2.", 0)


def _gaps(evidence: Evidence) -> Reason:
    note = "It stops where the next K gains less than its standard error."
    return by_k("Gap", evidence.gap[0], note)


def _silhouettes(evidence: Evidence) -> Reason:
    return by_k("Mean silhouette", evidence.silhouettes, "The highest wins, from K = 2.")


def _jumps(evidence: Evidence) -> Reason:
    return by_k("Relative jump", evidence.jumps, "The highest wins.")


def _strengths(evidence: Evidence) -> Reason:
    note = f"The last K that reaches {STRENGTH} (dotted) wins."
    return by_k("Prediction strength", evidence.strengths, note, STRENGTH)


def _method(
    key: str, source: str, reason: Callable[[Evidence], Reason] | None = None, version: int = 1
) -> tuple[str, PlaneMethod]:
    method = TABLE_METHODS[key]
    label = method.label.replace(",", " by")  # results list the labels with commas between
    return key, PlaneMethod(label, method.rule, source, reason, key == "contrast", version)


PLANE_METHODS = dict(
    [
        _method("contrast", "modesurvey’s default for tables"),
        _method("contrast_regression", "Lyakh et al. 2012, as reconstructed", _above_the_line),
        _method("gap", "Tibshirani, Walther and Hastie 2001", _gaps),
        _method("silhouette", "Rousseeuw 1987", _silhouettes),
        _method("jump", "Sugar and James 2003", _jumps),
        _method("prediction_strength", "Tibshirani and Walther 2005", _strengths),
        _method("hdbscan", "Campello, Moulavi and Sander 2013, in scikit-learn"),
    ]
)


def as_shown(points: Floats) -> Evidence:
    """Return the evidence on points in shape (n, 2), with one scale for both axes."""
    spans = np.ptp(points / 2, axis=0)
    # Beside a column so much wider, the squares of the other would underflow.
    return gather(points * (spans > spans.max() * 1e-100), "none")


def pick_in_plane(key: str, evidence: Evidence) -> PlanePick:
    """Return the clusters that `estimate_clusters(points, key, scaling="none")` finds."""
    if key == "gap":
        # A map does not depend on the larger k, so a stop among the first few is final.
        first = replace(evidence, max_k=min(evidence.max_k, FIRST_GAPS))
        evidence = first if gap_rule(*first.gap) < first.max_k else evidence
    partition, reason = TABLE_METHODS[key].pick(evidence), PLANE_METHODS[key].reason
    # The note on the largest k advises an option that a study does not have.
    notes = tuple(each.removesuffix(" Try a larger one.") for each in partition.notes)
    return PlanePick(row_labels(evidence, partition), reason(evidence) if reason else None, notes)
