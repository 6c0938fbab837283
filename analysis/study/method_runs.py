"""Running the methods on an item's values, in pieces that can be stored one by one."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from analysis.arrays import Floats
from analysis.methods.baselines import seeded_sweep
from analysis.methods.registry import METHODS, PAPERS_METHODS
from analysis.methods.states import States
from analysis.methods.sweep import Partition, Sample, Sweep

SEEDS = range(5)
# "methods" is the sweep and every method's pick; "seeds" is the slow check of robustness.
PARTS = ("methods", "seeds")
# The two pieces that are no method. No method's key has brackets.
SWEEP, SEEDED = "(sweep)", "(seeded)"
# Raise this with any change to a sweep's partitions or scores. Every piece is then run again.
SWEEP_VERSION = 1

# What each piece gave for one item, as JSON can hold it.
Outputs = dict[str, Any]


@dataclass(frozen=True)
class Analysis:
    """What the methods make of one item."""

    sweep: Sweep
    picks: dict[str, States]

    @classmethod
    def of(cls, outputs: Outputs, keys: Iterable[str] = METHODS) -> "Analysis":
        return cls(_sweep_of(outputs[SWEEP]), {key: States(*outputs[key]) for key in keys})


def versions_of(part: str, keys: Iterable[str] = METHODS) -> dict[str, str]:
    """Returns the pieces of this one of PARTS, each with a text that changes when it may."""
    methods = {key: f"{SWEEP_VERSION}.{method.version}" for key, method in METHODS.items()}
    if part == "methods":
        return {SWEEP: str(SWEEP_VERSION)} | {key: methods[key] for key in keys}
    return {SEEDED: " ".join([*(methods[key] for key in PAPERS_METHODS), _kmeans_version()])}


@cache
def _kmeans_version() -> str:
    return version("scikit-learn")  # its random starts may differ between releases


def completed(values: Floats, part: str, known: Outputs, keys: Iterable[str] = METHODS) -> Outputs:
    """Returns the outputs of all the part's pieces, and runs only those that are not known."""
    if not (missing := [piece for piece in versions_of(part, keys) if piece not in known]):
        return known
    sample = Sample(values)
    if SWEEP in known:
        sample.sweep = _sweep_of(known[SWEEP])
    return known | {piece: _run(piece, sample) for piece in missing}


def _run(piece: str, sample: Sample) -> object:
    if piece == SWEEP:
        return asdict(sample.sweep)
    if piece == SEEDED:
        return _picks_by_seed(sample)
    pick = METHODS[piece].pick(sample)
    return astuple(States(pick.centers, pick.breaks, pick.sizes))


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
