"""`quantify`: the states of one column by any method, and how firm their number is."""

from collections import Counter
from collections.abc import Callable
from dataclasses import InitVar, dataclass
from functools import cached_property, partial
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats
from analysis.methods.registry import DEFAULT_METHOD, METHODS, REFUSED
from analysis.methods.states import States, checked, thinned
from analysis.methods.sweep import Sample
from analysis.methods.valleys import RULE, valleys
from generator.errors import InputError, counted

LEAST_DETAIL, MOST_DETAIL = 0.1, 10
RESAMPLES = 100
MOST_RESAMPLED = 10_000


@dataclass(frozen=True)
class Firmness:
    """How often resamples of the values give the same number of states, and what else they give."""

    k: int
    share: float
    runner_up: int | None
    """The commonest other number, or None if every resample agrees."""
    runner_up_share: float

    def __str__(self) -> str:
        if self.runner_up is None:
            return f"{counted(self.k, 'state')} in every resample"
        states = counted(self.k, "state")
        return f"{states}; {self.runner_up} in {self.runner_up_share:.0%} of resamples"


@dataclass(frozen=True)
class Quantification:
    method: str
    k: int
    breaks: tuple[float, ...]
    """The k − 1 boundaries between states, ascending."""
    centers: tuple[float, ...]
    """The mean of each state, ascending."""
    sizes: tuple[int, ...]
    """The number of values in each state."""
    skipped: int
    """The number of missing values."""
    detail: float
    ordered: InitVar[Floats]

    def __post_init__(self, ordered: Floats) -> None:
        # It is no field, so that printing, comparing and `asdict` leave it out.
        self._resampled: Floats
        object.__setattr__(self, "_resampled", thinned(ordered, MOST_RESAMPLED))

    @cached_property
    def firmness(self) -> Firmness:
        """Runs the method on seeded resamples of the values, on first use."""
        pick, random = _picker(self.method, self.detail), np.random.default_rng(0)
        draws = (random.choice(self._resampled, len(self._resampled)) for _ in range(RESAMPLES))
        found = Counter(pick(Sample(values)).k for values in draws)
        same = found.pop(self.k, 0)
        runner_up, times = found.most_common(1)[0] if found else (None, 0)
        return Firmness(self.k, same / RESAMPLES, runner_up, times / RESAMPLES)


def quantify(
    values: ArrayLike, method: str = DEFAULT_METHOD, *, detail: float = 1.0
) -> Quantification:
    """Split numbers, of shape (n,) or (n, 1), into states. Missing values are skipped and counted.

    `method` is a key of `METHODS`. For the default, a `detail` above 1 finds more states, and one
    below 1 fewer. Unusable input raises a `ValueError` that names the cause.
    """
    pick = _picker(method, detail)
    column = checked(values, may_miss=True)
    sample = Sample(column[~np.isnan(column)])
    states, skipped = pick(sample), len(column) - len(sample.ordered)
    found = states.k, states.breaks, states.centers, states.sizes
    return Quantification(method, *found, skipped, float(detail), sample.ordered)


def _picker(method: str, detail: float) -> Callable[[Sample], States]:
    if method not in METHODS:
        unknown = f"There is no method {method!r}. Choose from: {', '.join(METHODS)}."
        raise InputError(" ".join([unknown, *REFUSED]))
    if not (isinstance(detail, Real) and LEAST_DETAIL <= detail <= MOST_DETAIL):
        raise InputError(f"The detail is {detail!r}. Choose from {LEAST_DETAIL} to {MOST_DETAIL}.")
    if detail == 1:
        return METHODS[method].pick
    if method != DEFAULT_METHOD:
        raise InputError(f"Only the method {DEFAULT_METHOD} can be made finer or coarser.")
    return partial(valleys, rule=RULE.with_detail(detail))
