"""The methods in the order of their breaks' agreement with people's marks, with the verdicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from analysis.splits.standing import AMONG_PEOPLE, Closeness, Standing
from analysis.study.ranking import (
    NOT_SEPARATED,
    SAME_ANSWERS,
    SEPARATED,
    Verdict,
    lead_verdict,
    withheld_verdict,
)
from analysis.study.results import Results
from generator.levels import level_text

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
    scores = [-round(each.rand.value or 0, 9) for each in found.closeness]
    order = sorted(range(len(keys)), key=scores.__getitem__)
    rivals = [at for at in order if keys[at] not in results.in_sample]
    if rivals and not found.is_above_zero(rivals[0]):
        rivals = []
    return [
        SplitRank(
            keys[at],
            results.labels[keys[at]],
            at,
            1 + sum(scores[each] < scores[at] for each in rivals) if at in rivals else None,
            found.closeness[at],
            lead_verdict(
                found.difference(at, AMONG_PEOPLE), keys[at] in results.in_sample, found.missing
            ),
        )
        for at in order
    ]


def split_difference(results: Results, first: SplitRank, second: SplitRank) -> Verdict:
    """Returns the verdict on two methods, of which the first has the higher index."""
    found = results.marked.standing
    gap = found.difference(first.index, second.index)
    if found.score_alike(first.index, second.index):
        return Verdict(gap, SAME_ANSWERS)
    return withheld_verdict(gap, first.key in results.in_sample, found.missing) or Verdict(
        gap, SEPARATED if gap.among_all.excludes_zero else NOT_SEPARATED
    )


def split_differences(results: Results) -> Iterator[tuple[SplitRank, SplitRank, Verdict]]:
    for first, second in combinations(split_ranking(results), 2):
        yield first, second, split_difference(results, first, second)


def without_breaks(results: Results) -> list[str]:
    """Returns the keys of the methods that give only a count."""
    return [key for key in results.ks if key not in results.marked.breaks]


def split_levels(results: Results) -> Iterator[tuple[str, str, Standing]]:
    """Yields each chart, and each level between respondents, with the figures on its items."""
    for factor in dict.fromkeys([results.dataset.between, "chart"]):
        levels = results.factors.get(factor, [])
        for level in sorted({each for each in levels if each is not None}):
            own = [at for at, each in enumerate(levels) if each == level]
            yield factor, level_text(level), results.marked.standing_on(own)
