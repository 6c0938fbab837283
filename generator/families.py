"""Distribution families. Each is a recipe: its parameters, and how they become values."""

import random
from abc import abstractmethod
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_VALUES = 100_000

Values = NDArray[np.float64]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Interval = Annotated[list[float], Field(min_length=2, max_length=2)]


class Family(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    n: int = Field(ge=1, le=MAX_VALUES)

    @abstractmethod
    def draw(self) -> Values:
        """The `n` values; the same on every call."""


class Uniform(Family):
    """Equal shares of the values on each block [low, high), one block after another."""

    blocks: list[Interval] = Field(min_length=1, max_length=100)
    seed: Seed = 0
    # Lets several items continue one stream of random numbers.
    skip: int = Field(default=0, ge=0, le=10 * MAX_VALUES)

    @model_validator(mode="after")
    def blocks_ascend(self) -> Self:
        if any(low >= high for low, high in self.blocks):
            raise ValueError("each block is [low, high], with low below high")
        return self

    def draw(self) -> Values:
        stream = random.Random(self.seed)
        unit = np.array([stream.random() for _ in range(self.skip + self.n)])[self.skip :]
        parts = zip(self.blocks, np.array_split(unit, len(self.blocks)), strict=True)
        return np.concatenate([low + (high - low) * part for (low, high), part in parts])


class Blobs(Family):
    """Equal normal groups around the centres, as scikit-learn's `make_blobs` draws them."""

    centers: list[float] = Field(min_length=1, max_length=100)
    std: float = Field(ge=0)
    seed: Seed = 0

    def draw(self) -> Values:
        from sklearn.datasets import make_blobs  # a second to import, for this family alone

        points, _ = make_blobs(
            self.n, centers=np.c_[self.centers], cluster_std=self.std, random_state=self.seed
        )
        return np.ravel(points)


# RandomState, unlike NumPy's newer generators, promises the same stream in every release.
class Exponential(Family):
    scale: float = Field(default=1, gt=0)
    seed: Seed = 0

    def draw(self) -> Values:
        return np.random.RandomState(self.seed).exponential(self.scale, self.n)


class Lognormal(Family):
    """`mean` and `sigma` are those of the values' logarithm."""

    mean: float = 0
    sigma: float = Field(default=1, gt=0)
    seed: Seed = 0

    def draw(self) -> Values:
        return np.random.RandomState(self.seed).lognormal(self.mean, self.sigma, self.n)


class Harmonic(Family):
    """level + scale · transform(amplitude · sin(frequency · t)), for t = 0 … n − 1."""

    frequency: float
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


FAMILIES: dict[str, type[Family]] = {
    "uniform": Uniform,
    "blobs": Blobs,
    "exponential": Exponential,
    "lognormal": Lognormal,
    "harmonic": Harmonic,
}
