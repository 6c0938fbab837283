"""The rows of the agreement table: for all answers, and for subgroups."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from analysis.agreement.coefficients import Agreement
from analysis.agreement.comparison import Comparison, between_methods
from analysis.agreement.resampling import Estimate, Resampling
from analysis.study.background.background_groups import background_groups
from analysis.study.background.rule_of_five import LEAST_SHARING
from analysis.study.results import Results
from generator.factors import Level
from generator.levels import level_text

ALL, WITH_EXCLUDED = "all", "with_excluded"
PEOPLE, MAJORITY = "people", "majority"


@dataclass(frozen=True)
class AgreementRow:
    a: str
    b: str
    agreement: Agreement
    respondents: int = 0
    ties: int | None = None
    left_out: int | None = None
    """For a mean over people, how many have no coefficient of their own."""


def rows_of(results: Results, found: Comparison) -> list[AgreementRow]:
    """Returns people among themselves, then each method against their majority."""
    methods, voters = zip(results.ks, found.with_majority, strict=True), found.voted.raters
    with_majority = [AgreementRow(key, MAJORITY, each, voters, found.ties) for key, each in methods]
    people = found.people
    if not results.dataset.answers_are_counts:  # then they have no order
        people = replace(people, alpha_ordinal=Estimate(None))
    return [AgreementRow(PEOPLE, PEOPLE, people, found.ratings.raters), *with_majority]


def mean_rows(results: Results) -> list[AgreementRow]:
    """Returns the typical person, then each method against single people."""
    found = results.comparison
    means = [(PEOPLE, MAJORITY, *found.typical_person)]
    means += [(key, PEOPLE, *found.with_person(at)) for at, key in enumerate(results.ks)]
    return [
        AgreementRow(a, b, each, n, left_out=found.ratings.raters - n) for a, b, each, n in means
    ]


def pair_rows(results: Results) -> list[AgreementRow]:
    picks = tuple((key, tuple(ks)) for key, ks in results.ks.items())
    return _pair_rows(picks, tuple(results.dataset.samples), results.resampling)


@lru_cache(maxsize=32)  # no answer changes them
def _pair_rows(
    picks: tuple[tuple[str, tuple[int, ...]], ...], samples: tuple[int, ...], resampling: Resampling
) -> list[AgreementRow]:
    return [
        AgreementRow(
            a, b, between_methods(np.array(first), np.array(second), np.array(samples), resampling)
        )
        for (a, first), (b, second) in combinations(picks, 2)
    ]


def whole_table(results: Results) -> dict[str, list[AgreementRow]]:
    """Returns the subset `all`, under headings, with the methods closest to people first."""
    people, *with_majority = rows_of(results, results.comparison)
    typical, *with_person = mean_rows(results)
    return {
        f"Each method against the {results.majority}": sorted(with_majority, key=closest_first),
        results.who.capitalize(): [people, typical],
        f"Each method against single {results.who}, averaged": sorted(
            with_person, key=closest_first
        ),
        "Pairs of methods": pair_rows(results),
    }


def missing_from_all(rows: list[AgreementRow]) -> str:
    """Returns what is missing, if these rows of methods all lack every figure for one reason."""
    if any(row.a == PEOPLE or row.agreement.raw_agreement.value for row in rows):
        return ""
    reasons = {row.agreement.reason if row.agreement.kappa.value is None else "" for row in rows}
    return reasons.pop() if len(reasons) == 1 else ""


def closest_first(row: AgreementRow) -> float:
    kappa = row.agreement.kappa.value
    return float("inf") if kappa is None else -round(kappa, 9)


def label_of(results: Results, row: AgreementRow) -> str:
    if row.a == PEOPLE:
        among = f"{results.who} among themselves".capitalize()
        return (
            among if row.b == PEOPLE else f"{results.typical} and the others’ majority".capitalize()
        )
    names = {MAJORITY: f"the {results.majority}", PEOPLE: f"single {results.who}"} | results.labels
    return f"{names[row.a]} and {names[row.b]}"


def subgroups(results: Results) -> Iterator[tuple[str, Comparison]]:
    """Yields those by factor and tag that set two or more items apart, then by people."""
    members: dict[tuple[int, str, Level], set[int]] = defaultdict(set)
    for at, item in enumerate(results.items):
        for order, (factor, levels) in enumerate(results.factors.items()):
            if (level := levels[at]) is not None:
                members[order, factor, level].add(at)
        for tag in item.tags:
            members[len(results.factors), "tag", tag].add(at)
    people, places = results.people(), range(len(results.items))
    for (_, kind, name), own in sorted(members.items()):
        if 1 < len(own) < len(places):
            yield f"{kind}={level_text(name)}", results.compare(people, np.isin(places, list(own)))
    source = results.dataset.respondents.source
    if len(sources := np.unique(source[people])) > 1:
        for each in sources:
            yield f"source={each}", results.compare(people & (source == each))
    if len(wave := results.dataset.respondents.wave) and len(waves := np.unique(wave[people])) > 1:
        for each in filter(None, waves):
            yield f"wave={each}", results.compare(people & (wave == each))
    for name, its_people in background_groups(results.dataset):
        found = results.compare(its_people)
        # Where people met different items, agreement and a majority rest on only some of them.
        behind = found.ratings.with_votes(2).raters, found.voted.raters
        if not any(0 < count < LEAST_SHARING for count in behind):
            yield name, found
    for name, (its_people, its_items) in results.dataset.studies.items():
        yield f"study={name}", results.compare(people & its_people, its_items)


def by_exclusion(results: Results, excluded: bool) -> Comparison:
    """Returns the comparison with or without the excluded, whatever the options say."""
    if excluded == results.options.excluded:
        return results.comparison
    return results.compare(results.people(excluded))
