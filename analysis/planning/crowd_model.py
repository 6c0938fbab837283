"""New samples and new respondents that resemble a pilot's.

A new item takes after one of the pilot's, and has its methods' picks. Its shares of answers are
some that this item may truly have.

A respondent reads a number off a scale, with a leaning and a noise of their own. Each item cuts
that scale at the quantiles of its shares, so respondents can differ without changing the shares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import special

from analysis.agreement.ratings import Ratings
from analysis.arrays import Floats, Ints
from analysis.planning.item_shares import ItemShares, bounded_kappa

FITTED_ANSWERS, FITTED_VOTES = 30_000, 20
SCALE_POINTS, HALVINGS = 20_000, 6
# The largest value of each way in which respondents differ, in the order of `_differences`.
TRAITS = {"leaning": 0.95, "unevenness": 2.0}


class StudySize(NamedTuple):
    items: int
    respondents: int
    items_each: int

    @property
    def answers(self) -> int:
        return self.respondents * self.items_each

    @property
    def votes(self) -> float:
        """The mean number of answers to an item."""
        return self.answers / self.items


@dataclass(frozen=True)
class CrowdModel:
    pilot: Ratings
    picks: Ints
    """In shape (methods, the pilot's items)."""
    showings: Ints
    """For each sample of the planned study, how many items show it. More items repeat this."""
    shares: ItemShares
    leaning: float = 0
    """The weight of a respondent's bent for higher or lower answers in what they read."""
    unevenness: float = 0
    """The standard deviation of the logarithm of a respondent's noise."""

    @classmethod
    def fitted(
        cls, pilot: Ratings, picks: Ints, showings: Ints, compared: Sequence[int] = ()
    ) -> "CrowdModel":
        """Return the model whose respondents differ as much as the pilot's.

        They are compared on the pilot's own layout, so that a small pilot's bias cancels.
        `compared` lists the methods whose agreement with the majority matters.
        """
        picks = picks[:, pilot.item_ids]
        model = cls(pilot, picks, showings, ItemShares.fitted(pilot, picks[list(compared)]))
        wanted, layout = _differences(pilot), _repeated(pilot)
        shown = np.arange(layout.items) % pilot.items
        shares = model.shares.drawn(random := np.random.default_rng(0), shown)
        traits = _traits(random, layout.raters)
        # Twice, since each trait also moves the other's measure a little.
        for at, (trait, most) in [*enumerate(TRAITS.items())] * 2:
            low, high = 0.0, most
            for _ in range(HALVINGS):
                tried = model._with(trait, middle := (low + high) / 2)
                readings = tried._readings(np.random.default_rng(1), traits, layout.rater)
                values = tried._answers(readings, shares, layout.item)
                is_less = _differences(replace(layout, value=values))[at] < wanted[at]
                low, high = (middle, high) if is_less else (low, middle)
            model = model._with(trait, low and (low + high) / 2)
        return model

    def studies(self, size: StudySize, count: int, seed: int) -> Iterator[tuple[Ratings, Ints]]:
        """Yield the ratings and the methods' picks of so many simulated studies."""
        # Sizes with equally many items get the same ones, so that their figures compare well.
        of_items, of_people = (np.random.default_rng([seed, size.items, part]) for part in (0, 1))
        showings = np.resize(of_items.permutation(self.showings), size.items)
        sample = np.arange(size.items).repeat(showings)[: size.items]
        showing = np.arange(size.items) - np.searchsorted(sample, sample)
        members = np.argsort(self.pilot.sample, kind="stable")
        sizes = np.bincount(self.pilot.sample)
        # Over all the studies, each of the pilot's samples comes equally often.
        deck = np.resize(of_items.permutation(len(sizes)), count * (sample[-1] + 1))
        rater = np.arange(size.respondents).repeat(size.items_each)
        panels = np.split(_traits(of_people, count * size.respondents), count, axis=1)
        for drawn, traits in zip(np.split(of_items.permutation(deck), count), panels, strict=True):
            like, turn = drawn[sample], of_items.integers(sizes[drawn])[sample] + showing
            shown = members[(sizes.cumsum() - sizes)[like] + turn % sizes[like]]
            # Showings of one sample that take after the same item have the same shares.
            shares = self.shares.drawn(of_items, shown)[
                np.arange(size.items) - showing + showing % sizes[like]
            ]
            item = _dealt(of_people, size)
            values = self._answers(self._readings(of_people, traits, rater), shares, item)
            ratings = Ratings.of(rater, item, values, self.pilot.categories, sample)
            yield ratings, self.picks[:, shown]

    def _with(self, trait: str, value: float) -> "CrowdModel":
        traits = {each: getattr(self, each) for each in TRAITS} | {trait: value}
        return CrowdModel(self.pilot, self.picks, self.showings, self.shares, **traits)

    def _readings(self, random: Generator, traits: Floats, rater: Ints) -> Floats:
        bent, care = traits
        noise = np.sqrt(1 - self.leaning**2) * np.exp(self.unevenness * care)
        return np.asarray(random.normal(self.leaning * bent[rater], noise[rater]))

    @cached_property
    def _scale(self) -> Floats:
        """The quantiles of all respondents' readings, at even steps from 0 to 1."""
        random = np.random.default_rng(2)
        readings = self._readings(random, _traits(random, SCALE_POINTS), np.arange(SCALE_POINTS))
        return np.sort(np.concatenate([[-np.inf, np.inf], readings, -readings]))

    def _answers(self, readings: Floats, shares: Floats, item: Ints) -> Ints:
        steps = np.rint(shares.cumsum(axis=1)[:, :-1] * (len(self._scale) - 1)).astype(np.intp)
        values = np.ones(len(item), np.intp)
        for cuts in self._scale[steps.T]:
            values += readings > cuts[item]
        return values


def _dealt(random: Generator, size: StudySize) -> Ints:
    """Return everyone's items in turn, off a deck that is shuffled whenever it is used up."""
    lap, item = np.divmod(np.arange(size.answers).reshape(size.respondents, -1), size.items)
    if size.items_each < size.items:
        # A hand that spans two laps is left as it is, so that it holds no item twice.
        within = lap[:, 0] == lap[:, -1]
        order = np.argsort(lap[within] + random.random(lap[within].shape), axis=None)
        item[within] = item[within].ravel()[order].reshape(-1, size.items_each)
    return np.asarray(random.permutation(size.items)[item.ravel()])


def _traits(random: Generator, people: int) -> Floats:
    """Return a row of normal scores for each of TRAITS. Even quantiles spare some of the noise."""
    scores = special.ndtri((np.arange(people) + 0.5) / people)
    return np.stack([random.permutation(scores) for _ in TRAITS])


def _repeated(pilot: Ratings) -> Ratings:
    """Return a part of a large pilot, or copies of a small one for other raters and items."""
    most = max(FITTED_ANSWERS, FITTED_VOTES * pilot.items)
    copies = np.arange(max(1, FITTED_ANSWERS // len(pilot.rater)))[:, None]
    rater, item, value = (
        (each + step * copies).ravel()[:most]
        for each, step in [(pilot.rater, pilot.raters), (pilot.item, pilot.items), (pilot.value, 0)]
    )
    sample = (pilot.sample + pilot.samples * copies).ravel()
    return Ratings(rater, item, value, pilot.categories, np.arange(len(sample)), sample)


def _differences(ratings: Ratings) -> list[float]:
    """Return the variance between raters of their answers, and of what they add to κ.

    Each is what a rater's answers to different samples have in common, beyond the items' means.
    """
    counts = ratings.counts
    votes = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    margins = counts.sum(axis=0) / counts.sum()
    agreeing = (counts - 1) / np.maximum(votes - 1, 1) - (1 - bounded_kappa(ratings)) * margins
    scores = np.stack(np.broadcast_arrays(np.arange(ratings.categories), agreeing))
    scores -= (scores * counts / votes).sum(axis=2, keepdims=True)
    # The last column counts the pairs of answers that the others sum over.
    columns = np.column_stack([*scores.reshape(2, -1), np.ones(counts.size)])
    by_both = (columns * (ratings.chosen_together @ columns)).sum(axis=0)
    *sums, pairs = ((ratings.by_rater @ columns) ** 2).sum(axis=0) - by_both
    return [each / max(pairs, 1) for each in sums]
