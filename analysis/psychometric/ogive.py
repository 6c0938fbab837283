"""A rising logistic curve with lapses, fitted to many tables of counts at once.

Places run from 0 to 1. A curve is a row of four parameters: the place at which it is one half,
the logarithm of its slope, and the logits of its floor and of its gap below 1, as shares of
MOST_LAPSES. Weak normal priors on them give a perfect step, or two levels, one best curve too.
"""

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats

MOST_LAPSES = 0.4
PRIOR_MEAN = np.array([0.5, 2.3, -2.7, -2.7])  # a slope of 10, and 2.5% of lapses on each side
PRIOR_PRECISION = np.array([2, 2, 1.2, 1.2]) ** -2.0
STARTS = np.array(
    [
        [point, slope, *PRIOR_MEAN[2:]]
        for point in np.linspace(0, 1, 41)
        for slope in np.linspace(0.5, 5, 7)
    ]
)
MOST_STEPS, LONGEST_STEP, SETTLED = 100, 1.0, 1e-6


def heights(curves: Floats, places: Floats) -> Floats:
    """Return each curve's share at each place."""
    return _parts(curves, places)[0]


def fit(places: Floats, yes: Floats, no: Floats) -> Floats:
    """Return the most probable curve for each row of counts, which have a column for each place."""
    # Resamples of a method's picks are mostly alike.
    rows, copies = np.unique(np.hstack([yes, no]), axis=0, return_inverse=True)
    yes, no = np.hsplit(rows, 2)
    share = heights(STARTS, places)
    scores = yes @ np.log(share).T + no @ np.log1p(-share).T + _log_prior(STARTS)
    return _climbed(STARTS[scores.argmax(axis=1)], places, yes, no, np.ones(4))[0][copies.ravel()]


def profile(places: Floats, yes: Floats, no: Floats, points: Floats) -> Floats:
    """Return for each point the log posterior of the best curve that is one half there."""
    starts = np.c_[points, np.tile(PRIOR_MEAN[1:], (len(points), 1))]
    yes, no = (np.tile(each, (len(points), 1)) for each in (yes, no))
    return _climbed(starts, places, yes, no, np.array([0.0, 1, 1, 1]))[1]


def log_posterior(curves: Floats, places: Floats, yes: Floats, no: Floats) -> Floats:
    share = heights(curves, places)
    return np.asarray((yes * np.log(share) + no * np.log1p(-share)).sum(1) + _log_prior(curves))


def pulls(curve: Floats, places: Floats, answers: Floats) -> Floats:
    """Return how far one answer of each kind at each place pulls the point, in shape (2, places).

    Summed over so many independent `answers`, the pulls have a mean of 0 and a variance of 1.
    """
    share, rise = (each[0] for each in _parts(curve[None], places)[:2])
    weight = (rise * (1 - rise) + 1e-12) / (share * (1 - share))
    weight /= np.sqrt(answers @ (weight**2 * share * (1 - share)))
    return np.asarray(weight * [-share, 1 - share])


def _log_prior(curves: Floats) -> Floats:
    return np.asarray(-0.5 * (curves - PRIOR_MEAN) ** 2 @ PRIOR_PRECISION)


def _parts(curves: Floats, places: Floats) -> tuple[Floats, ...]:
    slope, lapses = np.exp(curves[:, 1:2]), MOST_LAPSES * expit(curves[:, 2:])
    floor, gap = lapses[:, :1], lapses[:, 1:]
    run = slope * (places - curves[:, :1])
    # The offset keeps the half at the first parameter, however unequal the lapses are.
    rise = expit(run + np.log((0.5 - floor) / (0.5 - gap)))
    return floor + (1 - floor - gap) * rise, rise, run, slope, floor, gap


def _step(curves: Floats, places: Floats, yes: Floats, no: Floats, free: Floats) -> Floats:
    """Return the step of Fisher scoring, in the parameters that `free` marks with a 1."""
    share, rise, run, slope, floor, gap = _parts(curves, places)
    steepness = (1 - floor - gap) * rise * (1 - rise)
    by_floor = (1 - rise - steepness / (0.5 - floor)) * floor * (1 - floor / MOST_LAPSES)
    by_gap = (steepness / (0.5 - gap) - rise) * gap * (1 - gap / MOST_LAPSES)
    change = np.stack([-slope * steepness, run * steepness, by_floor, by_gap], 1) * free[:, None]
    variance = share * (1 - share)
    gradient = change @ ((yes - (yes + no) * share) / variance)[..., None]
    gradient -= ((curves - PRIOR_MEAN) * PRIOR_PRECISION * free)[..., None]
    information = (change * ((yes + no) / variance)[:, None]) @ change.transpose(0, 2, 1)
    step = np.linalg.solve(information + np.diag(PRIOR_PRECISION), gradient)[..., 0]
    return np.asarray(step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / LONGEST_STEP))


def _climbed(
    curves: Floats, places: Floats, yes: Floats, no: Floats, free: Floats
) -> tuple[Floats, Floats]:
    """Return the curves at the nearest maximum, and their log posteriors."""
    curves, best = curves.copy(), log_posterior(curves, places, yes, no)
    stride, moving = np.ones(len(curves)), np.arange(len(curves))
    for _ in range(MOST_STEPS):
        counts = places, yes[moving], no[moving]
        tried = curves[moving] + stride[moving, None] * _step(curves[moving], *counts, free)
        gain = log_posterior(tried, *counts) - best[moving]
        better = gain > 0
        curves[moving[better]] = tried[better]
        best[moving[better]] += gain[better]
        stride[moving] = np.where(better, np.minimum(1, 1.5 * stride[moving]), stride[moving] / 3)
        if not len(moving := moving[np.abs(gain) > SETTLED]):
            break
    return curves, best
