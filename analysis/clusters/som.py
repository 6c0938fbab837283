"""The batch self-organising map: a chain of k neurons, for each k of a sweep."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats

Singles = NDArray[np.float32]

STARTS = 3
# The neighbourhood's σ in each epoch. A chain that ends wider cannot settle on the clusters.
WIDTHS = np.linspace(0.5, 0.1, 10)
FREE_EPOCHS = 30
# An epoch that lowers the squared error by less than this share is the last.
SETTLED = 2e-3
# The starts compete on this many rows, and only the best goes on to the rest.
START_ROWS = 2000
# Rows taken at once, so that their distances stay in the processor's cache.
BLOCK = 4096


def fit_maps(points: Floats, ks: Iterable[int]) -> Iterator[Floats]:
    """Yield neurons of shape (k, m) for each k. The points, (n, m), are centred and shuffled."""
    ks = list(ks)
    lifted = _lift(points)
    few = np.ascontiguousarray(lifted[:, :START_ROWS])
    seeds = _seeds(few, max(ks))
    first_component = np.linalg.eigh(few[:-2] @ few[:-2].T)[1][:, -1]
    positions = seeds @ first_component
    for k in ks:
        chains = np.take_along_axis(seeds, positions[:, :k].argsort()[..., None], axis=1)
        squared_steps = np.subtract.outer(np.arange(k), np.arange(k)) ** 2
        # Weights too small to matter are dropped, since denormal numbers are slow.
        pulls = np.exp(-squared_steps / (2 * WIDTHS[:, None, None] ** 2)).round(6)
        for pull in pulls.astype(np.float32):
            chains, _ = _epoch(few, chains, pull)
        best = _settle(few, chains)
        if len(points) > START_ROWS:
            best = _settle(lifted, best[None])
        yield best.astype(np.float64)


def _lift(points: Floats) -> Singles:
    """Return each point as a column (x, 1, |x|²), so that one product gives squared distances."""
    lifted = np.ones((points.shape[1] + 2, len(points)), np.float32)
    lifted[:-2], lifted[-1] = points.T, np.einsum("ij,ij->i", points, points)
    return lifted


def _squared_distances(lifted: Singles, chains: Singles) -> Singles:
    """Return the squared distance from each neuron to each point, in shape (starts, k, n)."""
    neurons = chains.reshape(-1, chains.shape[-1])
    weights = np.ones((len(neurons), len(lifted)), np.float32)
    weights[:, :-2], weights[:, -2] = -2 * neurons, np.einsum("ij,ij->i", neurons, neurons)
    return (weights @ lifted).reshape(*chains.shape[:2], -1)


def _seeds(lifted: Singles, k: int) -> Singles:
    """Return greedy k-means++ centres for each start. The first j of them serve a map of j."""
    random, starts, points = np.random.default_rng(0), np.arange(STARTS), lifted[:-2].T
    chosen = [random.integers(len(points), size=STARTS)]
    nearest = _squared_distances(lifted, points[chosen[0], None])
    for _ in range(k - 1):
        running = np.maximum(nearest[:, 0], 0).cumsum(axis=1)
        draws = random.random((STARTS, 5)) * running[:, -1:]
        tried = np.array(list(map(np.searchsorted, running, draws)))
        after = np.minimum(nearest, _squared_distances(lifted, points[tried]))
        best = after.sum(axis=2).argmin(axis=1)
        chosen.append(tried[starts, best])
        nearest = after[starts, best, None]
    return points[np.transpose(chosen)]


def _epoch(lifted: Singles, chains: Singles, pull: Singles | None) -> tuple[Singles, Singles]:
    """Return the chains after one batch update, and the squared error of each before it."""
    totals = np.zeros((*chains.shape[:2], len(lifted)), np.float32)
    blocks = []
    for start in range(0, lifted.shape[1], BLOCK):
        block = lifted[:, start : start + BLOCK]
        squares = _squared_distances(block, chains)
        blocks.append(squares.min(axis=1))
        won = np.equal(squares, blocks[-1][:, None], out=squares)
        totals += (won.reshape(-1, won.shape[-1]) @ block.T).reshape(totals.shape)
    errors = np.concatenate(blocks, axis=1)
    empty = totals[..., -2] == 0
    if pull is not None:
        totals = pull @ totals
    moved = totals[..., :-2] / np.maximum(totals[..., -2:-1], 1e-9)
    for chain in np.flatnonzero(empty.any(axis=1)):
        worst = np.argsort(errors[chain])[-empty[chain].sum() :]
        moved[chain, empty[chain]] = lifted[:-2, worst].T
    return moved.astype(np.float32, copy=False), errors.sum(axis=1)


def _settle(lifted: Singles, chains: Singles) -> Singles:
    """Return the best of the chains, after epochs without a neighbourhood."""
    before = np.full(len(chains), np.inf, np.float32)
    for _ in range(FREE_EPOCHS):
        chains, errors = _epoch(lifted, chains, None)
        if (errors >= before * (1 - SETTLED)).all():
            break
        before = errors
    best: Singles = chains[errors.argmin()]
    return best
