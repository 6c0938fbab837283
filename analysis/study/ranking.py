"""Which method is closest to people, how sure that is, and whether it is as good as a person."""

from dataclasses import dataclass
from itertools import combinations

from analysis.agreement.resampling import Estimate
from analysis.study.agreement_rows import closest_first, rows_of
from analysis.study.results import Results
from generator.errors import counted, listed


@dataclass(frozen=True)
class Rank:
    """A method's place, with its κ against the majority, single people and the others' majority."""

    key: str
    label: str
    index: int
    rank: int | None
    majority: Estimate
    person: Estimate
    others: Estimate
    lead: Estimate
    """This is `others`, less the typical person's."""


@dataclass(frozen=True)
class Difference:
    first: Rank
    second: Rank
    estimate: Estimate
    same_picks: bool

    @property
    def verdict(self) -> str:
        if self.estimate.value is None:
            return "undefined"
        if self.same_picks:
            return "same answers"
        return "separated" if self.estimate.excludes_zero else "cannot be separated"


def ranking(results: Results) -> list[Rank]:
    """Returns the methods by their κ with the majority. Equal ones share a rank."""
    found = results.comparison
    rows = rows_of(results, found)[1:]
    scores = list(map(closest_first, rows))
    return [
        Rank(
            rows[at].a,
            results.labels[rows[at].a],
            at,
            None if scores[at] == float("inf") else 1 + sum(each < scores[at] for each in scores),
            found.with_majority[at].kappa,
            found.with_person(at)[0].kappa,
            found.with_others(at)[0].kappa,
            found.lead_over_person(at),
        )
        for at in sorted(range(len(rows)), key=scores.__getitem__)
    ]


def difference(results: Results, first: Rank, second: Rank) -> Difference:
    found = results.comparison
    same = bool((found.picks[first.index] == found.picks[second.index]).all())
    return Difference(first, second, found.difference(first.index, second.index), same)


def differences(results: Results, ranks: list[Rank]) -> list[Difference]:
    return [difference(results, *pair) for pair in combinations(ranks, 2)]


def findings(results: Results, ranks: list[Rank]) -> list[str]:
    """Returns sentences on which method is best, how surely, and how it compares with a person."""
    if not ranks:
        return []
    ratings, best = results.ratings, ranks[0]
    if best.rank is None or any(each.rank is None for each in ranks):
        reason = next(each.majority.reason for each in ranks if each.rank is None)
        return [f"The methods cannot be ranked yet: agreement is undefined where {reason}."]
    winners = [each.label for each in ranks if each.rank == 1]
    kind = "simulated respondent" if results.dataset.simulated else "respondent"
    sentences = [
        f"{_joined(winners)} {'is' if len(winners) == 1 else 'are'} closest to {results.who}: "
        f"κ\xa0=\xa0{_brief(best.majority)} with the majority of {counted(ratings.raters, kind)} "
        f"on {counted(ratings.items, 'item')}."
    ]
    if best.majority.low is not None and best.majority.low <= 0:
        sentences.append("Even that is not shown to be better than chance.")
    rest = [difference(results, best, each) for each in ranks if each.rank != 1]
    if close := [each.second.label for each in rest if not each.estimate.excludes_zero]:
        sentences.append(f"The data cannot separate {best.label} from {_joined(close, 'or')}.")
    elif rest:
        sentences.append(f"The data separates {best.label} from every method behind it.")

    typical = results.comparison.typical_person[0].kappa
    if best.lead.value is None:
        sentences.append(
            f"How it compares with a {results.typical} is undefined: {best.lead.reason}."
        )
    else:
        verdict = "a difference that the data cannot tell from none"
        if best.lead.excludes_zero:
            verdict = f"so it does {'better' if (best.lead.low or 0) > 0 else 'worse'}"
        sentences.append(
            f"Like for like, {best.label} scores {best.others.value:.2f} and a {results.typical} "
            f"{typical.value:.2f}, {verdict}."
        )
    return sentences


def _brief(estimate: Estimate) -> str:
    if estimate.low is None:
        return f"{estimate.value:.2f}"
    return f"{estimate.value:.2f} (95% interval {estimate.low:.2f} to {estimate.high:.2f})"


def _joined(names: list[str], word: str = "and") -> str:
    return f"{listed(names[:-1], len(names))} {word} {names[-1]}" if names[1:] else names[0]
