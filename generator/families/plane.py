"""The families of two columns. Their lengths are in σ, the spread across a group."""

from abc import abstractmethod
from typing import Annotated, Any

import numpy as np

# RandomState, unlike NumPy's newer generators, promises the same stream in every release.
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, ValidationInfo, field_validator

from generator.families.family import (
    MAX_GROUPS,
    MAX_VALUES,
    Family,
    Seed,
    TwoNumbers,
    Values,
    Weights,
    group_sizes,
    one_per_center,
)

# Processors differ in the last digit of a sine, and rounding takes that away.
DECIMALS = 8
NOISE_MARGIN = 0.1  # on each side, as a share of the groups' longer extent
MAX_LENGTH = 1e6

Length = Annotated[float, Field(ge=0, le=MAX_LENGTH)]
Stretch = Annotated[float, Field(ge=1, le=1000)]
Angle = Annotated[float, Field(ge=-360, le=360)]
Groups = Annotated[int, Field(ge=1, le=MAX_GROUPS)]


class PlaneFamily(Family):
    dimensions = 2


class DrawnPoints(PlaneFamily):
    last_keys = ("rotation", "noise", "seed")

    n: int = Field(ge=1, le=MAX_VALUES, examples=[400], description="The number of points.")
    rotation: Angle = Field(default=0, description="Turns all groups anticlockwise, in degrees.")
    noise: float = Field(
        default=0, ge=0, lt=1, description="The share of the points spread over the background."
    )
    seed: Seed = 0

    @property
    def size(self) -> int:
        return 2 * self.n

    @abstractmethod
    def draw(self, stream: RandomState, n: int) -> Values:
        """Return so many points of the groups, one group after another."""

    def sample(self) -> Values:
        stream, strays = RandomState(self.seed), min(round(self.noise * self.n), self.n - 1)
        points = _turned(self.draw(stream, self.n - strays), self.rotation)
        margin = NOISE_MARGIN * np.ptp(points, axis=0).max()
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        return np.vstack([points, stream.uniform(low, high, (strays, 2))]).round(DECIMALS)

    def parameters(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class CountedGroups(DrawnPoints):
    groups: Groups = Field(default=2, description="How many there are.")
    weight: Annotated[float, Field(ge=0, le=1)] | None = Field(
        default=None, description="The last group’s share. Leave it empty for equal groups."
    )

    @field_validator("weight")
    @classmethod
    def others_take_the_rest(cls, weight: float | None, info: ValidationInfo) -> float | None:
        if info.data.get("groups") == 1 and weight not in {None, 1}:
            raise ValueError("a single group has all the points; remove it, or add groups")
        return weight

    def members(self, n: int) -> NDArray[np.intp]:
        """Return the group of each point, from 0."""
        last, others = self.weight, self.groups - 1
        weights = [1.0] if last is None else [*[(1 - last) / max(others, 1)] * others, last]
        return np.repeat(np.arange(self.groups), group_sizes(n, weights, self.groups))

    def parameters(self) -> dict[str, Any]:
        # Two equal groups belong on a curve along the weight.
        return ({"weight": 0.5} if self.groups == 2 else {}) | super().parameters()


class Clouds(CountedGroups):
    """Normal groups in the plane, whose distance, shape and shares a grid can vary."""

    separation: Length = Field(examples=[5], description="Between neighbouring centres, in σ.")
    stretch: Stretch = Field(default=1, description="A group’s length, over its width.")
    angle: Angle = Field(
        default=0, description="Of that length, in degrees. Two groups at 90 lie side by side."
    )

    def draw(self, stream: RandomState, n: int) -> Values:
        # The centres are the corners of a regular polygon, whose first side is on the x axis.
        sides = _on_circle(2 * np.pi * np.arange(self.groups - 1) / self.groups)
        centers = self.separation * np.cumsum(np.vstack([[0, 0], sides]), axis=0)
        spread = _turned(stream.standard_normal((n, 2)) * [self.stretch, 1], self.angle)
        return np.asarray(centers[self.members(n)] + spread)


class CloudMixture(DrawnPoints):
    """Normal groups in the plane, each with its own centre. A list of one holds for all."""

    centers: list[TwoNumbers] = Field(
        min_length=1,
        max_length=MAX_GROUPS,
        examples=[[[0, 0], [6, 0], [9, 5]]],
        description="Such as [0, 0], [6, 0].",
    )
    widths: list[Length] = Field(default=[1.0], description="Each group’s σ.")
    stretches: list[Stretch] = Field(default=[1.0], description="Each length, over the width.")
    angles: list[Angle] = Field(default=[0.0], description="Of each length, in degrees.")
    weights: Weights = [1.0]

    _one_per_center = field_validator("widths", "stretches", "angles", "weights")(one_per_center)

    @field_validator("centers")
    @classmethod
    def centers_are_near(cls, centers: list[TwoNumbers]) -> list[TwoNumbers]:
        if np.abs(centers).max() > MAX_LENGTH:
            raise ValueError(f"keep them within ±{MAX_LENGTH:,.0f}")
        return centers

    def draw(self, stream: RandomState, n: int) -> Values:
        sizes = group_sizes(n, self.weights, groups := len(self.centers))
        width, stretch, angle = (
            np.repeat(np.resize(each, groups), sizes)
            for each in (self.widths, self.stretches, self.angles)
        )
        spread = stream.standard_normal((n, 2)) * np.column_stack([width * stretch, width])
        return np.asarray(np.repeat(self.centers, sizes, axis=0) + _turned(spread, angle))


class Rings(CountedGroups):
    """Rings around one centre."""

    separation: Length = Field(examples=[8], description="From one ring to the next, in σ.")
    radius: Length = Field(default=8, description="Of the innermost ring. At 0 it is a cloud.")

    def draw(self, stream: RandomState, n: int) -> Values:
        radii = self.radius + self.separation * self.members(n)
        places = radii[:, None] * _on_circle(stream.uniform(0, 2 * np.pi, n))
        return np.asarray(places + stream.standard_normal((n, 2)))


class Moons(DrawnPoints):
    """Two half circles that reach into each other, as in scikit-learn’s make_moons."""

    separation: Length = Field(examples=[6], description="Where they are closest, in σ.")
    weight: float = Field(default=0.5, ge=0, le=1, description="The lower moon’s share.")

    def draw(self, stream: RandomState, n: int) -> Values:
        upper, lower = np.split(
            _on_circle(stream.uniform(0, np.pi, n)), [n - round(self.weight * n)]
        )
        # Arcs of radius 1 come within a half of each other.
        places = 2 * self.separation * np.vstack([upper, np.array([1, 0.5]) - lower])
        return np.asarray(places + stream.standard_normal((n, 2)))


class OwnPoints(PlaneFamily):
    """Your own points, from two columns of a file or typed in."""

    values: list[TwoNumbers] = Field(
        min_length=1,
        max_length=MAX_VALUES,
        fail_fast=True,
        description="One point on each line, such as 1.5, 4.",
    )
    standardize: bool = Field(
        default=False,
        description="Gives each column mean 0 and σ 1. Both axes have one scale, so columns in "
        "different units need it.",
    )

    @property
    def size(self) -> int:
        return 2 * len(self.values)

    def sample(self) -> Values:
        points = np.array(self.values, dtype=np.float64)
        if not self.standardize:
            return points
        # Within ±1 no square overflows, and a constant column is exactly 0.
        points = points / 2 - points[0] / 2
        points /= np.where(points.any(axis=0), np.abs(points).max(axis=0), 1)
        spread = np.where(points.any(axis=0), points.std(axis=0), 1)
        return np.asarray(np.round((points - points.mean(axis=0)) / spread, DECIMALS))

    def parameters(self) -> dict[str, Any]:
        return {"n": len(self.values), "standardize": self.standardize}


def _on_circle(radians: Values) -> Values:
    return np.column_stack([np.cos(radians), np.sin(radians)])


def _turned(points: Values, degrees: ArrayLike) -> Values:
    """Return the points turned anticlockwise about the origin, by one angle or by one each."""
    (x, y), radians = points.T, np.radians(degrees)
    cos, sin = np.cos(radians), np.sin(radians)
    return np.column_stack([x * cos - y * sin, x * sin + y * cos])
