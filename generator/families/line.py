"""The families of one column."""

import random
from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np

# RandomState, unlike NumPy's newer generators, promises the same stream in every release.
from numpy.random import RandomState
from pydantic import Field, field_validator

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

Centers = Annotated[
    list[float],
    Field(
        min_length=1, max_length=MAX_GROUPS, examples=[[0, 4, 5]], description="Such as 0, 4, 5."
    ),
]
Freedom = Annotated[float, Field(ge=0.5, description="The fewer, the heavier the tails.")]


class LineFamily(Family):
    last_keys = ("outliers", "round_to")

    outliers: list[float] = Field(
        default=[], max_length=MAX_GROUPS, description="Values to add, such as 40, 55."
    )
    round_to: float = Field(
        default=0, ge=0, description="Rounds every value to a multiple of this, unless it is 0."
    )

    @abstractmethod
    def draw(self) -> Values:
        """Return the values before outliers and rounding."""

    def sample(self) -> Values:
        with np.errstate(all="ignore"):  # binning refuses what overflowed
            values = np.append(self.draw(), self.outliers)
            return np.round(values / self.round_to) * self.round_to if self.round_to else values

    def parameters(self) -> dict[str, Any]:
        return self.model_dump(exclude={key for key in self.last_keys if not getattr(self, key)})


class Drawn(LineFamily):
    n: int = Field(ge=1, le=MAX_VALUES, examples=[1000], description="The number of values.")

    @property
    def size(self) -> int:
        return self.n + len(self.outliers)


class Uniform(Drawn):
    """Equal shares of the values on each flat block."""

    blocks: list[TwoNumbers] = Field(
        min_length=1,
        max_length=MAX_GROUPS,
        examples=[[[0, 4], [5, 9]]],
        description="Such as [0, 4], [5, 9].",
    )
    seed: Seed = 0
    skip: int = Field(
        default=0,
        ge=0,
        le=10 * MAX_VALUES,
        description="Random numbers to pass over, so that items can continue one stream.",
    )

    @field_validator("blocks")
    @classmethod
    def blocks_ascend(cls, blocks: list[TwoNumbers]) -> list[TwoNumbers]:
        if any(low >= high for low, high in blocks):
            raise ValueError("write each block as [low, high], with low below high")
        return blocks

    def draw(self) -> Values:
        stream = random.Random(self.seed)
        stream.getrandbits(64 * self.skip)  # each random() takes 64 bits
        unit = np.array([stream.random() for _ in range(self.n)])
        parts = zip(self.blocks, np.array_split(unit, len(self.blocks)), strict=True)
        return np.concatenate([low + (high - low) * part for (low, high), part in parts])


class Blobs(Drawn):
    """Equal normal groups around the centres, as scikit-learn's make_blobs draws them."""

    centers: Centers
    std: float = Field(ge=0, examples=[0.5], description="Each group’s standard deviation.")
    seed: Seed = 0

    def draw(self) -> Values:
        from sklearn.datasets import make_blobs  # a second to import, for this family alone

        points, _ = make_blobs(
            self.n, centers=np.c_[self.centers], cluster_std=self.std, random_state=self.seed
        )
        return np.ravel(points)


Shape = Literal["normal", "uniform", "laplace", "student_t", "exponential", "lognormal"]
SHAPES: dict[Shape, Callable[[RandomState, int, "Mixture"], Values]] = {
    "normal": lambda stream, n, _: stream.standard_normal(n),
    "uniform": lambda stream, n, _: stream.uniform(-1, 1, n),
    "laplace": lambda stream, n, _: stream.laplace(0, 1, n),
    "student_t": lambda stream, n, mixture: stream.standard_t(mixture.df, n),
    "exponential": lambda stream, n, _: stream.exponential(1, n),
    "lognormal": lambda stream, n, mixture: stream.lognormal(0, mixture.sigma, n) - 1,
}


