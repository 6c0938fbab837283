"""The tables that a study exports. Each yields its header, then its rows."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TextIO

from analysis.agreement import band
from analysis.methods import METHODS
from analysis.results import Results, as_answer
from generator.stimuli import values_of
from survey.models import OPTIONS

Rows = Iterator[Sequence[object]]


def _agreement(results: Results) -> Rows:
    yield [
        *("subset", "a", "b", "items", "respondents", "kappa", "alpha"),
        *("kappa_band", "alpha_band", "ties", "undefined_because", "simulated"),
    ]
    for row in results.comparisons:
        found = row.agreement
        yield [
            *("all", row.a, row.b, found.items, row.respondents, found.kappa, found.alpha),
            *(band(found.kappa), band(found.alpha), row.ties, found.reason),
            results.study.simulated,
        ]


def _items(results: Results) -> Rows:
    votes = [f"votes_{option}" for option in OPTIONS]
    yield ["item", "family", "n", "bins", *votes, "majority", "tied", *METHODS, "simulated"]
    for each in results.by_item:
        item = each.item
        yield [
            *(item.name, item.recipe["family"], item.recipe["n"], item.bins),
            *(*each.votes, each.majority, each.tied),
            *(pick.k for pick in each.picks.values()),
            results.study.simulated,
        ]


def _choices(results: Results) -> Rows:
    yield ["item", "method", "k", "answer", "centers"]
    for each in results.by_item:
        for key, pick in each.picks.items():
            yield [each.item.name, key, pick.k, as_answer(pick.k), list(pick.centers)]


def _metrics(results: Results) -> Rows:
    yield ["item", "k", "sc", "ncd", "ncdc", "dip", "dip_p"]
    for each in results.by_item:
        for at in each.sweep.partitions:
            yield [each.item.name, at.k, at.sc, at.ncd, at.ncdc, each.sweep.dip, each.sweep.dip_p]


def _stimuli(results: Results) -> Rows:
    yield ["item", "value"]
    for item in results.items:
        yield from ([item.name, value] for value in values_of(item).tolist())


def _responses(results: Results) -> Rows:
    yield ["respondent", "item", "answer", "date", "finished", "source"]
    yield from (
        results.stored.order_by("respondent__label", "item__position")
        .values_list(
            *("respondent__label", "item__name", "value", "date"),
            *("respondent__finished", "respondent__source"),
        )
        .iterator()
    )


def _ratings(results: Results) -> Rows:
    yield ["respondent", *(item.name for item in results.items)]
    answers = results.counted.order_by("respondent__label")
    rows = answers.values_list("respondent__label", "item", "value").iterator()
    for label, own in groupby(rows, key=itemgetter(0)):
        given = {item: value for _, item, value in own}
        yield [label, *(given.get(item.pk) for item in results.items)]


@dataclass(frozen=True)
class Table:
    content: str
    rows: Callable[[Results], Rows]


TABLES = {
    "agreement": Table("κ and α for each comparison", _agreement),
    "items": Table("Each item's votes, majority and picks", _items),
    "choices": Table("Each method's pick and centres for each item", _choices),
    "metrics": Table("SC, NCD and NCDC for each item and K, with the dip test", _metrics),
    "stimuli": Table("The values behind the histograms", _stimuli),
    "responses": Table("Every stored answer, unfinished respondents' too", _responses),
    "ratings": Table("A row per counted respondent, a column per item", _ratings),
}


def write_csv(results: Results, table: str, output: TextIO) -> None:
    rows = TABLES[table].rows(results)
    csv.writer(output, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run such text as a formula.
        return "'" + value if value.startswith(("=", "+", "-", "@")) else value
    if isinstance(value, bool):
        return "true" if value else "false"
    return value
