"""The part of a user's table that is clustered, and what the command and the page say of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.clusters.estimate import TABLE_METHODS, Clustering
from analysis.clusters.outcome import OutcomeTest, categories, check_outcome
from analysis.clusters.points import SCALINGS
from analysis.clusters.profiles import Profiles, profiles
from generator.errors import listed
from generator.files.body import Body
from generator.files.cells import missing_among
from generator.files.labelling import Labels, labelled_table
from generator.files.matrix import MAX_COLUMNS, Matrix, read_matrix

# A cluster is described by this many columns, of those in which it differs by this many deviations.
TRAITS, LEAST_DIFFERENCE = 3, 0.5
SHOWN_COLUMNS = 20


@dataclass(frozen=True)
class ClusteredTable:
    body: Body
    matrix: Matrix
    outcomes: list[str] | None

    def used(self, result: Clustering) -> list[str]:
        title, constant = self.body.header.title, result.constant_columns
        return [title(each) for at, each in enumerate(self.matrix.columns) if at not in constant]

    def notes(self, result: Clustering) -> list[str]:
        names = [self.body.header.title(self.matrix.columns[at]) for at in result.constant_columns]
        constant = [f"Left out columns that are constant: {listed(names, MAX_COLUMNS)}."]
        return [*self.matrix.notes, *(constant if names else []), *result.notes]

    def facts(self, result: Clustering) -> list[tuple[str, str]]:
        used = self.used(result)
        return [
            ("Clusters", str(result.k)),
            ("Sizes", ", ".join(map(str, result.sizes))),
            ("Dimension", "cannot tell" if result.dimension is None else f"{result.dimension:.1f}"),
            ("Slope of ln C", "none" if result.slope is None else f"{result.slope:.3f}"),
            ("Method", TABLE_METHODS[result.method].label),
            ("Contrast curve", f"for k up to {result.max_k}"),
            ("Scaling", f"{result.scaling} ({SCALINGS[result.scaling]})"),
            ("Rows", f"{len(result.labels):,} of {self.matrix.data_rows:,}"),
            ("Columns", f"{len(used)}: {listed(used)}" if used else "none that vary"),
        ]

    def profiles(self, result: Clustering) -> Profiles:
        return profiles(np.delete(self.matrix.values, result.constant_columns, 1), result.labels)

    def traits(self, result: Clustering) -> list[str]:
        """Returns what sets each cluster apart, in words. A lone cluster has no others."""
        if result.k == 1:
            return []
        found, titles, traits = self.profiles(result), self.used(result), []
        for own, others, apart in zip(found.means, found.others, found.differences, strict=True):
            words = [
                "{} {}: {} against {}".format(
                    "higher" if apart[at] > 0 else "lower",
                    titles[at],
                    *_told_apart([own[at], others[at]]),
                )
                for at in np.argsort(-abs(apart), kind="stable")[:TRAITS]
                if abs(apart[at]) >= LEAST_DIFFERENCE
            ]
            traits.append("; ".join(words) or "its shape or place, since its means are usual")
        return traits

    def means(self, result: Clustering) -> list[tuple[str, list[str]]]:
        """Returns the clusters' means in the columns that differ most between them."""
        if result.k == 1:
            return []
        found, titles = self.profiles(result), self.used(result)
        order = np.argsort(-(result.sizes @ found.differences**2), kind="stable")
        return [
            (titles[at], _told_apart(found.means[:, at].tolist())) for at in order[:SHOWN_COLUMNS]
        ]

    def outcome_test(self, result: Clustering) -> OutcomeTest | None:
        if self.outcomes is None:
            return None
        return check_outcome(result.labels.tolist(), self.outcomes)

    def labelled(self, result: Clustering, tabs: bool = False) -> Iterator[bytes]:
        """Yields the user's table with each row's cluster, or a blank where it was left out."""
        clusters = Labels("cluster", self.matrix.rows, result.labels + 1)
        return labelled_table(self.body, [clusters], tabs)


def _told_apart(means: list[float]) -> list[str]:
    """Returns the means with enough digits to show their differences, as years need."""
    largest, half_range = max(map(abs, means)), max(means) / 2 - min(means) / 2
    decimals = 2 - math.floor(math.log10(half_range or largest or 1))
    return [f"{round(float(mean), max(decimals, 0)):.12g}" for mean in means]


def select(
    body: Body, columns: Sequence[str] = (), ignore: Sequence[str] = (), outcome: str = ""
) -> ClusteredTable:
    """Returns the columns with these titles or numbers. The outcome is not among them."""
    find = body.header.find
    held_out = [find(outcome)] if outcome else []
    matrix = read_matrix(body, list(map(find, columns)), [*map(find, ignore), *held_out])
    if not held_out:
        return ClusteredTable(body, matrix, None)
    cells = body.cells(held_out[0])
    blanks = missing_among(set(cells))
    outcomes = ["" if cells[at] in blanks else cells[at] for at in matrix.rows]
    categories(outcomes)  # refuses before the long computation
    return ClusteredTable(body, matrix, outcomes)
