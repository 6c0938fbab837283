"""The default beside HDBSCAN, on scikit-learn's data and on further kinds of table."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats, Ints
from analysis.clusters.estimate import TABLE_METHODS, gather
from benchmarks.contrast_data import planted
from benchmarks.harness import print_table

SHOWN, TRIALS = ["contrast", "hdbscan"], 5
Case = tuple[Floats, Ints]
"""A table, and the true cluster of as many of its first rows as are no noise."""


def blobs(random: Generator, rows: int, k: int, m: int, apart: float = 6) -> Case:
    return planted(random, rows, k, m, apart), ((np.arange(rows) + 0.5) * k // rows).astype(int)


def sheared(random: Generator) -> Case:
    table, truth = blobs(random, 600, 3, 2)
    return table @ np.array([[0.6, -0.6], [-0.4, 0.8]]), truth


def with_noise(random: Generator) -> Case:
    table, truth = blobs(random, 1000, 5, 2, 8)
    return np.r_[table, random.uniform(table.min(axis=0), table.max(axis=0), (250, 2))], truth


def one_tiny(random: Generator) -> Case:
    truth = np.repeat([0, 1, 2], [1000, 1000, 10])
    return 10 * np.eye(3)[truth] + random.normal(size=(2010, 3)), truth


def single(table: ArrayLike) -> Case:
    values = np.asarray(table, float)
    return values, np.zeros(len(values), int)


def moons(random: Generator, rows: int, noise: float) -> Case:
    table, truth = datasets.make_moons(rows, noise=noise, random_state=random.integers(999))
    return table, truth


def rings(random: Generator, rows: int) -> Case:
    seed = random.integers(999)
    table, truth = datasets.make_circles(rows, noise=0.05, factor=0.5, random_state=seed)
    return table, truth


DRAWN: dict[str, Callable[[Generator], Case]] = {
    "2 moons, 200 rows": lambda random: moons(random, 200, 0.05),
    "2 noisy moons, 1,000 rows": lambda random: moons(random, 1000, 0.12),
    "2 rings, 500 rows": lambda random: rings(random, 500),
    "2 rings, 5,000 rows": lambda random: rings(random, 5000),
    "3 sheared groups, 600 rows": sheared,
    "3 groups, 30 rows": lambda random: blobs(random, 30, 3, 2, 8),
    "3 groups, 300 × 1": lambda random: blobs(random, 300, 3, 1),
    "4 groups, 400 × 100": lambda random: blobs(random, 400, 4, 100, 10),
    "40 groups, 2,000 × 5": lambda random: blobs(random, 2000, 40, 5, 8),
    "Groups of 1,000, 1,000 and 10": one_tiny,
    "5 groups in 20% noise, 1,250 rows": with_noise,
    "None: normal, 30 × 3": lambda random: single(random.normal(size=(30, 3))),
    "None: lognormal, 5,000 × 5": lambda random: single(random.lognormal(size=(5000, 5))),
    "None: uniform, 5,000 × 2": lambda random: single(random.random((5000, 2))),
    "None: counts, 1,000 × 4": lambda random: single(random.poisson(1, (1000, 4))),
    "None: yes or no, 1,000 × 6": lambda random: single(random.random((1000, 6)) < 0.2),
}


def answers(table: Floats, truth: Ints) -> list[tuple[int, float]]:
    """Return each method's count and ARI."""
    evidence = gather(table)
    picks = [TABLE_METHODS[key].pick(evidence) for key in SHOWN]
    order = evidence.data.rows.argsort()[: len(truth)]
    return [(each.k, adjusted_rand_score(truth, each.labels[order])) for each in picks]


def rows() -> Iterator[list[str]]:
    for name in ("iris", "wine", "breast_cancer", "digits", "diabetes"):
        table, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
        table, truth = single(table) if name == "diabetes" else (table, truth)
        title = f"{name}, {len(table):,} × {table.shape[1]}, classes: {len(set(truth))}"
        yield [title, *(f"{k} ({ari:.2f})" for k, ari in answers(table, truth))]
    for name, draw in DRAWN.items():
        found = np.array([answers(*draw(np.random.default_rng(seed))) for seed in range(TRIALS)])
        counts, aris = found.T[0].astype(int), found.T[1].mean(axis=1)
        cells = zip(counts, aris, strict=True)
        yield [name, *(f"{' '.join(map(str, ks))} ({ari:.2f})" for ks, ari in cells)]


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(["Table", *(f"`{key}`: count (ARI)" for key in SHOWN)], rows())
