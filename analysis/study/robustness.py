"""The paper's check: do its methods pick the same when k-means starts at random?"""

from dataclasses import dataclass

import numpy as np

from analysis.agreement.resampling import Estimate
from analysis.methods.registry import PAPERS_METHODS
from analysis.study.picks.method_runs import SEEDS
from analysis.study.results import Results


@dataclass(frozen=True)
class Run:
    key: str
    seed: int | None
    """It is None for exact k-means."""
    ks: list[int]
    changed: list[str]
    """The items whose pick is not the exact one."""
    kappa: Estimate
    """The agreement of these picks with the majority."""


def runs(results: Results) -> list[Run]:
    picks = {
        (key, seed): list(results.ks[key])
        if seed is None
        else [each[key][seed] for each in results.seeded_ks]
        for key in PAPERS_METHODS
        if key in results.ks
        for seed in (None, *SEEDS)
    }
    found = results.compare(results.people(), picks=np.array(list(picks.values())))
    return [
        Run(
            key,
            seed,
            ks,
            [item.name for at, item in enumerate(results.items) if ks[at] != results.ks[key][at]],
            agreement.kappa,
        )
        for ((key, seed), ks), agreement in zip(picks.items(), found.with_majority, strict=True)
    ]
