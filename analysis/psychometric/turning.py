"""The level of a factor at which half of the answers are "more than one", and how sure it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.agreement.jackknife import Jackknife
from analysis.agreement.least_evidence import LEAST_SAMPLES, NEEDS_SAMPLES
from analysis.agreement.level_gaps import covariance
from analysis.agreement.limits import TAIL
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Bools, Floats, Ints
from analysis.psychometric import ogive
from analysis.psychometric.axis import FactorAxis

NEVER_ABOVE = "the share never rises above one half"
NEVER_BELOW = "the share never falls below one half"
TURNS_BACK = "the share crosses one half and turns back"
FIT_OUTSIDE = "the fitted curve does not cross one half within these levels"

Z = float(special.ndtri(1 - TAIL))
# Shares of the way from an estimate to an end of the axis, at which the likelihood is profiled.
PROBES = np.array([0, 0.004, 0.015, 0.04, 0.08, 0.14, 0.22, 0.32, 0.45, 0.6, 0.8, 1])


@dataclass(frozen=True)
class Turning:
    point: Estimate
    """A limit is infinite where the interval reaches past the levels that were shown."""
    rises: bool | None = None
    curve: Floats | None = None
    """The parameters of the ogive, which is mirrored if the share falls."""
    moves: Jackknife | None = None
    """How far the point moves, in the standard errors that its interval's width stands for."""

    def heights(self, places: Floats) -> Floats:
        if self.curve is None:
            return np.full_like(places, np.nan)
        return np.asarray(ogive.heights(self.curve[None], places if self.rises else 1 - places)[0])


def tallies(axis: FactorAxis, counts: Floats | Ints, items: Ints) -> Floats:
    """Return these items' answers of one and of more, at their levels: (items, 2, levels)."""
    one_and_more = np.c_[counts[:, 0], counts[:, 1:].sum(axis=1)]
    return np.asarray(
        one_and_more[..., None] * np.eye(len(axis.levels))[axis.level_of[items], None]
    )


def turning(axis: FactorAxis, ratings: Ratings, resampling: Resampling) -> Turning:
    """Return the turning point of ratings that cover every level. A method is one rater."""
    each = tallies(axis, ratings.counts, ratings.item_ids)
    no, yes = each.sum(axis=0)
    lead = np.sign(yes - no)
    if lead.max() <= 0 or lead.min() >= 0:
        return Turning(Estimate(None, reason=NEVER_ABOVE if lead.max() <= 0 else NEVER_BELOW))
    if lead[0] == lead[-1]:
        return Turning(Estimate(None, reason=TURNS_BACK))
    rises = bool(lead[0] < lead[-1])
    places = axis.places if rises else 1 - axis.places
    [curve] = ogive.fit(places, yes[None], no[None])
    if not 0 <= curve[0] <= 1:
        return Turning(Estimate(None, reason=FIT_OUTSIDE))

    def points(sums: Floats) -> Floats:
        return ogive.fit(places, sums[:, 1], sums[:, 0])[:, 0]

    def terms(counts: Floats, items: Ints) -> Floats:
        # An item keeps its weight without an answer, as it would without the whole respondent.
        scale = ratings.counts[items].sum(axis=1) / np.maximum(counts.sum(axis=1), 1)
        return tallies(axis, counts * scale[:, None], ratings.item_ids[items])

    def figures(sums: Floats) -> Floats:
        pull = np.tensordot(sums, ogive.pulls(curve, places, yes + no))
        return np.column_stack([points(sums), pull])

    jackknife = Jackknife.of(ratings, terms, figures, resampling.other_raters)
    margin, of_pulls = jackknife.margin(TAIL)
    resampled = resampling.limits(
        curve[0] + margin * np.array([-1, 1]),
        each,
        ratings.sample,
        lambda weights: points(np.tensordot(weights, each, 1))[:, None],
    )
    # Resamples of a steep curve agree with each other, wherever between two levels it turns.
    likely = _likely(places, yes, no, curve, max(Z, of_pulls))
    spans = np.r_[resampled.ravel(), likely, _gap(places, yes, no, curve)]
    low, high = spans.min(), spans.max()
    found = np.array([curve[0], low if low >= 0 else -np.inf, high if high <= 1 else np.inf])
    value, *limits = axis.level_at(found if rises else 1 - found).tolist()
    moves = jackknife.derived(lambda by: by[:, 0] * (1 if rises else -1) * Z / ((high - low) / 2))
    if ratings.samples < LEAST_SAMPLES:
        return Turning(Estimate(value, reason=NEEDS_SAMPLES), rises, curve)
    return Turning(Estimate(value, *sorted(limits)), rises, curve, moves)


def _likely(places: Floats, yes: Floats, no: Floats, curve: Floats, most: float) -> list[float]:
    """Return the limits by profile likelihood, at which the deviance's root is `most`.

    That is Z for independent answers, and more where samples or respondents differ.
    """
    probes = curve[0] + np.outer([-curve[0], 1 - curve[0]], PROBES)
    best = ogive.log_posterior(curve[None], places, yes, no)
    losses = best - ogive.profile(places, yes, no, probes.ravel())
    deviations = np.sqrt(2 * losses.clip(0)).reshape(probes.shape)
    deviations[:, 0] = 0
    limits = []
    for side, at, deviation in zip((-1, 1), probes, deviations, strict=True):
        last = np.flatnonzero(deviation < most)[-1]
        between = np.interp(most, deviation[last : last + 2], at[last : last + 2])
        # An open limit lies just past the end, so that the interval has a width to scale by.
        limits.append(float(between) + side * 1e-9 * (last == len(PROBES) - 1))
    return limits


def _gap(places: Floats, yes: Floats, no: Floats, curve: Floats) -> list[float]:
    """Return the levels on both sides of the point, if nothing shows the way from one to the other.

    That is so for a perfect step, and for two levels, between which any shape would fit.
    """
    below = places < curve[0]
    if len(places) > 2 and (yes[below].any() or no[~below].any()):
        return []
    return [places[below].max(initial=0), places[~below].min()]


def distance(method: Turning, people: Turning, shared: Ints) -> Estimate:
    """Return the method's point less people's. `shared` has the method's index of their samples."""
    return _apart(method, people, lambda a, b: a.by_sample[shared] @ b.by_sample)


def shift(first: Turning, second: Turning, both: Ratings, is_first: Bools) -> Estimate:
    """Return people's point on some of the items of `both`, less that on the others."""
    return _apart(first, second, lambda a, b: covariance(a, b, both, is_first))


def _apart(
    first: Turning, second: Turning, correlation_of: Callable[[Jackknife, Jackknife], Floats]
) -> Estimate:
    """Return the difference, with limits from those of both points (Zou and Donner 2008)."""
    if first.point.value is None or second.point.value is None:
        return Estimate(None)
    gap = first.point.value - second.point.value
    if first.moves is None or second.moves is None:
        return Estimate(gap, reason=NEEDS_SAMPLES)
    # Short of 1, at which two equal intervals would leave the distance none.
    correlation = np.clip(correlation_of(first.moves, second.moves), -0.95, 0.95)
    down, up = (
        math.inf if math.isinf(a + b) else math.sqrt(a**2 + b**2 - 2 * correlation * a * b)
        for a, b in zip(_reaches(first.point), _reaches(second.point)[::-1], strict=True)
    )
    return Estimate(gap, gap - down, gap + up)


def _reaches(point: Estimate) -> Floats:
    return np.abs(np.diff(np.array([point.low, point.value, point.high], np.float64)))
