"""Running a user's function on a dataset's samples, and tuning its settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid

from analysis.agreement import threshold
from analysis.agreement.resampling import Estimate
from analysis.arrays import Floats
from analysis.methods.supplied import MethodError, SuppliedPick, run_supplied
from analysis.notebook.display import Summarised
from analysis.study.dataset import Dataset
from analysis.study.findings import brief
from analysis.study.results import Results
from generator.errors import InputError, counted

MAX_SETTINGS = 1000

Function = Callable[..., object]
Grid = Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Sequence[Any]]]


@dataclass(frozen=True, repr=False, eq=False)
class Tuned(Summarised):
    """What `tune` found. Called on values, it is the function with the best setting."""

    function: Function
    best: dict[str, Any]
    """The setting that fits all samples best."""
    held_out: Estimate
    """κ with the majority when each sample gets the best setting of the others: the result."""
    in_sample: Estimate
    """κ of `best`, which flatters it."""
    table: pd.DataFrame
    """Each setting, with its κ on all samples."""
    samples: frozenset[str]
    majority: str

    def __call__(self, values: Floats) -> object:
        return self.function(values, **self.best)

    def summary(self) -> tuple[str, list[tuple[str, str]]]:
        searched = (
            f"{counted(len(self.table), 'setting')} on {counted(len(self.samples), 'sample')}"
        )
        return f"Held out, {brief(self.held_out)} with the {self.majority}", [
            ("In-sample", f"{brief(self.in_sample)}, which flatters the best setting"),
            ("Best setting", _spelt(self.best)),
            ("Searched", f"{searched}, each sample held out in turn"),
        ]


def picks_of(name: str, function: Function, dataset: Dataset) -> list[SuppliedPick]:
    """Returns the function's pick for each item, from one call for each sample."""
    found: dict[str, SuppliedPick] = {}
    for item in dataset.items:
        if item.sample_digest not in found:
            try:
                found[item.sample_digest] = run_supplied(name, function, item.ordered)
            except MethodError as error:
                raise MethodError(f"{error} It failed on {item.name}.") from error.__cause__
    return [found[item.sample_digest] for item in dataset.items]


def tuned_on(results: Results, function: Function, grid: Grid) -> Tuned:
    settings, name = _settings(grid), getattr(function, "__name__", "to tune")
    # Without methods, so that none of the built-in ones is run.
    if missing := results.compare(
        results.people(), picks=np.ones((1, len(results.items)), np.intp)
    ).missing:
        raise InputError(f"Nothing can be tuned on these answers: {missing}.")
    runs = (
        picks_of(f"{name}({_spelt(each)})", partial(function, **each), results.dataset)
        for each in settings
    )
    picks = [[pick.k for pick in run] for run in runs]
    found = threshold.tune(results.ratings, np.array(picks), results.resampling)
    assert found.best is not None
    limits = [(each.value, each.low, each.high) for each in found.curve]
    kappas = pd.DataFrame(limits, columns=["kappa", "kappa_low", "kappa_high"], dtype=float)
    return Tuned(
        function,
        settings[found.best],
        found.cross_validated,
        found.curve[found.best],
        pd.concat([pd.DataFrame(settings), kappas], axis=1),
        frozenset(results.items[at].sample_digest for at in results.ratings.item_ids),
        results.majority,
    )


def _settings(grid: Grid) -> list[dict[str, Any]]:
    try:
        settings = ParameterGrid(grid)
    except (TypeError, ValueError) as error:
        raise InputError(f'Give the grid as in {{"width": [0.1, 0.2]}}. {error}') from None
    if len(settings) > MAX_SETTINGS:
        raise InputError(f"The grid has {len(settings):,} settings; the limit is {MAX_SETTINGS:,}.")
    if not any(settings):
        raise InputError('The grid is empty. Give it as in {"width": [0.1, 0.2]}.')
    return [
        {
            key: value.item() if isinstance(value, np.generic) else value
            for key, value in each.items()
        }
        for each in settings
    ]


def _spelt(setting: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{key}={value:g}" if isinstance(value, float) else f"{key}={value!r}"
        for key, value in setting.items()
    )
