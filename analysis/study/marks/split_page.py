"""What the Splits page, and the part of an item's page on its marks, show."""

from itertools import groupby
from typing import Any

from analysis.splits.standing import AMONG_PEOPLE
from analysis.study.marks.split_ranking import (
    split_differences,
    split_levels,
    split_ranking,
    without_breaks,
)
from analysis.study.marks.split_words import split_findings
from analysis.study.results import Results

MOST_DRAWN = 12


def splits_context(results: Results) -> dict[str, Any]:
    marked, standing = results.marked, results.marked.standing
    rows = [item_marks(results, at) for at in range(len(results.items))]
    compared = [row for row in rows if row["answers"] > 1]
    compared.sort(key=lambda row: row["people"].rand.value)
    pairs = groupby(split_differences(results), lambda each: each.first)
    return {
        "sentences": split_findings(results),
        "standing": standing,
        "people": standing.closeness[AMONG_PEOPLE],
        "ranks": split_ranking(results),
        "groups": [(first, list(own)) for first, own in pairs],
        "levels": [
            (factor, level, own, own.closeness[AMONG_PEOPLE], split_ranking(results, own))
            for factor, level, own in split_levels(results)
        ],
        "has_breaks": bool(marked.breaks),
        "rows": rows,
        "drawn": compared[:MOST_DRAWN],
        "draws_all": len(compared) <= MOST_DRAWN,
    }


def item_marks(results: Results, at: int) -> dict[str, Any]:
    """Returns the figures of one item, with the methods closest to people first."""
    row = {"item": results.items[at], "at": at, "answers": 0}
    if not (marked := results.marked.scored(at)):
        return row
    *own, people = marked.closeness
    methods = list(zip(map(results.labels.get, results.marked.breaks), own, strict=True))
    return row | {
        "answers": len(marked.respondents),
        "one_group": marked.scores.undivided,
        "people": people,
        "methods": sorted(methods, key=lambda each: -round(each[1].rand.value or 0, 9)),
        "only_counts": [results.labels[key] for key in without_breaks(results)],
    }
