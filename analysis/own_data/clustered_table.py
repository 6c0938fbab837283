"""From a user's table to what the command and the page say about it."""

from collections import UserString
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from analysis.clusters.estimate import TABLE_METHODS, Clustering
from analysis.clusters.outcome import OutcomeTest, categories, check_outcome
from analysis.clusters.points import SCALINGS
from generator.errors import listed
from generator.files.columns import is_number
from generator.files.matrix import MAX_COLUMNS, Matrix, Sheet, read_matrix
from generator.files.tables import name_key


@dataclass(frozen=True)
class ClusteredTable:
    sheet: Sheet
    matrix: Matrix
    outcomes: list[str] | None

    def used(self, result: Clustering) -> list[str]:
        titles, constant = self.sheet.titles, result.constant_columns
        return [titles[each] for at, each in enumerate(self.matrix.columns) if at not in constant]

    def notes(self, result: Clustering) -> list[str]:
        names = [self.sheet.titles[self.matrix.columns[at]] for at in result.constant_columns]
        constant = [f"Left out columns that are constant: {listed(names, MAX_COLUMNS)}."]
        return [*self.matrix.notes, *(constant if names else []), *result.notes]

    def facts(self, result: Clustering) -> list[tuple[str, str]]:
        used = self.used(result)
        return [
            ("Clusters", str(result.k)),
            ("Sizes", ", ".join(map(str, result.sizes))),
            ("Dimension", "cannot tell" if result.dimension is None else f"{result.dimension:.1f}"),
            ("Slope of ln C", "none" if result.slope is None else f"{result.slope:.3f}"),
            ("Method", f"{TABLE_METHODS[result.method].label}, for k up to {result.max_k}"),
            ("Scaling", f"{result.scaling} ({SCALINGS[result.scaling]})"),
            ("Rows", f"{len(result.labels):,} of {len(self.sheet.rows):,}"),
            ("Columns", f"{len(used)}: {listed(used)}" if used else "none that vary"),
        ]

    def outcome_test(self, result: Clustering) -> OutcomeTest | None:
        if self.outcomes is None:
            return None
        return check_outcome(result.labels.tolist(), self.outcomes)

    def labelled(self, result: Clustering) -> Iterator[list[object]]:
        """The whole table, with each row's cluster from 1, or a blank where it was left out."""
        clusters = dict(zip(self.matrix.rows, (result.labels + 1).tolist(), strict=True))
        titles, name = self.sheet.titles, "cluster"
        while name in map(name_key, titles):
            name = f"new_{name}"
        yield [*titles, name]
        for at, row in enumerate(self.sheet.rows):
            # A negative number is no formula, so it must not be escaped as text would be.
            cells = map(row.cell, range(len(titles)))
            yield [*(UserString(c) if is_number(c) else c for c in cells), clusters.get(at)]


def select(
    sheet: Sheet, columns: Sequence[str] = (), ignore: Sequence[str] = (), outcome: str = ""
) -> ClusteredTable:
    """Each column by its title or its number. The outcome takes no part in the clustering."""
    held_out = [sheet.find(outcome)] if outcome else []
    ignored = [*map(sheet.find, ignore), *held_out]
    matrix = read_matrix(sheet, list(map(sheet.find, columns)), ignored)
    if not held_out:
        return ClusteredTable(sheet, matrix, None)
    outcomes = [sheet.rows[at].cell(held_out[0]) for at in matrix.rows]
    categories(outcomes)  # refuses before the long computation
    return ClusteredTable(sheet, matrix, outcomes)
