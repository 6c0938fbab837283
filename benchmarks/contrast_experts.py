"""The methods on tables that people labelled, and how the default moves with each constant.

The tables are from Gagolewski's suite (2022), and are read from the folder `shared` beside this
project. `--constants` adds the moves and a cross-validation. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats, Ints
from analysis.clusters.estimate import TABLE_METHODS, gather
from analysis.clusters.evidence import Evidence
from analysis.clusters.partitions import extended
from analysis.clusters.shapes import fit_islands, part_islands
from analysis.clusters.tuning import Tuning
from benchmarks.harness import print_table
from benchmarks.labelled_columns import SHARED

TARGETS = 0.68, 0.75
SHOWN = ["contrast", "hdbscan", "contrast_regression", "silhouette"]
# A lower and a higher value of each constant. Those of PARTING need no new mixtures.
FITTING = {
    "island_rows": (8, 18),
    "core": (0.1, 0.35),
    "wide_gap": (22, 36),
    "narrow_gap": (8, 13),
    "shore_rows": (13, 20),
    "narrow_shore_rows": (30, 55),
    "price": (1.25, 2),
    "blur": (0.008, 0.03),
}
PARTING = {
    "blended": (2, 6),
    "share": (0.5, 0.7),
    "evidence": (3, 6),
    "evidence_growth": (1.5, 2.5),
    "overfit": (0, 2),
    "dip": (1.6, 2.4),
}


@dataclass(frozen=True)
class LabelledTable:
    name: str
    evidence: Evidence
    labellings: Ints
    """A row for each, in the order of the prepared points. 0 is noise."""

    def score(self, labels: Ints) -> tuple[bool, float]:
        """Return whether the count is that of any labelling, and the best ARI without noise."""
        counts = [len(set(each) - {0}) for each in self.labellings]
        ari = max(adjusted_rand_score(each[each > 0], labels[each > 0]) for each in self.labellings)
        return len(set(labels)) in counts, ari


def labelled_tables() -> list[LabelledTable]:
    tables = []
    for path in sorted((SHARED / "reference/expert-clusters").glob("*.csv.gz")):
        frame = pd.read_csv(path)
        evidence = gather(frame.filter(regex="^x").to_numpy())
        labellings = frame.filter(regex="^labels").to_numpy()[evidence.data.rows].T
        tables.append(LabelledTable(path.name.removesuffix(".csv.gz"), evidence, labellings))
    return tables or sys.exit(f"The tables are not in {SHARED}.")


def scores_of(table: LabelledTable) -> dict[Tuning, tuple[bool, float]]:
    """Return the score with each constant moved alone."""
    sample, scores = table.evidence.data.unrounded, {}
    parting = [moved(name, value) for name, values in PARTING.items() for value in values]
    alone = [[moved(name, value)] for name, values in FITTING.items() for value in values]
    for tunings in [[Tuning(), *parting], *alone]:
        found = fit_islands(sample, tunings[0])
        for tuning in tunings:
            labels = extended(table.evidence, sample, part_islands(found, tuning)).labels
            scores[tuning] = table.score(labels)
    return scores


def moved(name: str, value: Any) -> Tuning:
    return Tuning(**{name: value})


def summary(scores: Floats) -> str:
    return "{:.0%}, {:.2f}".format(*np.mean(scores, axis=0))


def print_constants(tables: list[LabelledTable]) -> None:
    found = [scores_of(table) for table in tables]
    by_tuning = {tuning: np.array([each[tuning] for each in found]) for tuning in found[0]}
    print_table(
        ["Constant", "Value", "Lower", "Higher"],
        (
            [f"`{name}`", getattr(Tuning(), name)]
            + [f"{value}: {summary(by_tuning[moved(name, value)])}" for value in values]
            for name, values in (FITTING | PARTING).items()
        ),
    )
    scores, names = np.array(list(by_tuning.values())), [table.name for table in tables]
    print(f"\nThe mean of all {len(scores)} settings: {summary(scores.mean(axis=0))}")
    for unit, folds in ("battery", [name.split("-")[0] for name in names]), ("table", names):
        held_out = np.empty(scores.shape[1:])
        for fold in set(folds):
            out = np.array(folds) == fold
            held_out[out] = scores[scores[:, ~out].sum(axis=(1, 2)).argmax(), out]
        print(f"Each {unit} with the setting that is best on the others: {summary(held_out)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--constants", action="store_true")
    options, tables = parser.parse_args(), labelled_tables()
    picks = {key: [TABLE_METHODS[key].pick(each.evidence) for each in tables] for key in SHOWN}
    scores = {
        key: np.array([each.score(pick.labels) for each, pick in zip(tables, found, strict=True)])
        for key, found in picks.items()
    }
    print_table(["Method", "Count right, mean ARI"], ([key, summary(scores[key])] for key in SHOWN))
    missed = zip(tables, picks["contrast"], scores["contrast"], strict=True)
    print(
        "\nMiscounted:", *(f"{each.name} ({pick.k})" for each, pick, s in missed if not s[0]), "\n"
    )
    if options.constants:
        print_constants(tables)
    sys.exit("A target was missed." if (scores["contrast"].mean(axis=0) < TARGETS).any() else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
