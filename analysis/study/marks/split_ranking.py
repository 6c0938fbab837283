"""The methods in the order of their breaks' agreement with people's marks, with the verdicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from analysis.splits.standing import AMONG_PEOPLE, Closeness, Standing
from analysis.study.ranking import (
    SAME_ANSWERS,
    Difference,
    Verdict,
    lead_verdict,
    pair_verdict,
    ranks_by,
)
from analysis.study.results import Results

ONLY_A_COUNT = "it gives only a count"


@dataclass(frozen=True)
class SplitRank:
    key: str
    label: str
    index: int
    rank: int | None
    """An in-sample method has none, and no method has one without the evidence for a verdict."""
    closeness: Closeness
    lead: Verdict
    """Its index, less the typical person's."""


def split_ranking(results: Results, standing: Standing | None = None) -> list[SplitRank]:
    """Returns the methods with breaks, by their index on all items or in another standing."""
    keys, found = list(results.marked.breaks), standing or results.marked.standing
    scores = [-round(each.rand.value or 0, 9) for each in found.closeness[:AMONG_PEOPLE]]
    in_sample = [key in results.in_sample for key in keys]
    return [
        SplitRank(
            keys[at],
            results.labels[keys[at]],
            at,
            rank,
            found.closeness[at],
            lead_verdict(found.difference(at, AMONG_PEOPLE), in_sample[at], found.missing),
        )
        for at, rank in ranks_by(scores, in_sample, found.is_above_zero).items()
    ]


def split_difference(results: Results, first: SplitRank, second: SplitRank) -> Verdict:
    """Returns the verdict on two methods, of which the first has the higher index."""
    found = results.marked.standing
    gap = found.difference(first.index, second.index)
    if found.score_alike(first.index, second.index):
        return Verdict(gap, SAME_ANSWERS)
    return pair_verdict(gap, first.key in results.in_sample, found.missing)


def split_differences(results: Results) -> Iterator[Difference[SplitRank]]:
    for first, second in combinations(split_ranking(results), 2):
        yield Difference(first, second, split_difference(results, first, second))


def without_breaks(results: Results) -> list[str]:
    """Returns the keys of the methods that give only a count."""
    return [key for key in results.ks if key not in results.marked.breaks]


def split_levels(results: Results) -> Iterator[tuple[str, str, Standing]]:
    """Yields each chart, and each level between respondents, with the figures on its items."""
    for factor, levels in results.compared_levels.items():
        for level, items in levels.items():
            yield factor, level, results.marked.standing_on(np.flatnonzero(items).tolist())
