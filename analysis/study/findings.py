"""The sentences that open a study's results: what its answers show, or what they still lack."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from analysis.agreement.coefficients import band
from analysis.agreement.least_evidence import LEAST_VOTES, SAME_MAJORITY
from analysis.agreement.resampling import Estimate
from analysis.study.ranking import Rank, difference
from analysis.study.results import Results
from generator.errors import counted, listed


def findings(results: Results, ranks: list[Rank]) -> list[str]:
    """Returns the sentences, the headline first."""
    people = [*_among_people(results), *_pooled_levels(results)]
    if not ranks:
        return people
    if winners := [each for each in ranks if each.rank == 1]:
        sentences = [*_best(results, winners, ranks), _beside_a_person(results, winners[0])]
    else:
        sentences = [_why_no_winner(results, ranks)]
    flattered = threshold_caveat(results) if results.comparison.voted.items else []
    return [*sentences, *flattered, *_left_out(results, ranks), *people]


def threshold_caveat(results: Results) -> list[str]:
    """Returns a warning if the paper's threshold is scored on the items that suggested it."""
    names = [results.labels[key] for key in ("sc_plus", "sc_dip") if key in results.ks]
    if not (names and results.has_published_items):
        return []
    return [
        f"Kolonin (2025) chose the threshold of {joined(names)} on the published items, which "
        "this study uses, so expect less agreement on new ones."
    ]


def items_and_samples(items: int, samples: int) -> str:
    return counted(items, "item") + (f" of {counted(samples, 'sample')}" if samples < items else "")


def respondents_of(results: Results, count: int) -> str:
    return counted(count, "simulated respondent" if results.dataset.simulated else "respondent")


def respondents_on(results: Results, raters: int, items: int, samples: int) -> str:
    return f"{respondents_of(results, raters)} on {items_and_samples(items, samples)}"


def majority_of(results: Results) -> str:
    voted = results.comparison.voted
    return f"the majority of {respondents_on(results, voted.raters, voted.items, voted.samples)}"


def not_ranked(results: Results, keys: Iterable[str]) -> Iterator[str]:
    """Yields the sentence on those of these methods that are in-sample."""
    if tuned := [results.labels[key] for key in keys if key in results.in_sample]:
        yield f"Listed but not ranked, since made with these items in view: {joined(tuned)}."


def _why_no_winner(results: Results, ranks: list[Rank]) -> str:
    if (missing := results.comparison.missing) == SAME_MAJORITY:
        return f"No verdict: {missing}, so κ cannot tell the methods apart."
    if missing:
        return f"No verdict yet: {missing}."
    if all(each.key in results.in_sample for each in ranks):
        return "No verdict: every method is in-sample."
    tried = ", given how many were tried" if len(ranks) > 1 else ""
    return (
        f"{'In-sample methods aside, no' if results.in_sample else 'No'} method is shown to agree "
        f"better than chance with {majority_of(results)}{tried}."
    )


def _best(results: Results, winners: list[Rank], ranks: list[Rank]) -> Iterator[str]:
    best, names = winners[0], joined([each.label for each in winners])
    rest = [each for each in ranks if each.rank not in {None, 1}]
    close = [each.label for each in rest if not difference(results, best, each).is_decided]
    if len(winners) > 1:
        claim = "tie for the highest score"
    elif rest:
        claim = "scores highest" if close else f"is closest to {results.who}"
    else:
        claim = "agrees better than chance"
    aside = "In-sample methods aside, " if results.in_sample else ""
    yield f"{aside}{names} {claim}: {brief(best.majority)} with {majority_of(results)}."
    if close:
        yield (
            f"The data cannot separate {best.label} from {joined(close, 'or')}, so it does not "
            f"show which is closest to {results.who}."
        )
    elif rest:
        yield f"The data separates {best.label} from every ranked method behind it."


def _beside_a_person(results: Results, best: Rank) -> str:
    if best.lead.reason:
        return f"{best.label} cannot be compared with a {results.typical} yet: {best.lead.reason}."
    verdict = "a difference that the data cannot tell from none"
    if best.lead.is_decided:
        verdict = f"so it does {best.lead.word}"
    return (
        f"Like for like, against the majority of the other respondents, {best.label} scores "
        f"{best.others.value:z.2f} and a {results.typical} "
        f"{results.comparison.typical_person[0].kappa.value:z.2f}, {verdict}."
    )


def _left_out(results: Results, ranks: list[Rank]) -> Iterator[str]:
    if not (voted := results.comparison.voted.items):
        return
    yield from not_ranked(results, (each.key for each in ranks))
    if lacking := len(results.items) - voted:
        yield f"Left out for having under {LEAST_VOTES} votes: {counted(lacking, 'item')}."


def _among_people(results: Results) -> Iterator[str]:
    people, who = results.comparison.people, respondents_of(results, results.ratings.raters)
    if people.kappa.value is None:
        yield f"Agreement among {who} is undefined: {people.kappa.reason}."
    else:
        items = items_and_samples(people.items, people.samples)
        yield f"Among the {who}, {brief(people.kappa)} on {items}{_in_words(people.kappa)}."
    yield from people.notes


def _pooled_levels(results: Results) -> Iterator[str]:
    if (factor := results.dataset.between) in results.factors:
        yield (
            f"The factor {factor} was set between respondents. These figures are over all its "
            "levels together, each item judged by those who saw it. The page Levels compares them."
        )


def _in_words(kappa: Estimate) -> str:
    """Returns the words for the interval's ends, since the estimate's alone claims too much."""
    low, high = (band(replace(kappa, value=end)) for end in (kappa.low, kappa.high))
    if low == high:
        return low and f", which is {low}"
    return f", which is anywhere from {low} to {high}"


def brief(kappa: Estimate, name: str = "κ\xa0=\xa0") -> str:
    limits = kappa.reason or f"95% interval {kappa.low:z.2f} to {kappa.high:z.2f}"
    return f"{name}{kappa.value:z.2f} ({limits})".replace("-", "−")


def joined(names: list[str], word: str = "and") -> str:
    return f"{listed(names[:-1], len(names))} {word} {names[-1]}" if names[1:] else names[0]
