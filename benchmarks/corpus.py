"""Samples whose number of modes is known from their construction.

The default method's constants are set on the part "tuning". The part "report" has other seeds.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np
from numpy.random import Generator

from generator.families import (
    Exponential,
    Lognormal,
    Mixture,
    OwnValues,
    Shape,
    StudentT,
    Uniform,
    Values,
)

Part = Literal["tuning", "report"]
Case = tuple[Values, int]
Draw = Callable[[Generator, int], Values]
ALL_SHAPES: list[Shape] = ["normal", "uniform", "laplace", "student_t", "exponential", "lognormal"]


@dataclass(frozen=True)
class Kind:
    name: str
    make: Callable[[Generator, int], Case]
    sizes: tuple[int, int] = (200, 5000)


def _seed(random: Generator) -> int:
    return int(random.integers(2**32))


def _shaped(shape: Shape, random: Generator, n: int) -> Values:
    return Mixture(n=n, centers=[0], shapes=[shape], seed=_seed(random)).sample()


_normal = partial(_shaped, "normal")


def _flat(random: Generator, n: int) -> Values:
    return Uniform(n=n, blocks=[[0, 1]], seed=_seed(random)).sample()


def _lognormal(random: Generator, n: int) -> Values:
    return Lognormal(n=n, sigma=random.uniform(0.25, 1.5), seed=_seed(random)).sample()


def _exponential(random: Generator, n: int) -> Values:
    return Exponential(n=n, seed=_seed(random)).sample()


def _student(low: float, high: float, random: Generator, n: int) -> Values:
    return StudentT(n=n, df=random.uniform(low, high), seed=_seed(random)).sample()


def _rounded(draw: Draw, random: Generator, n: int) -> Values:
    values = draw(random, n)
    step = float(values.std() * random.uniform(0.05, 0.8))
    return OwnValues(values=(values + random.random()).tolist(), round_to=step).sample()


def _geometric(random: Generator, n: int) -> Values:
    return Exponential(n=n, scale=random.uniform(1, 10), round_to=1, seed=_seed(random)).sample()


def _poisson(random: Generator, n: int) -> Values:
    return random.poisson(np.exp(random.uniform(0, 4)), n).astype(float)


def _strays(most: int, draw: Draw, random: Generator, n: int) -> Values:
    values, count = draw(random, n), random.integers(1, most + 1)
    far = values.max() + np.ptp(values) * np.exp(random.uniform(-1, 4, count))
    return OwnValues(values=values.tolist(), outliers=far.tolist()).sample()


def _trapezoid(random: Generator, n: int) -> Values:
    return _flat(random, n) + random.uniform(0.1, 1) * _flat(random, n)


def _overlapping(random: Generator, n: int) -> Values:
    """Two equal normals less than 2σ apart have one mode."""
    return Mixture(n=n, centers=[0, random.uniform(1, 1.9)], seed=_seed(random)).sample()


def _ages(steps: list[int], random: Generator, n: int) -> Values:
    """Whole years, of which 20 to 50% are rounded further."""
    ages = 45 + random.uniform(10, 16) * _normal(random, n)
    step = np.where(random.random(n) < random.uniform(0.2, 0.5), random.choice(steps, n), 1)
    return np.asarray(np.round(ages / step) * step)


def _one(draw: Draw) -> Callable[[Generator, int], Case]:
    return lambda random, n: (draw(random, n), 1)


@cache
def _body(shape: Shape) -> Values:
    """The limits of the middle 95% of a group."""
    return np.quantile(_shaped(shape, np.random.default_rng(0), 100_000), [0.025, 0.975])


def _groups(shapes: list[Shape], random: Generator, n: int, rounded: bool = False) -> Case:
    """Weights differ up to 4 times and bodies up to 3. A gap is 0.3 to 1.5 of the wider body."""
    k = int(random.integers(2, 5))
    chosen = [shapes[index] for index in random.integers(len(shapes), size=k)]
    bodies = np.array([_body(shape) for shape in chosen])
    spans = random.uniform(1, 3, k)
    widths = spans / np.ptp(bodies, axis=1) * random.choice([-1, 1], k)
    gaps = np.maximum(spans[:-1], spans[1:]) * random.uniform(0.3, 1.5, k - 1)
    starts = np.cumsum([0, *(spans[:-1] + gaps)])
    mixture = Mixture(
        n=n,
        centers=(starts - (bodies * widths[:, None]).min(axis=1)).tolist(),
        widths=widths.tolist(),
        weights=random.uniform(1, 4, k).tolist(),
        shapes=chosen,
        round_to=spans.min() * random.uniform(0.02, 0.2) if rounded else 0,
        seed=_seed(random),
    )
    return mixture.sample(), k


def _groups_and_stray(random: Generator, n: int) -> Case:
    values, k = _groups(["normal", "lognormal"], random, n)
    return _strays(1, lambda *_: values, random, n), k


def _few_values(random: Generator, n: int) -> Case:
    k = int(random.integers(2, 4))
    centers, weights = random.choice(6, k, replace=False), random.uniform(1, 5, k)
    return Mixture(n=n, centers=centers.tolist(), widths=[0], weights=weights.tolist()).sample(), k


def _distant_group(random: Generator, n: int) -> Case:
    share = random.uniform(0.03, 0.06)
    mixture = Mixture(
        n=n,
        centers=[0, random.uniform(7, 20)],
        widths=[1, random.uniform(0.3, 1.5)],
        weights=[1 - share, share],
        seed=_seed(random),
    )
    return mixture.sample(), 2


def _pair(distance: float, random: Generator, n: int) -> Case:
    return Mixture(n=n, centers=[0, distance], seed=_seed(random)).sample(), 2


def _small_groups(random: Generator, _: int) -> Case:
    sizes = random.integers(8, 21, random.integers(2, 7))
    return 8 * np.arange(len(sizes)).repeat(sizes) + random.normal(size=sizes.sum()), len(sizes)


ONE_MODE = [
    Kind("normal", _one(_normal)),
    Kind("flat", _one(_flat)),
    Kind("lognormal", _one(_lognormal)),
    Kind("Student’s t, 2 to 6 df", _one(partial(_student, 2, 6))),
    Kind("rounded normal", _one(partial(_rounded, _normal))),
    Kind("geometric counts", _one(_geometric)),
    Kind("normal, one stray", _one(partial(_strays, 1, _normal))),
    Kind("exponential", _one(_exponential)),
    Kind("Laplace", _one(partial(_shaped, "laplace"))),
    Kind("Cauchy", _one(partial(_student, 1, 1))),
    Kind("trapezoid", _one(_trapezoid)),
    Kind("normals under 2σ apart", _one(_overlapping)),
    Kind("rounded flat", _one(partial(_rounded, _flat))),
    Kind("rounded lognormal", _one(partial(_rounded, _lognormal))),
    Kind("Poisson counts", _one(_poisson)),
    Kind("lognormal, up to 3 strays", _one(partial(_strays, 3, _lognormal))),
]
PLAIN = [
    *ONE_MODE,
    Kind("normal groups", partial(_groups, ["normal"])),
    Kind("flat or normal groups", partial(_groups, ["normal", "uniform"])),
    Kind("lognormal groups", partial(_groups, ["lognormal"])),
    Kind("rounded normal groups", partial(_groups, ["normal"], rounded=True)),
    Kind("heavy-tailed groups", partial(_groups, ["student_t", "laplace"])),
    Kind("exponential groups", partial(_groups, ["exponential"])),
    Kind("groups of any shape", partial(_groups, ALL_SHAPES)),
    Kind("rounded groups of any shape", partial(_groups, ALL_SHAPES, rounded=True)),
    Kind("groups, one stray", _groups_and_stray),
]


def _any_of(kinds: list[Kind], random: Generator, n: int) -> Case:
    return kinds[random.integers(len(kinds))].make(random, n)


def _repeated(random: Generator, n: int) -> Case:
    values, k = _any_of(PLAIN, random, n)
    times = int(random.integers(2, 12))
    return values.repeat(random.poisson(times, len(values)) if random.random() < 0.5 else times), k


HARDER = [
    Kind("two or three distinct values", _few_values, (50, 5000)),
    Kind("a distant group of 3 to 6%", _distant_group, (1000, 5000)),
    Kind("two normals 3σ apart", partial(_pair, 3), (3000, 5000)),
    Kind("any one-mode family", partial(_any_of, ONE_MODE), (100, 100)),
    Kind("flat, small", _one(_flat), (100, 100)),
]
# Each with the share that the default must get right.
SMALL = {
    Kind("two to six groups of 8 to 20 values, 8σ apart", _small_groups, (16, 120)): 0.92,
    Kind("any one-mode family, small", partial(_any_of, ONE_MODE), (25, 60)): 0.95,
    Kind("two normals 4σ apart", partial(_pair, 4), (100, 100)): 0.7,
}
# These have no target.
FURTHER = [
    Kind("any one-mode family, tiny", partial(_any_of, ONE_MODE), (12, 24)),
    Kind("two normals 3σ apart, smaller", partial(_pair, 3), (200, 1000)),
    Kind("any plain family, repeated 2 to 11 times", _repeated, (80, 500)),
    Kind("ages heaped at fives", _one(partial(_ages, [5]))),
    Kind("ages heaped at fives and tens", _one(partial(_ages, [5, 10]))),
]


def cases(kind: Kind, part: Part, count: int) -> Iterator[Case]:
    """At any scale and offset, and mirrored half of the time."""
    random = np.random.default_rng(zlib.crc32(f"{part} {kind.name}".encode()))
    for _ in range(count):
        values, k = kind.make(random, round(np.exp(random.uniform(*np.log(kind.sizes)))))
        scale = random.choice([-1, 1]) * 10 ** random.uniform(-6, 6)
        yield (values + random.uniform(-1000, 1000)) * scale, k
