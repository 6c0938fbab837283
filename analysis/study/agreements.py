"""The rows of the agreement table: for all answers, and for subgroups."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from analysis.agreement.coefficients import Agreement
from analysis.agreement.comparison import Comparison, between_methods
from analysis.agreement.resampling import Resampling
from analysis.study.results import Results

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
    """Of a mean over people: those whose own coefficient is undefined."""


def rows_of(results: Results, found: Comparison) -> list[AgreementRow]:
    """People among themselves, then each method against their majority."""
    raters = found.ratings.raters
    methods = zip(results.ks, found.with_majority, strict=True)
    with_majority = [AgreementRow(key, MAJORITY, each, raters, found.ties) for key, each in methods]
    return [AgreementRow(PEOPLE, PEOPLE, found.people, raters), *with_majority]


def mean_rows(results: Results) -> list[AgreementRow]:
    """The typical person, then each method against single people."""
    found = results.comparison
    means = [(PEOPLE, MAJORITY, *found.typical_person)]
    means += [(key, PEOPLE, *found.with_person(at)) for at, key in enumerate(results.ks)]
    return [
        AgreementRow(a, b, each, n, left_out=found.ratings.raters - n) for a, b, each, n in means
    ]


def pair_rows(results: Results) -> list[AgreementRow]:
    return _pair_rows(tuple((key, tuple(ks)) for key, ks in results.ks.items()), results.resampling)


@lru_cache(maxsize=32)  # no answer changes them
def _pair_rows(
    picks: tuple[tuple[str, tuple[int, ...]], ...], resampling: Resampling
) -> list[AgreementRow]:
    weights = next(resampling.item_weights(len(picks[0][1]), resampling.resamples))
    return [
        AgreementRow(a, b, between_methods(np.array(first), np.array(second), resampling, weights))
        for (a, first), (b, second) in combinations(picks, 2)
    ]


def whole_table(results: Results) -> dict[str, list[AgreementRow]]:
    """The subset `all`, under headings, with the methods closest to people first."""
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
    """By sample size, family and tag, where that sets two or more items apart; and by source."""
    members: dict[tuple[int, str, int | str], set[int]] = defaultdict(set)
    for at, (item, analysis) in enumerate(zip(results.items, results.analyses, strict=True)):
        members[0, "n", analysis.size].add(at)
        members[1, "family", item.recipe["family"]].add(at)
        for tag in item.tags:
            members[2, "tag", tag].add(at)
    people, places = results.people(), range(len(results.items))
    for (_, kind, name), own in sorted(members.items()):
        if 1 < len(own) < len(places):
            ratings = results.ratings_of(people, [at in own for at in places])
            yield f"{kind}={name}", Comparison(ratings, results.picks, results.resampling)
    sources = np.unique(results.answers.source[people])
    for source in sources if len(sources) > 1 else ():
        ratings = results.ratings_of(people & (results.answers.source == source))
        yield f"source={source}", Comparison(ratings, results.picks, results.resampling)


def by_exclusion(results: Results, excluded: bool) -> Comparison:
    ratings = results.ratings_of(results.people(excluded))
    return Comparison(ratings, results.picks, results.resampling)
