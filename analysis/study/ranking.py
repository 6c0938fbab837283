"""The methods in order, and the verdicts on their differences from each other and from a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, TypeVar

from analysis.agreement.comparison import Gap
from analysis.agreement.resampling import Estimate
from analysis.study.agreement_rows import closest_first, rows_of
from analysis.study.results import Results

SEPARATED, NOT_SEPARATED, SAME_ANSWERS = "separated", "cannot be separated", "same answers"
BETTER, WORSE = "better", "worse"
UNDEFINED, NO_VERDICT = "undefined", "no verdict"
IN_SAMPLE = "the lead of an in-sample method is no evidence"

Place = TypeVar("Place")


@dataclass(frozen=True)
class Verdict:
    gap: Gap
    word: str
    reason: str = ""
    """Why there is no verdict."""

    @property
    def is_decided(self) -> bool:
        return self.word in {SEPARATED, BETTER, WORSE}


@dataclass(frozen=True)
class Rank:
    """A method's place, with its κ against the majority, single people and the others' majority."""

    key: str
    label: str
    index: int
    rank: int | None
    """An in-sample method has none, and no method has one unless the first beats chance."""
    majority: Estimate
    person: Estimate
    others: Estimate
    lead: Verdict
    """On `others`, less the typical person's."""


@dataclass(frozen=True)
class Difference(Generic[Place]):
    first: Place
    second: Place
    verdict: Verdict


def ranking(results: Results) -> list[Rank]:
    """Returns the methods by their κ with the majority."""
    found = results.comparison
    rows = rows_of(results, found)[1:]
    in_sample = [row.a in results.in_sample for row in rows]
    places = ranks_by(list(map(closest_first, rows)), in_sample, found.beats_chance)
    return [
        Rank(
            rows[at].a,
            results.labels[rows[at].a],
            at,
            rank,
            found.with_majority[at].kappa,
            found.with_person(at)[0].kappa,
            found.with_others(at)[0].kappa,
            lead_verdict(found.lead_over_person(at), in_sample[at], found.missing),
        )
        for at, rank in places.items()
    ]


def ranks_by(
    scores: Sequence[float], in_sample: Sequence[bool], beats_chance: Callable[[int], bool]
) -> dict[int, int | None]:
    """Returns each method's rank by its index, from the lowest score. Equal ones share a rank."""
    order = sorted(range(len(scores)), key=scores.__getitem__)
    rivals = [at for at in order if not in_sample[at]]
    if rivals and not beats_chance(rivals[0]):
        rivals = []
    return {
        at: 1 + sum(scores[each] < scores[at] for each in rivals) if at in rivals else None
        for at in order
    }


def difference(results: Results, first: Rank, second: Rank) -> Verdict:
    """Returns the verdict on two methods, of which the first has the higher κ."""
    found = results.comparison
    gap = found.difference(first.index, second.index)
    if (
        gap.alone.value is not None
        and (found.picks[first.index] == found.picks[second.index]).all()
    ):
        return Verdict(gap, SAME_ANSWERS)
    return _withheld(gap, first.key in results.in_sample, found.missing) or Verdict(
        gap, SEPARATED if found.is_ahead(first.index, second.index) else NOT_SEPARATED
    )


def differences(results: Results, ranks: list[Rank]) -> list[Difference[Rank]]:
    return [Difference(*pair, difference(results, *pair)) for pair in combinations(ranks, 2)]


def lead_verdict(gap: Gap, in_sample: bool, missing: str) -> Verdict:
    """Returns the verdict on a method against the typical person."""
    word = BETTER if (gap.alone.value or 0) > 0 else WORSE
    return _withheld(gap, in_sample, missing) or Verdict(
        gap, word if gap.among_all.excludes_zero else NOT_SEPARATED
    )


def pair_verdict(gap: Gap, in_sample: bool = False, missing: str = "") -> Verdict:
    """Returns whether the interval that holds among all pairs separates two figures."""
    return _withheld(gap, in_sample, missing) or Verdict(
        gap, SEPARATED if gap.among_all.excludes_zero else NOT_SEPARATED
    )


def _withheld(gap: Gap, in_sample: bool, missing: str) -> Verdict | None:
    """Returns why a method's lead gets no verdict, if it gets none. `missing` is of evidence."""
    if gap.alone.value is None:
        return Verdict(gap, UNDEFINED, gap.alone.reason)
    is_flattered = in_sample and gap.alone.value > 0
    reason = missing or gap.alone.reason or IN_SAMPLE * is_flattered
    return Verdict(gap, NO_VERDICT, reason) if reason else None
