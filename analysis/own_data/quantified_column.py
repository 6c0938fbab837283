"""The states of one column of a user's table, as the command and the page give them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats
from analysis.methods.quantification import Firmness, Quantification, quantify
from analysis.methods.registry import DEFAULT_METHOD, METHODS, REFUSED
from analysis.methods.supplied import MethodError
from analysis.methods.sweep import Sample
from generator.errors import counted
from generator.files.columns import Column, read_column
from generator.files.labelling import Labels, labelled_table
from generator.files.tables import Table

MAX_VALUES = 5_000_000
STATE_TITLES = ("State", "From", "Below", "Centre", "Values", "Share")
COMPARISON_TITLES = ("Method", "States", "Breaks", "Values used")


@dataclass(frozen=True)
class Opinion:
    """The states that one method finds."""

    method: str
    k: int
    breaks: tuple[float, ...]
    values_used: int


@dataclass(frozen=True)
class QuantifiedColumn:
    column: Column
    states: Quantification

    @property
    def values(self) -> Floats:
        return self.column.values

    @property
    def notes(self) -> list[str]:
        return self.column.notes

    @property
    def shares(self) -> list[float]:
        return [size / len(self.values) for size in self.states.sizes]

    @property
    def name(self) -> str:
        title = self.column.title
        return title if self.column.body.header.row.line else f"Column {title}"

    @property
    def by_method(self) -> str:
        detail = "" if self.states.detail == 1 else f" at detail {self.states.detail:g}"
        return f"by {METHODS[self.states.method].label}{detail}"

    @property
    def headline(self) -> str:
        return f"{self.name}: {counted(self.states.k, 'state')} {self.by_method}"

    @property
    def firmness(self) -> Firmness | None:
        """Only the default method is quick enough to be run on resamples unasked."""
        return self.states.firmness if self.states.method == DEFAULT_METHOD else None

    @property
    def tally(self) -> str:
        skipped = counted(self.column.blanks, "blank or NA cell")
        return f"{counted(len(self.values), 'value')}; {skipped} skipped."

    def facts(self) -> dict[str, object]:
        return asdict(self.states) | {
            "shares": self.shares,
            "column": self.column.title,
            "n": len(self.values),
            "skipped": self.column.blanks,
            "firmness": self.firmness and asdict(self.firmness),
        }

    def labels(self, title: str) -> Labels:
        return Labels(title, self.column.rows, np.digitize(self.values, self.states.breaks) + 1)

    def labelled(self, tabs: bool = False) -> Iterator[bytes]:
        """Yields the user's table with each row's state."""
        return labelled_table(self.column.body, [self.labels("state")], tabs)

    def state_rows(self) -> list[tuple[str, ...]]:
        """Returns a row for each state, to stand under STATE_TITLES."""
        limits = ["", *self.shown(self.states.breaks), ""]
        rows = zip(self.shown(self.states.centers), self.states.sizes, self.shares, strict=True)
        return [
            (str(at + 1), limits[at], limits[at + 1], center, f"{size:,}", f"{share:.1%}")
            for at, (center, size, share) in enumerate(rows)
        ]

    @cached_property
    def _compared(self) -> tuple[list[Opinion], list[str]]:
        sample, n = Sample(self.values), len(self.values)
        opinions, failures = [], list(REFUSED)
        for key, method in METHODS.items():
            try:
                pick = self.states if key == self.states.method else method.pick(sample)
                opinions.append(Opinion(key, pick.k, pick.breaks, min(n, method.most_values or n)))
            except MethodError as error:
                failures.append(str(error))
        return opinions, failures

    def opinions(self) -> list[Opinion]:
        return self._compared[0]

    def failures(self) -> list[str]:
        """Returns a sentence on each installed method that has no opinion."""
        return self._compared[1]

    def comparison_rows(self) -> list[tuple[str, ...]]:
        """Returns a row for each method, to stand under COMPARISON_TITLES."""
        return [
            (
                METHODS[each.method].label,
                str(each.k),
                ", ".join(self.shown(each.breaks)),
                "all"
                if each.values_used == len(self.values)
                else f"{each.values_used:,}, evenly spaced in rank",
            )
            for each in self.opinions()
        ]

    def shown(self, numbers: tuple[float, ...]) -> list[str]:
        """Writes enough digits to tell the states apart, however far from zero they lie."""
        marks = np.sort([*self.states.centers, *self.states.breaks]) / 2
        finest = np.diff(marks).min() if len(marks) > 1 else np.ptp(self.values / 2)
        unit = max(finest, np.finfo(float).tiny) if finest else 1
        shown = []
        for number in numbers:
            digits = np.log10(abs(number) or unit) - np.log10(unit) + 3
            rounded = float(f"{number:.{int(np.clip(digits, 4, 15))}g}")
            shown.append(f"{rounded:.15g}")
        return shown


def quantify_column(
    table: Table, reference: str | None, method: str, detail: float = 1
) -> QuantifiedColumn:
    column = read_column(table, reference, MAX_VALUES)
    return QuantifiedColumn(column, quantify(column.values, method, detail=detail))
