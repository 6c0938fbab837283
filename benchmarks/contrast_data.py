"""The synthetic tables that the Contrast benchmarks share."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from analysis.arrays import Floats


def planted(
    random: Generator, rows: int, k: int, m: int, apart: float = 6, largest: float = 1
) -> Floats:
    """Unit normals around centres drawn in a cube, then scaled so that the closest are `apart`.

    The sizes rise evenly, until the last cluster is `largest` times the first.
    """
    centers = random.random((k, m))
    centers *= apart / pdist(centers).min()
    shares = np.linspace(1, largest, k).cumsum()
    labels = np.searchsorted(shares / shares[-1], (np.arange(rows) + 0.5) / rows)
    points: Floats = centers[labels] + random.normal(size=(rows, m))
    return points


def in_line(random: Generator, rows: int, k: int, m: int) -> Floats:
    """6σ apart along the first column alone, which scaling then shrinks."""
    labels, points = np.arange(rows) % k, random.normal(size=(rows, m))
    points[:, 0] += 6 * labels
    return points


def mixed(random: Generator, latent: Floats, columns: int = 8) -> Floats:
    """Random sums of the latent variables, with noise of 3% of their standard deviation."""
    sums = latent @ random.normal(size=(latent.shape[1], columns))
    return sums + random.normal(0, 0.03 * latent.std(), sums.shape)


Shape = tuple[int, int]
UNCLUSTERED: dict[str, Callable[[Generator, Shape], Floats]] = {
    "uniform": lambda random, shape: random.random(shape),
    "normal": lambda random, shape: random.normal(size=shape),
    "correlated": lambda random, shape: (
        random.normal(size=shape) @ random.normal(size=(shape[1], shape[1]))
    ),
    "skewed (lognormal)": lambda random, shape: random.lognormal(size=shape),
    "heavy-tailed (t, 2 df)": lambda random, shape: random.standard_t(2, shape),
    "bounded (beta 1, 3)": lambda random, shape: random.beta(1, 3, shape),
    "ratings from 1 to 5": lambda random, shape: random.binomial(4, 0.6, shape).astype(float) + 1,
}
