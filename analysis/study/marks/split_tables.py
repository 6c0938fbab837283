"""The tables of the splits' results. Each yields its header, then its rows."""

from collections.abc import Iterator, Sequence

from analysis.agreement.resampling import Estimate
from analysis.splits.standing import AMONG_PEOPLE, Closeness, Standing
from analysis.study.agreement_rows import PEOPLE
from analysis.study.curves.curve_tables import limited
from analysis.study.marks.marked_study import asks_splits
from analysis.study.marks.split_ranking import (
    ONLY_A_COUNT,
    split_differences,
    split_levels,
    split_ranking,
    without_breaks,
)
from analysis.study.results import Results

Rows = Iterator[Sequence[object]]

RAND = ["rand", "rand_low", "rand_high"]
NEARNESS = ["distance", "missed", "extra"]
RANKING = [
    *("rank", "method", *RAND, *NEARNESS),
    *("lead_over_person", "lead_over_person_low", "lead_over_person_high"),
    *("simultaneous_low", "simultaneous_high", "verdict", "undefined_because"),
    *("items", "samples", "respondents", "in_sample", "simulated"),
]


def _nearness(found: Closeness) -> list[float | None]:
    return [found.distance, found.missed, found.extra]


def _ranked(results: Results, standing: Standing) -> Rows:
    def row(rank: int | None, key: str, found: Closeness, lead: list[object], why: str) -> Rows:
        yield [
            *(rank, key, *limited(found.rand), *_nearness(found), *lead, found.rand.reason or why),
            *(len(standing.items), standing.samples, standing.raters),
            *(key in results.in_sample, results.dataset.simulated),
        ]

    for each in split_ranking(results, standing):
        alone, among_all = each.lead.gap
        lead: list[object] = [*limited(alone), among_all.low, among_all.high, each.lead.word]
        yield from row(each.rank, each.key, each.closeness, lead, each.lead.reason)
    for key in without_breaks(results):
        yield from row(None, key, Closeness(Estimate(None)), [None] * 6, ONLY_A_COUNT)
    yield from row(None, PEOPLE, standing.closeness[AMONG_PEOPLE], [None] * 6, "")


def split_ranking_table(results: Results) -> Rows:
    yield RANKING
    yield from _ranked(results, results.marked.standing)


def split_levels_table(results: Results) -> Rows:
    yield ["factor", "level", *RANKING]
    for factor, level, standing in split_levels(results):
        yield from ([factor, level, *row] for row in _ranked(results, standing))


def split_differences_table(results: Results) -> Rows:
    yield [
        *("a", "b", "difference", "difference_low", "difference_high"),
        *("simultaneous_low", "simultaneous_high", "verdict", "undefined_because", "simulated"),
    ]
    for each in split_differences(results):
        verdict, (alone, among_all) = each.verdict, each.verdict.gap
        yield [
            *(each.first.key, each.second.key, *limited(alone), among_all.low, among_all.high),
            *(verdict.word, verdict.reason or alone.reason, results.dataset.simulated),
        ]


def split_items_table(results: Results) -> Rows:
    yield ["item", "who", "rand", *NEARNESS, "answers", "one_group", "in_panels", "simulated"]
    for at, item in enumerate(results.items):
        if not (marked := results.marked.scored(at)):
            continue
        for who, found in zip([*results.marked.breaks, PEOPLE], marked.closeness, strict=True):
            yield [
                *(item.name, who, found.rand.value, *_nearness(found)),
                *(len(marked.respondents), marked.scores.undivided),
                *(who == PEOPLE and marked.scores.in_panels, results.dataset.simulated),
            ]


def breaks_table(results: Results) -> Rows:
    yield ["item", "method", "position", "groups"]
    for at, item in enumerate(results.items):
        for key, breaks in results.marked.breaks.items():
            places: Sequence[float | None] = breaks[at] or [None]
            yield from ([item.name, key, each, len(breaks[at]) + 1] for each in places)


def rand_cells(results: Results) -> dict[str, list[float | None]]:
    """Returns the cells under RAND of each method and of people, if the study asks for splits."""
    if not asks_splits(results.dataset):
        return {}
    found = zip([*results.marked.breaks, PEOPLE], results.marked.standing.closeness, strict=True)
    blank: dict[str, list[float | None]] = {key: [None] * len(RAND) for key in results.ks}
    return blank | {key: limited(each.rand) for key, each in found}


SPLIT_TABLES = {
    "split_ranking": split_ranking_table,
    "split_differences": split_differences_table,
    "split_levels": split_levels_table,
    "split_items": split_items_table,
    "breaks": breaks_table,
}
