"""The parts of a study's results, each a page of the dashboard and a chapter of the report."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from analysis.agreement.threshold import THRESHOLDS
from analysis.clusters.plane_methods import PlaneMethod
from analysis.methods.kolonin import SC_THRESHOLD
from analysis.methods.registry import Method
from analysis.study import agreement_rows, quality, ranking, robustness
from analysis.study.background.background_groups import described_questions
from analysis.study.confidence.confidence_words import confidence_context
from analysis.study.curves.curve_choice import described, reported
from analysis.study.findings import findings
from analysis.study.item_result import ItemResult
from analysis.study.levels.level_page import levels_context
from analysis.study.marks.split_page import splits_context
from analysis.study.marks.split_words import split_headline
from analysis.study.preregistration.departures import departures
from analysis.study.preregistration.primary import primary_findings
from analysis.study.results import Results

MOST_DISPUTED = 8

Context = dict[str, Any]


def _overview(results: Results) -> Context:
    ranks = ranking.ranking(results)
    typical, defined = results.comparison.typical_person
    return {
        "primary": primary_findings(results),
        "departures": departures(results),
        "findings": findings(results, ranks),
        "on_splits": split_headline(results),
        "ranks": ranks,
        "typical": typical.kappa,
        "has_others": bool(typical.items),
        "left_out": results.ratings.raters - defined if defined else 0,
        "groups": [
            (
                heading,
                [(agreement_rows.label_of(results, row), row) for row in rows],
                agreement_rows.missing_from_all(rows),
            )
            for heading, rows in agreement_rows.whole_table(results).items()
        ],
    }


def _differences(results: Results) -> Context:
    ranks = ranking.ranking(results)
    pairs = groupby(ranking.differences(results, ranks), lambda each: each.first)
    return {
        "ranks": ranks,
        "groups": [(first, list(rows)) for first, rows in pairs],
        "typical": results.comparison.typical_person[0].kappa,
    }


def _subgroups(results: Results) -> Context:
    found = [(agreement_rows.ALL, results.comparison), *agreement_rows.subgroups(results)]
    subgroups = []
    for name, each in found:
        rows = sorted(agreement_rows.rows_of(results, each)[1:], key=agreement_rows.closest_first)
        labelled = [(results.labels[row.a], row.agreement) for row in rows]
        subgroups.append((name, each, labelled, agreement_rows.missing_from_all(rows)))
    return {"subgroups": subgroups, "background": described_questions(results.dataset)}


class Pick(NamedTuple):
    key: str
    label: str
    k: int
    differs: bool
    method: Method | PlaneMethod | None


def item_rows(results: Results, items: list[ItemResult]) -> list[Context]:
    options = results.dataset.options
    return [
        {
            "result": each,
            "item": each.item,
            "majority": options[each.majority - 1] if each.majority else "",
            "votes": list(zip(options, each.votes, strict=True)),
            "voters": sum(each.votes),
            "picks": [
                Pick(
                    key,
                    results.labels[key],
                    k,
                    each.parts_from_majority(key),
                    results.registry.get(key),
                )
                for key, k in each.ks.items()
            ],
        }
        for each in items
    ]


def _items(results: Results) -> Context:
    disputed = [each for each in results.by_item if each.pairs_agreeing not in {None, 1}]
    disputed.sort(key=lambda each: each.pairs_agreeing or 0)
    rows, own = item_rows(results, results.by_item), results.dataset.own_methods
    for row in rows:
        row["picks"].sort(key=lambda pick: pick.key not in own)
    return {
        "items": rows,
        "disputed": item_rows(results, disputed[:MOST_DISPUTED]),
    }


def _confusion(results: Results) -> Context:
    return {
        "partings": [
            (
                rank.label,
                [each.item for each in results.by_item if each.parts_from_majority(rank.key)],
            )
            for rank in ranking.ranking(results)
        ]
    }


def _curves(results: Results) -> Context:
    """Returns the report's chapter. The dashboard's page follows its reader's choice."""
    return {"charts": [described(results, choice) for choice in reported(results)]}


def _threshold(results: Results) -> Context:
    tuning = results.tuning
    return {
        "tuning": tuning,
        "published": SC_THRESHOLD,
        "as_published": tuning.curve[THRESHOLDS.searchsorted(SC_THRESHOLD)],
        "best": None if tuning.best is None else THRESHOLDS[tuning.best],
    }


def _robustness(results: Results) -> Context:
    runs = groupby(robustness.runs(results), lambda run: run.key)
    return {"groups": [(results.labels[key], list(own)) for key, own in runs]}


def _quality(results: Results) -> Context:
    context: Context = {key: shares(results) for key, shares in quality.MEASURES.items()}
    context["rules"] = results.dataset.exclusion_rules
    if context["excluded"]:
        both = (
            agreement_rows.rows_of(results, agreement_rows.by_exclusion(results, each))
            for each in (False, True)
        )
        pairs = zip(*both, strict=True)
        context["compared"] = [(agreement_rows.label_of(results, pair[0]), pair) for pair in pairs]
    return context


@dataclass(frozen=True)
class Section:
    title: str
    context: Callable[[Results], Context]
    needs: tuple[str, ...] = ("methods",)
    """The parts of analysis.study.picks.method_runs that it reads."""


SECTIONS = {
    "overview": Section("Findings", _overview),
    "differences": Section("Differences", _differences),
    "splits": Section("Splits", splits_context),
    "subgroups": Section("Subgroups", _subgroups),
    "curves": Section("Curves", _curves),
    "confidence": Section("Confidence", confidence_context),
    "levels": Section("Levels", levels_context),
    "items": Section("Items", _items),
    "confusion": Section("Confusion", _confusion),
    "threshold": Section("SC+’s threshold", _threshold),
    "robustness": Section("Robustness", _robustness, ("methods", "seeds")),
    "quality": Section("Quality", _quality),
}
