"""The number of independent variables, from the level of ln C at great k.

The slope, which the paper uses, does not fall steadily with the dimension. The level does.
"""

from functools import lru_cache

import numpy as np

from analysis.arrays import Floats
from analysis.clusters.curves import score, uniform_box, upper_half
from analysis.clusters.som import fit_maps

MOST_DIMENSIONS = 12
FEWEST_ROWS = 30
# Not even a line has so high an ln C.
HIGHEST_LEVEL = 2.5
# Components are thin below this share of the squared error that the finest map leaves.
THIN = 0.05
CUBES = 2


def level_of(log_contrast: Floats) -> float:
    """Return the mean of ln C over k > K/2."""
    return float(log_contrast[np.array(upper_half(len(log_contrast))) - 1].mean())


def visible_rank(points: Floats, log_error: float) -> int:
    """Return the number of principal components that are thick enough for the map to see.

    Bell-shaped data have a lower level than a cube, and would otherwise gain a dimension.
    """
    trailing = points.var(axis=0)[::-1].cumsum()
    return int((trailing > THIN * np.exp(log_error)).sum())


def dimension(level: float, rows: int, max_k: int, rank: int, index: str) -> float | None:
    """Return the dimension of a uniform cube with this level, up to `rank`, or None above 12."""
    above = np.inf
    for m in range(1, min(rank, MOST_DIMENSIONS + 1) + 1):
        below = _cube_level(m, rows, max_k, index)
        if level >= below:
            # ln C falls roughly as a power of the dimension, so the logarithm is interpolated.
            found = m - np.log(level / below) / np.log(above / below)
            return float(found) if found <= MOST_DIMENSIONS + 0.5 else None
        above = below
    return float(rank) if rank <= MOST_DIMENSIONS else None


@lru_cache(maxsize=256)
def _cube_level(m: int, rows: int, max_k: int, index: str) -> float:
    cubes = (uniform_box(np.ones(m), rows, seed) for seed in range(CUBES))
    curves = (score(cube, fit_maps(cube, upper_half(max_k)), index) for cube in cubes)
    return float(np.mean([each.log_contrast for each in curves]))
