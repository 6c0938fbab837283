"""What the codebook says about the splits' files and columns."""

SPLIT_FILES = """## Splits

- `figures/splits.pdf`: the marks over each item's chart, with the methods' breaks.
- `recompute_splits.py`: recomputes `split_ranking.csv` with scikit-learn. `recompute.py` runs it.

A value at a mark or break belongs to the group above it. In all figures, a mark with every value
on one side is dropped, and marks with no value between them are one, at their middle.
"""

_RANKING = {
    "rank": "By `rand`; blank if in-sample, or without the evidence for a verdict",
    "method": "A method, or `people` for the typical person",
    "lead_over_person": "`rand`, less the typical person's",
    "verdict": "`better` or `worse` than the typical person, by the simultaneous interval",
    "items": "Items with two answers or more",
}
_BY_TABLE = {
    "split_ranking": _RANKING,
    "split_levels": _RANKING
    | {"factor": "`chart`, or the factor between respondents", "level": "Its level"},
    "split_differences": {
        "difference": "`rand` of `a`, less that of `b`",
        "verdict": "`separated` where the simultaneous interval leaves out 0",
    },
    "split_items": {
        "answers": "The counted answers about splits",
        "one_group": "Those that leave the values in one group",
        "in_panels": "Whether so many answers differ that people met only in random panels",
    },
    "breaks": {
        "position": "The break, in the item's units; blank for one group",
        "groups": "How many groups the method's breaks make",
    },
}
SPLIT_COLUMNS = {
    "rand": "The mean adjusted Rand index with one respondent's division of the values. One group "
    "scores 1 with one group, and 0 with any other",
    "missed": "The marks of one answer that are no break's partner; for `people`, no other mark's",
    "extra": "The breaks without a partner in one answer",
    **{
        f"{table}.distance": "The mean distance of a break and a mark that are each other's "
        "nearest (partners), as a share of the values' range"
        for table in ("split_ranking", "split_levels", "split_items")
    },
    **{f"{table}.{title}": own[title] for table, own in _BY_TABLE.items() for title in own},
}
