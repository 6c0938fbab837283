"""Which pages, tables and figures a study has, given its methods and what it asks and shows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

from analysis.methods.registry import PAPERS_METHODS
from analysis.study.dataset import Dataset
from analysis.study.item_kinds import COLUMN, SCATTER

Part = TypeVar("Part")

OF_ANY_METHOD = {"ranking", "differences", "confusion", "choices", "metrics", "sure_ranking"}
OF_ANY_METHOD |= {"split_differences", "breaks"}
OF_SPLITS = {
    "splits",
    "split_ranking",
    "split_differences",
    "split_levels",
    "split_items",
    "breaks",
}
OF_COUNTS = {"curves", "turning_points"}
OF_CERTAIN_METHODS = {"threshold": ["sc_plus"], "robustness": PAPERS_METHODS}
OF_ONE_COLUMN = {"threshold", "robustness", "metrics", *OF_SPLITS}
# The parts that only a study with a certain feature has, and what the others lack.
OF_FEATURES = {
    "confidence": (
        {"confidence", "confidence_correlation", "sure_ranking"},
        "it does not ask for confidence",
    ),
    "background": ({"background"}, "it has no background questions"),
    "splits": (OF_SPLITS, "it does not ask for splits"),
    "levels": (
        {"levels", "level_differences", "split_levels"},
        "it has one chart, and no factor set as between",
    ),
}


@dataclass(frozen=True)
class Offer:
    methods: Collection[str]
    are_counts: bool
    features: Collection[str]
    """Keys of OF_FEATURES. Each kind of question that is asked is one."""
    kind: str = COLUMN

    @classmethod
    def of(cls, dataset: Dataset, methods: Collection[str]) -> "Offer":
        """Returns a dataset's. `stored.items.offer_of` has a study's, without reading answers."""
        has = {"levels": dataset.between or len({item.chart for item in dataset.items}) > 1}
        has |= dict.fromkeys(dataset.questions, True) | {"background": bool(dataset.background)}
        return cls(
            methods, dataset.answers_are_counts, [key for key in has if has[key]], dataset.kind
        )

    def why_not(self, name: str) -> str:
        """Returns the cause, or nothing if the study has the page, table or figure of this name."""
        if name in OF_ONE_COLUMN and self.kind == SCATTER:
            return "it is about one column of values, and these items are scatter plots"
        for feature, (names, cause) in OF_FEATURES.items():
            if name in names and feature not in self.features:
                return cause
        if name in OF_COUNTS and not self.are_counts:
            return "its answers are not counts"
        needed = OF_CERTAIN_METHODS.get(name)
        if needed and not any(key in self.methods for key in needed):
            return f"it needs the method {' or '.join(needed)}"
        return "it needs a method" if name in OF_ANY_METHOD and not self.methods else ""

    def among(self, parts: Mapping[str, Part]) -> dict[str, Part]:
        return {name: part for name, part in parts.items() if not self.why_not(name)}
