"""What the page and the report say about the levels of a factor."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from analysis.agreement.resampling import Estimate
from analysis.study.agreement_rows import PEOPLE
from analysis.study.curves.curve_choice import texts_of
from analysis.study.dataset import IMPORTED
from analysis.study.findings import findings, joined, respondents_of
from analysis.study.levels.level_comparison import (
    KAPPA,
    SHARE,
    ComparedFactor,
    LevelDifference,
    compared_factors,
)
from analysis.study.ranking import Rank
from analysis.study.results import Results
from generator.errors import counted


def levels_context(results: Results) -> dict[str, Any]:
    factors = [_described(factor) for factor in compared_factors(results)]
    with_figure = next((each["name"] for each in factors if each["points"]), None)
    return {"factors": factors, "with_figure": with_figure}


def _described(factor: ComparedFactor) -> dict[str, Any]:
    results, levels = factor.results, factor.levels
    pairs = groupby(factor.differences, lambda each: (each.first, each.second))
    ranks = [{rank.key: rank for rank in level.ranks} for level in levels]
    return {
        "name": factor.name,
        "is_between": factor.is_between,
        "sentences": list(_differing(factor)),
        "basis": [*_who_met(factor), *_what_differs(factor)],
        "levels": [
            {
                "name": level.name,
                "ratings": level.comparison.ratings,
                "met": factor.met(level),
                "kappa": level.comparison.people.kappa,
                "share": level.figures[SHARE].estimates[0].value
                if SHARE in level.figures
                else None,
                "headline": findings(level.results, level.ranks)[0],
            }
            for level in levels
        ],
        "points": [
            (along, [(at, texts_of(each.people.turning.point, "")) for at, each in panels.items()])
            for along, panels in factor.curves.items()
        ],
        "pairs": [(*names, _rows(results, list(own))) for names, own in pairs],
        "ranking": [
            (results.labels[key], [own[key] for own in ranks])
            for key in sorted(results.ks, key=lambda key: -_mean_kappa(ranks, key))
        ],
        "has_majority": any(level.comparison.voted.items for level in levels),
    }


def _mean_kappa(ranks: list[dict[str, Rank]], key: str) -> float:
    return round(float(np.mean([own[key].majority.value or 0 for own in ranks])), 9)


def _rows(results: Results, found: list[LevelDifference]) -> dict[str, list[Any]]:
    rows: dict[str, list[Any]] = {"people": [], "methods": []}
    for each in found:
        texts = [_texts(each, estimate) for estimate in each.verdict.gap]
        label = _measure(results, each) if each.who == PEOPLE else results.labels[each.who]
        rows["people" if each.who == PEOPLE else "methods"].append((label, each.verdict, *texts))
    return rows


def _measure(results: Results, found: LevelDifference) -> str:
    if found.measure == KAPPA:
        return f"κ among {results.who}"
    if found.measure == SHARE:
        return "the share who see more than one"
    return f"the turning point along {found.along}"


def _texts(found: LevelDifference, estimate: Estimate) -> tuple[str, str]:
    """Returns the value and its interval."""
    if found.along or estimate.value is None:
        return texts_of(estimate, "+")

    def text(number: float | None) -> str:
        shown = f"{100 * (number or 0):+z.0f}" if found.measure == SHARE else f"{number or 0:+z.2f}"
        return shown.replace("-", "−")

    limits = estimate.reason or f"{text(estimate.low)} to {text(estimate.high)}"
    return text(estimate.value) + "\xa0points" * (found.measure == SHARE), limits


def _differing(factor: ComparedFactor) -> Iterator[str]:
    """Yields the findings on people, the headline first."""
    results = factor.results
    found = [each for each in factor.differences if each.who == PEOPLE]
    judged = [each for each in found if not each.verdict.reason]
    if not judged:
        yield f"No verdict yet: {found[0].verdict.reason}."
        return
    measures = {_measure(results, each): False for each in judged}
    measures |= {_measure(results, each): True for each in judged if each.verdict.is_decided}
    if differing := [name for name, differs in measures.items() if differs]:
        yield f"The levels of {factor.name} differ in {joined(differing)}."
    for name in differing:
        own = [
            each for each in judged if each.verdict.is_decided and _measure(results, each) == name
        ]
        yield f"{name.replace('the ', 'The ', 1)} is higher {_above(factor.name, own)}."
    if alike := [name for name, differs in measures.items() if not differs]:
        yield f"The data cannot separate the levels of {factor.name} in {joined(alike, 'or')}."


def _above(factor: str, found: list[LevelDifference]) -> str:
    """Returns which levels lie above which, naming together those above the same ones."""
    below: dict[str, list[str]] = {}
    for each in found:
        is_first = (each.verdict.gap.alone.value or 0) > 0
        higher, lower = (each.first, each.second) if is_first else (each.second, each.first)
        below.setdefault(higher, []).append(lower)
    above: dict[str, list[str]] = {}
    for higher, lowers in below.items():
        above.setdefault(joined(lowers, "or"), []).append(higher)
    return "; ".join(
        f"where {factor} is {joined(highers, 'or')} than where it is {lowers}"
        for lowers, highers in above.items()
    )


def _who_met(factor: ComparedFactor) -> Iterator[str]:
    results = factor.results
    if factor.met_several:
        yield f"{respondents_of(results, factor.met_several)} met more than one level."
    elif results.ratings.raters:
        yield "Each respondent met one level."
    dealt = factor.is_between and len(results.dataset.studies) < 2
    imported = int((results.people() & (results.dataset.respondents.source == IMPORTED)).sum())
    if results.ratings.raters and not factor.met_several and not dealt:
        yield "They were not all assigned in one study, so the groups may differ in who took part."
    elif factor.is_between and imported:
        yield f"{imported:,} were imported, and so were not assigned their level here."


def _what_differs(factor: ComparedFactor) -> Iterator[str]:
    results = factor.results
    samples = [set(results.dataset.samples[level.items].tolist()) for level in factor.levels]
    if shared := set.intersection(*samples):
        every = set.union(*samples)
        if shared == every:
            yield f"All levels show the same {counted(len(every), 'sample')}."
        else:
            yield f"The levels show different samples, with {len(shared):,} common to them all."
    if factor.confounders:
        yield (
            f"The levels also differ in their mix of {joined(factor.confounders)}, "
            f"so a difference may not come from {factor.name}."
        )
    if lacking := results.factors[factor.name].count(None):
        yield f"Left out for having no {factor.name}: {counted(lacking, 'item')}."
