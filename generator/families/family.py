"""What all families share. Their docstrings and descriptions are shown in the builder."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo

MAX_VALUES = 100_000
MAX_GROUPS = 100

Values = NDArray[np.float64]
Seed = Annotated[int, Field(ge=0, lt=2**32, description="Another seed gives another sample.")]
TwoNumbers = Annotated[list[float], Field(min_length=2, max_length=2)]
Weights = Annotated[
    list[Annotated[float, Field(gt=0, le=1e9)]],
    Field(description="Each group’s share, such as 3, 1."),
]


class Family(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    dimensions: ClassVar[int] = 1
    last_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that it shares with others of its kind, which a form lists after its own."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many numbers `sample` returns."""

    @abstractmethod
    def sample(self) -> Values:
        """Return the values, or a row for each point. They are the same on every call."""

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """Return what an item's recipe states."""


def one_per_center(entries: list[Any], info: ValidationInfo) -> list[Any]:
    if (centers := info.data.get("centers")) and len(entries) not in {1, len(centers)}:
        raise ValueError(f"give one entry, or one for each of the {len(centers)} centers")
    return entries


def group_sizes(n: int, weights: Sequence[float], groups: int) -> NDArray[np.intp]:
    """Return sizes that add up to `n`. A single weight holds for every group."""
    shares = np.cumsum(np.resize(weights, groups))
    return np.asarray(np.diff(np.round(shares / shares[-1] * n), prepend=0), dtype=np.intp)
