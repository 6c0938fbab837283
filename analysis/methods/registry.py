"""Every method that counts modes, with those of Kolonin (2025) as published."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from analysis.clusters import column
from analysis.methods import kolonin
from analysis.methods.as_drawn import as_drawn, as_drawn_reason
from analysis.methods.baselines import (
    CORE_SHARE,
    EPSILON,
    LEAST_CORE,
    MOST_FITTED,
    dbscan,
    dbscan_reason,
    gmm_bic,
    gmm_bic_reason,
)
from analysis.methods.installed import discover
from analysis.methods.kde import MOST_SMOOTHED, kde, kde_reason
from analysis.methods.kolonin import DIP_P, SC_THRESHOLD, score_reason
from analysis.methods.mode_tests import ALPHA, MOST_TESTED, excess_mass, silverman
from analysis.methods.reasons import Reason, density_along
from analysis.methods.states import States
from analysis.methods.sweep import Sample
from analysis.methods.valleys import density, valleys

DEFAULT_METHOD = "valleys"


@dataclass(frozen=True)
class Method:
    label: str
    rule: str
    pick: Callable[[Sample], States]
    reason: Callable[[Sample], Reason] | None = None
    """What it went by, for an item's page."""
    most_values: int | None = None
    """The method looks at no more values than this, evenly spaced in rank."""
    in_sample: bool = False
    """Whether the published study's items were known while it was made."""
    reads_bars: bool = False
    """Whether its pick depends on how an item is drawn, and not on the values alone."""
    version: int | str = 1
    """Raise it with any change to the picks or reasons, so that studies run this method again."""


METHODS = {
    "sc": Method(
        "SC",
        "The K with the largest mean silhouette",
        kolonin.sc,
        lambda sample: score_reason(sample, "sc", "The highest SC wins."),
    ),
    "ncd": Method(
        "NCD",
        "The K with the smallest normalised centroid distance",
        kolonin.ncd,
        lambda sample: score_reason(sample, "ncd", "The lowest NCD wins."),
    ),
    "ncdc": Method(
        "NCDC",
        "The K with the smallest K × NCD",
        kolonin.ncdc,
        lambda sample: score_reason(sample, "ncdc", "The lowest NCDC wins."),
    ),
    "sc_plus": Method(
        "SC+",
        f"As SC if the largest SC exceeds {SC_THRESHOLD}, otherwise as NCDC",
        kolonin.sc_plus,
        kolonin.sc_plus_reason,
    ),
    "sc_dip": Method(
        "SC with dip",
        f"As SC if the largest SC exceeds {SC_THRESHOLD} and the dip test’s p is below {DIP_P}, "
        "otherwise 1",
        kolonin.sc_dip,
        kolonin.sc_dip_reason,
    ),
    "dbscan": Method(
        "DBSCAN",
        f"The number of DBSCAN clusters, with ε = {EPSILON} standard deviations and "
        f"{CORE_SHARE:.0%} of the values, or {LEAST_CORE}, for a core",
        dbscan,
        dbscan_reason,
    ),
    "gmm_bic": Method(
        "Mixture by BIC",
        "The number of normal components with the best BIC",
        gmm_bic,
        gmm_bic_reason,
        most_values=MOST_FITTED,
    ),
    "valleys": Method(
        "Valleys",
        "One more than the number of valleys that the smoothed histogram clearly shows",
        valleys,
        lambda sample: density_along(
            *density(sample), "It cuts (dashed) only at clear valleys, in the smoothing with most."
        ),
        in_sample=True,
        version=2,
    ),
    "gap": Method(
        "Gap",
        "The smallest K whose gap statistic is within a standard error of the next",
        column.gap,
        column.gap_reason,
        most_values=column.CURVE_VALUES,
    ),
    "contrast": Method(
        "Contrast",
        "The K furthest above uniform references, checked for valleys between its clusters",
        column.contrast,
        column.contrast_reason,
        most_values=column.MOST_VALUES,
        version=2,
    ),
    "kde": Method(
        "KDE",
        "The modes of the kernel density at the Sheather–Jones bandwidth",
        kde,
        kde_reason,
        most_values=MOST_SMOOTHED,
    ),
    "silverman": Method(
        "Silverman",
        f"The smallest K that the critical-bandwidth test does not reject at {ALPHA:.0%}",
        silverman,
        lambda sample: silverman(sample).reason,
        most_values=MOST_TESTED,
    ),
    "excess_mass": Method(
        "Excess mass",
        f"The smallest K that the excess-mass test does not reject at {ALPHA:.0%}",
        excess_mass,
        lambda sample: excess_mass(sample).reason,
        most_values=MOST_TESTED,
    ),
    "as_drawn": Method(
        "As drawn",
        "The clear humps of what is drawn, such as a histogram’s own bars",
        as_drawn,
        as_drawn_reason,
        version=2,
        reads_bars=True,
    ),
}
# Other packages' methods follow the built-in ones. REFUSED has a sentence on each that cannot.
INSTALLED, REFUSED = discover([*METHODS, *(method.label for method in METHODS.values())])
METHODS |= {
    key: Method(
        key,
        f"From the package {each.package} {each.version}",
        each.pick,
        version=f"{each.package[:40]} {each.version[-40:]}",
    )
    for key, each in INSTALLED.items()
}
# The methods whose picks follow from the k-means partitions' scores alone.
PAPERS_METHODS = ("sc", "ncd", "ncdc", "sc_plus")


def runnable(chosen: Collection[str] | None) -> tuple[list[str], list[str]]:
    """Return the keys that can be run, of these or of all, and a sentence on each of the rest."""
    keys = [key for key in METHODS if chosen is None or key in chosen]
    failures = {key: INSTALLED[key].import_failure for key in keys if key in INSTALLED}
    absent = [f"The method {key} is not installed." for key in chosen or () if key not in METHODS]
    notes = [*REFUSED, *filter(None, failures.values()), *absent]
    return [key for key in keys if not failures.get(key)], notes
