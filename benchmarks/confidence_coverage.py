"""How often the interval of the correlation of disagreement and confidence holds the truth.

Exits 1 under 90%. The truth is the correlation over many samples and panels of the same size.
"""

import sys
from typing import NamedTuple

import numpy as np

from analysis.agreement.ratings import Ratings
from analysis.agreement.sureness import correlation, disagreement_and_confidence, joint
from analysis.arrays import Ints
from benchmarks.harness import print_table

STUDIES, LEAST, MOST, OPTIONS, LEVELS = 1000, 0.90, 0.99, 4, 4


class Crowd(NamedTuple):
    samples: int
    pictures: int
    """Of each sample."""
    people: int
    insight: float
    """How far confidence falls on a hard sample, on average. People differ in it."""
    share_shown: float = 1


CROWDS = [
    Crowd(8, 1, 30, 0),
    Crowd(8, 1, 30, 1),
    Crowd(20, 1, 5, 0),
    Crowd(20, 1, 5, 1),
    Crowd(20, 1, 30, 0),
    Crowd(20, 1, 30, 0.5),
    Crowd(20, 1, 30, 2),
    Crowd(20, 1, 200, 1),
    Crowd(10, 4, 30, 0),
    Crowd(10, 4, 30, 1),
    Crowd(100, 1, 10, 0),
    Crowd(100, 1, 10, 1),
    Crowd(60, 1, 60, 1, 0.25),
]


def answered(crowd: Crowd, random: np.random.Generator) -> tuple[Ratings, Ints]:
    """Return a study's joint ratings, and their counts for the items that have enough."""
    sample = np.repeat(np.arange(crowd.samples), crowd.pictures)
    shape, person = (crowd.people, len(sample)), (crowd.people, 1)
    modes = random.uniform(0.8, OPTIONS, crowd.samples)[sample]
    hardness = 2 * abs(modes - modes.round())
    seen = modes + random.normal(0, 0.1, person) + random.normal(0, 0.2, shape)
    felt = 3.2 + random.normal(0, 0.5, person) + random.normal(0, 0.2, crowd.samples)[sample]
    felt = felt - random.normal(crowd.insight, 0.4, person) * hardness
    answers = seen.round().clip(1, OPTIONS).astype(np.intp)
    confidence = (felt + random.normal(0, 0.6, shape)).round().clip(1, LEVELS).astype(np.intp)
    table = joint(answers * (random.random(shape) < crowd.share_shown), confidence, LEVELS)
    ratings = Ratings.of_table(table, OPTIONS * LEVELS, sample)
    return ratings, ratings.with_votes(3).counts


def measured(crowd: Crowd) -> tuple[float, float, float, float]:
    """Return the truth, the coverage, the median half-width, and the share that leave out 0."""
    random = np.random.default_rng(0)
    studies, counts = zip(*(answered(crowd, random) for _ in range(STUDIES)), strict=True)
    truth = np.corrcoef(*disagreement_and_confidence(np.concatenate(counts), LEVELS))[0, 1]
    found = [correlation(ratings, LEVELS) for ratings in studies]
    low, high = np.array([(each.low, each.high) for each in found if each.low is not None]).T
    covered, decided = (low <= truth) & (truth <= high), (low > 0) | (high < 0)
    return truth, covered.mean(), np.median(high - low) / 2, decided.mean()


def main() -> None:
    rows, misses = [], 0
    for crowd in CROWDS:
        truth, coverage, half_width, decided = measured(crowd)
        misses += int(not LEAST <= coverage <= MOST)
        figures = f"{truth:z.2f}", f"{coverage:.1%}", f"{half_width:.2f}", f"{decided:.1%}"
        rows.append([*crowd, *figures])
    design = ["Samples", "Pictures of each", "People", "Insight", "Share shown"]
    print_table([*design, "True r", "Coverage", "Half-width", "Leaves out 0"], rows)
    sys.exit(f"{misses} figures miss their target." if misses else 0)


if __name__ == "__main__":
    main()
