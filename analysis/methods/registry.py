"""Every method that counts modes, with those of Kolonin (2025) as published."""

from collections.abc import Callable
from dataclasses import dataclass

from analysis.clusters import column
from analysis.methods.as_drawn import as_drawn
from analysis.methods.baselines import CORE_SHARE, EPSILON, LEAST_CORE, MOST_FITTED, dbscan, gmm_bic
from analysis.methods.kde import MOST_SMOOTHED, kde
from analysis.methods.mode_tests import ALPHA, MOST_TESTED, excess_mass, silverman
from analysis.methods.states import States
from analysis.methods.sweep import Partition, Sample, Sweep
from analysis.methods.valleys import valleys

DEFAULT_METHOD = "valleys"
SC_THRESHOLD = 0.65
DIP_P = 0.5
# Scores closer than this are tied, so that rounding error never decides a pick.
TIE = 1e-9


@dataclass(frozen=True)
class Method:
    label: str
    rule: str
    pick: Callable[[Sample], States]
    most_values: int | None = None
    """The method looks at no more values than this, evenly spaced in rank."""
    in_sample: bool = False
    """Whether the published study's items were known while it was made."""
    reads_bars: bool = False
    """Whether its pick depends on an item's number of bins, and not on the values alone."""
    version: int = 1
    """Raise it with any change to the picks, so that studies run this method again."""


def _lowest(result: Sweep, score: Callable[[Partition], float]) -> Partition:
    """Return the partition with the lowest score, and of tied ones that with the fewest states."""
    limit = min(map(score, result.partitions)) + TIE + result.noise
    return next(partition for partition in result.partitions if score(partition) <= limit)


def _sc(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: -partition.sc)


def _ncd(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: partition.ncd)


def _ncdc(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: partition.ncdc)


def _sc_plus(sample: Sample) -> Partition:
    return sc_plus_at(sample.sweep, SC_THRESHOLD)


def _sc_dip(sample: Sample) -> Partition:
    sweep = sample.sweep
    is_multimodal = sweep.dip_p is not None and sweep.dip_p < DIP_P
    return _sc(sample) if is_multimodal and _is_clear(sweep, SC_THRESHOLD) else sweep.partitions[0]


def sc_plus_at(sweep: Sweep, threshold: float) -> Partition:
    """Return SC's pick if the largest silhouette exceeds the threshold, and otherwise NCDC's."""
    is_clear = _is_clear(sweep, threshold)
    return _lowest(sweep, lambda partition: -partition.sc if is_clear else partition.ncdc)


def _is_clear(sweep: Sweep, threshold: float) -> bool:
    return max(partition.sc for partition in sweep.partitions) > threshold + TIE + sweep.noise


METHODS = {
    "sc": Method("SC", "The K with the largest mean silhouette", _sc),
    "ncd": Method("NCD", "The K with the smallest normalised centroid distance", _ncd),
    "ncdc": Method("NCDC", "The K with the smallest K × NCD", _ncdc),
    "sc_plus": Method(
        "SC+", f"As SC if the largest SC exceeds {SC_THRESHOLD}, otherwise as NCDC", _sc_plus
    ),
    "sc_dip": Method(
        "SC with dip",
        f"As SC if the largest SC exceeds {SC_THRESHOLD} and the dip test’s p is below {DIP_P}, "
        "otherwise 1",
        _sc_dip,
    ),
    "dbscan": Method(
        "DBSCAN",
        f"The number of DBSCAN clusters, with ε = {EPSILON} standard deviations and "
        f"{CORE_SHARE:.0%} of the values, or {LEAST_CORE}, for a core",
        dbscan,
    ),
    "gmm_bic": Method(
        "Mixture by BIC",
        "The number of normal components with the best BIC",
        gmm_bic,
        most_values=MOST_FITTED,
    ),
    "valleys": Method(
        "Valleys",
        "One more than the number of clear valleys in the values’ density",
        valleys,
        in_sample=True,
    ),
    "gap": Method(
        "Gap",
        "The smallest K whose gap statistic is within a standard error of the next",
        column.gap,
        most_values=column.CURVE_VALUES,
    ),
    "contrast": Method(
        "Contrast",
        "The K furthest above uniform references, checked for valleys between its clusters",
        column.contrast,
        most_values=column.MOST_VALUES,
    ),
    "kde": Method(
        "KDE",
        "The modes of the kernel density at the Sheather–Jones bandwidth",
        kde,
        most_values=MOST_SMOOTHED,
    ),
    "silverman": Method(
        "Silverman",
        f"The smallest K that the critical-bandwidth test does not reject at {ALPHA:.0%}",
        silverman,
        most_values=MOST_TESTED,
    ),
    "excess_mass": Method(
        "Excess mass",
        f"The smallest K that the excess-mass test does not reject at {ALPHA:.0%}",
        excess_mass,
        most_values=MOST_TESTED,
    ),
    "as_drawn": Method(
        "As drawn", "The clear humps of the histogram’s own bars", as_drawn, reads_bars=True
    ),
}
# The methods whose picks follow from the k-means partitions' scores alone.
PAPERS_METHODS = ("sc", "ncd", "ncdc", "sc_plus")