class Mixture(Drawn):
    """Groups of any weight, width and shape. A list of one entry holds for every group."""

    centers: Centers
    widths: list[float] = Field(
        default=[1.0], description="Each group’s scale. A negative one mirrors the group."
    )
    weights: Weights = [1.0]
    shapes: list[Shape] = Field(default=["normal"], description=f"From: {', '.join(SHAPES)}.")
    df: Freedom = 3
    sigma: float = Field(default=0.5, gt=0, description="The skew of lognormal groups.")
    seed: Seed = 0

    _one_per_center = field_validator("widths", "weights", "shapes")(one_per_center)

    def draw(self) -> Values:
        stream, groups = RandomState(self.seed), len(self.centers)
        sizes = group_sizes(self.n, self.weights, groups)
        parts = zip(self.centers, sizes, self.widths * groups, self.shapes * groups, strict=False)
        return np.concatenate(
            [center + width * SHAPES[shape](stream, n, self) for center, n, width, shape in parts]
        )


class Pair(Drawn):
    """Two normal groups, whose distance, shares and widths a grid can vary."""

    separation: float = Field(
        ge=0, examples=[3], description="Between the centres, in the first group’s σ."
    )
    weight: float = Field(default=0.5, ge=0, le=1, description="The second group’s share.")
    width_ratio: float = Field(default=1, gt=0, description="The second group’s σ.")
    seed: Seed = 0

    def draw(self) -> Values:
        noise = RandomState(self.seed).standard_normal(self.n)
        first, second = np.split(noise, [self.n - round(self.weight * self.n)])
        return np.concatenate([first, self.separation + self.width_ratio * second])


class StudentT(Drawn):
    """One peak with heavy tails. With df = 1 it is the Cauchy distribution."""

    df: Freedom = 3
    center: float = 0
    scale: float = Field(default=1, gt=0)
    seed: Seed = 0

    def draw(self) -> Values:
        return self.center + self.scale * RandomState(self.seed).standard_t(self.df, self.n)


class Exponential(Drawn):
    """A peak at zero, with a tail to the right."""

    scale: float = Field(default=1, gt=0, description="The mean.")
    seed: Seed = 0

    def draw(self) -> Values:
        return RandomState(self.seed).exponential(self.scale, self.n)


class Lognormal(Drawn):
    """One skewed peak. Mean and sigma are those of the values' logarithm."""

    mean: float = 0
    sigma: float = Field(default=1, gt=0)
    seed: Seed = 0

    def draw(self) -> Values:
        return RandomState(self.seed).lognormal(self.mean, self.sigma, self.n)


class Harmonic(Drawn):
    """A sampled wave: level + scale · transform(amplitude · sin(frequency · t))."""

    frequency: float = Field(examples=[1])
    amplitude: float = 1
    transform: Literal["none", "signed_log", "signed_square", "cube"] = "none"
    scale: float = 1
    level: float = 0

    def draw(self) -> Values:
        phase = self.frequency * np.arange(self.n)
        sine = np.sin(phase)
        # sin(π) comes out as 1e-16, whose logarithm would be a far cluster.
        wave = self.amplitude * np.where(np.abs(sine) < 1e-15 * np.abs(phase), 0, sine)
        match self.transform:
            case "signed_log":
                wave = np.sign(wave) * np.log10(np.where(wave == 0, 1, np.abs(wave)))
            case "signed_square":
                wave = wave * np.abs(wave)
            case "cube":
                wave = wave**3
        return np.asarray(self.level + self.scale * wave, dtype=np.float64)


class OwnValues(LineFamily):
    """Your own numbers, from a column of a file or typed in."""

    values: list[float] = Field(
        min_length=1, max_length=MAX_VALUES, fail_fast=True, description="One on each line."
    )

    @property
    def size(self) -> int:
        return len(self.values) + len(self.outliers)

    def draw(self) -> Values:
        return np.array(self.values, dtype=np.float64)

    def parameters(self) -> dict[str, Any]:
        listed = super().parameters()
        return {"n": len(listed.pop("values")), **listed}
