"""Simulated panels of raters, and methods, for measuring intervals and verdicts."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from analysis.agreement.ratings import Ratings
from analysis.arrays import Floats, Ints

PREVALENCE = np.array([0.35, 0.35, 0.2, 0.1])
OPTIONS = len(PREVALENCE)


class Plan(NamedTuple):
    samples: int
    raters: int
    answers_each: int
    showings: int = 1
    """How many items show each sample."""


class Population(Protocol):
    def joint(self) -> Floats:
        """Return how often two of its raters give each pair of answers to one sample."""

    def answers(self, random: np.random.Generator, plan: Plan) -> tuple[Ints, Ints]:
        """Return every rater's answer to every item, and each sample's best answer, from 0."""


@dataclass(frozen=True)
class Skilled:
    """Each sample has its own shares of answers, which a rater follows with a personal skill.

    Otherwise the rater gives a favourite answer.
    """

    scatter: float
    skill: float

    def joint(self) -> Floats:
        independent = np.outer(PREVALENCE, PREVALENCE)
        same_item = (self.scatter * independent + np.diag(PREVALENCE)) / (self.scatter + 1)
        return np.asarray(self.skill**2 * same_item + (1 - self.skill**2) * independent)

    def answers(self, random: np.random.Generator, plan: Plan) -> tuple[Ints, Ints]:
        shares = random.dirichlet(self.scatter * PREVALENCE, plan.samples)
        steps = shares.cumsum(axis=1)[:, :-1].repeat(plan.showings, axis=0)
        seen = (random.random((plan.raters, len(steps), 1)) > steps).sum(axis=2)
        skills = random.beta(10 * self.skill, 10 * (1 - self.skill), (plan.raters, 1))
        favourite = random.choice(OPTIONS, (plan.raters, 1), p=PREVALENCE)
        return np.where(random.random(seen.shape) < skills, seen, favourite), shares.argmax(axis=1)


@dataclass(frozen=True)
class Leaning:
    """Each sample has a place on a scale, which a rater reads with noise and a personal leaning.

    Both are standard deviations, beside 1 for the samples. A rater reads a sample alike each time.
    """

    leaning: float
    noise: float

    def joint(self) -> Floats:
        places, weights = np.polynomial.hermite_e.hermegauss(150)
        below = special.ndtr((self._cuts - places[:, None]) / np.hypot(self.leaning, self.noise))
        shares = np.diff(below, prepend=0, append=1)
        return np.asarray(shares.T * weights @ shares / weights.sum())

    def answers(self, random: np.random.Generator, plan: Plan) -> tuple[Ints, Ints]:
        places = random.normal(size=plan.samples)
        read = random.normal(places, self.noise, (plan.raters, plan.samples))
        read += random.normal(0, self.leaning, (plan.raters, 1))
        answers = self._cuts.searchsorted(read).repeat(plan.showings, axis=1)
        return answers, self._cuts.searchsorted(places)

    @property
    def _cuts(self) -> Floats:
        return np.asarray(special.ndtri(PREVALENCE.cumsum()[:-1]))


def truth(population: Population) -> list[float]:
    """Return the population's COEFFICIENTS."""
    joint = population.joint()
    shares, raw = joint.sum(axis=0), np.trace(joint)
    ranks = np.cumsum(shares) - shares / 2
    kappa, ordinal = (
        1 - (joint * each).sum() / (shares @ each @ shares)
        for each in (1 - np.eye(OPTIONS), (ranks[:, None] - ranks) ** 2)
    )
    chance = (1 - shares @ shares) / (OPTIONS - 1)
    return [kappa, kappa, ordinal, raw, (raw - chance) / (1 - chance)]


def study(
    random: np.random.Generator, plan: Plan, population: Population, accuracies: list[float]
) -> tuple[Ratings, Ints]:
    """Return ratings, and the picks of methods that know the best answer so often, or guess."""
    answers, best = population.answers(random, plan)
    items, dealt = answers.shape[1], np.zeros(answers.shape, dtype=bool)
    # Balanced subsets: everyone takes the next items of a deck that is shuffled when used up.
    decks = [random.permutation(items) for _ in range(plan.raters * plan.answers_each // items)]
    dealt[np.arange(plan.raters).repeat(plan.answers_each), np.concatenate(decks)] = True
    knows = random.random((len(accuracies), plan.samples)) < np.array(accuracies)[:, None]
    picks = np.where(knows, best, random.integers(OPTIONS, size=knows.shape))
    samples = np.arange(plan.samples).repeat(plan.showings)
    return Ratings.of_table((answers + 1) * dealt, OPTIONS, samples), picks[:, samples] + 1
