"""Running the methods on an item's values, in pieces that can be stored one by one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from analysis.methods.baselines import seeded_sweep
from analysis.methods.reasons import Reason
from analysis.methods.registry import INSTALLED, METHODS, PAPERS_METHODS
from analysis.methods.states import States
from analysis.methods.supplied import MethodError
from analysis.methods.sweep import Partition, Sample, Sweep, unrounded_dip_p
from analysis.study.dataset import Dataset, RatedItem
from analysis.study.item_kinds import COLUMN, SCATTER
from analysis.study.picks.scatter_runs import (
    PointClusters,
    piece_of,
    run_missing,
    scatter_versions,
    sklearn_version,
)
from generator.depiction import Depiction

SEEDS = range(5)
# "methods" is the sweep and every method's pick; "seeds" is the slow check of robustness.
PARTS = ("methods", "seeds")
# The two pieces that are no method. No method's key has brackets.
SWEEP, SEEDED = "(sweep)", "(seeded)"
# Raise this with any change to a sweep's partitions or scores. Every piece is then run again.
SWEEP_VERSION = 1
# Raise this with any change to what is stored of the sweep and of a pick.
LAYOUT = 4

# What each piece gave for one sample, as JSON can hold it, under the name that `slot` gives.
Outputs = dict[str, Any]


@dataclass(frozen=True)
class Analysis:
    """What the methods make of one item."""

    sweep: Sweep
    unrounded_dip_p: float | None
    picks: dict[str, States]
    reasons: dict[str, Reason]
    ks: dict[str, int]
    failures: dict[str, str]
    """A sentence on each installed method that failed here, and so has no pick."""
    clusters: dict[str, PointClusters] = field(default_factory=dict)
    """A scatter plot has these in the place of picks, and an empty sweep."""
    breaks: dict[str, Sequence[float]] = field(default_factory=dict)
    """Those of the picks, but for installed methods that gave only a count."""

    @classmethod
    def of_item(cls, item: RatedItem, outputs: Outputs, keys: Iterable[str]) -> "Analysis":
        if not item.is_scatter:
            return cls.of(outputs, item.depiction, keys)
        ran = {key: outputs[piece_of(key)] for key in keys}
        clusters = {key: PointClusters(*each["clusters"]) for key, each in ran.items()}
        reasons = {key: Reason(*each["reason"]) for key, each in ran.items() if each["reason"]}
        ks = {key: each.k for key, each in clusters.items()}
        return cls(Sweep((), None, None), None, {}, reasons, ks, {}, clusters)

    @classmethod
    def of(cls, outputs: Outputs, drawn: Depiction, keys: Iterable[str] = METHODS) -> "Analysis":
        ran = {key: outputs[slot(key, drawn)] for key in keys}
        own = {key: each for key, each in ran.items() if "failure" not in each}
        return cls(
            _sweep_of(outputs[SWEEP]),
            outputs[SWEEP]["unrounded_dip_p"],
            {key: States(*each["states"]) for key, each in own.items()},
            {key: Reason(*each["reason"]) for key, each in own.items() if each["reason"]},
            {key: each.get("k", len(each["states"][0])) for key, each in own.items()},
            {key: each["failure"] for key, each in ran.items() if key not in own},
            breaks={key: own[key]["states"][1] for key in own if not own[key].get("only_a_count")},
        )


def slot(piece: str, drawn: Depiction) -> str:
    """Returns a piece's name among a sample's outputs, which items drawn otherwise share."""
    return f"{piece} ({drawn})" if piece in METHODS and METHODS[piece].reads_bars else piece


def versions_of(part: str, keys: Iterable[str] = METHODS, kind: str = COLUMN) -> dict[str, str]:
    """Returns the pieces of this one of PARTS, each with a text that changes when it may."""
    if kind == SCATTER:
        return scatter_versions(keys) if part == "methods" else {}
    methods = {key: f"{SWEEP_VERSION}.{method.version}" for key, method in METHODS.items()}
    if part == "methods":
        pieces = {SWEEP: str(SWEEP_VERSION)} | {key: methods[key] for key in keys}
        return {piece: f"{text}.{LAYOUT}" for piece, text in pieces.items()}
    return {SEEDED: " ".join([*(methods[key] for key in PAPERS_METHODS), sklearn_version()])}


def completed(item: RatedItem, part: str, known: Outputs, keys: Iterable[str] = METHODS) -> Outputs:
    """Returns the outputs of all the part's pieces, and runs only those that are not known."""
    if item.is_scatter:
        return known | run_missing(item.values, known, keys if part == "methods" else ())
    slots = {piece: slot(piece, item.depiction) for piece in versions_of(part, keys)}
    if not (missing := [piece for piece in slots if slots[piece] not in known]):
        return known
    sample = Sample(item.values, item.depiction)
    if SWEEP in known:
        sample.sweep = _sweep_of(known[SWEEP])
    return known | {slots[piece]: _run(piece, sample) for piece in missing}


def complete_all(dataset: Dataset, part: str, known: dict[str, Outputs]) -> dict[str, Outputs]:
    """Adds what any item lacks to the outputs that are known by digest, and returns them."""
    for item in dataset.items:
        known[item.digest] = completed(item, part, known.get(item.digest, {}), dataset.methods)
    return known


def _run(piece: str, sample: Sample) -> object:
    if piece == SWEEP:
        return asdict(sample.sweep) | {"unrounded_dip_p": unrounded_dip_p(sample.ordered)}
    if piece == SEEDED:
        return _picks_by_seed(sample)
    try:
        pick, reason = METHODS[piece].pick(sample), METHODS[piece].reason
    except MethodError as error:
        return {"failure": str(error)}
    given = INSTALLED[piece].given(sample) if piece in INSTALLED else None
    count = {"k": given.k, "only_a_count": given.is_only_a_count} if given else {}
    return count | {
        "states": (pick.centers, pick.breaks, pick.sizes),
        "reason": reason and tuple(vars(reason(sample)).values()),
    }


def _picks_by_seed(sample: Sample) -> dict[str, list[int]]:
    picks: dict[str, list[int]] = {key: [] for key in PAPERS_METHODS}
    for seed in SEEDS:
        sample.sweep = seeded_sweep(sample.ordered, seed)
        for key, ks in picks.items():
            ks.append(METHODS[key].pick(sample).k)
    return picks


def _sweep_of(output: Mapping[str, Any]) -> Sweep:
    partitions = tuple(Partition(**each) for each in output["partitions"])
    return Sweep(partitions, output["dip"], output["dip_p"], output["noise"])
