"""The states of every numeric column of a user's table, as the command and the page give them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from analysis.methods.quantification import quantify
from analysis.own_data.quantified_column import QuantifiedColumn
from generator.errors import InputError, counted, listed
from generator.files.all_columns import LeftOut, read_all_columns
from generator.files.columns import numeric_body
from generator.files.labelling import labelled_table
from generator.files.matrix import MAX_COLUMNS
from generator.files.tables import Table

SUMMARY_TITLES = ("Column", "States", "Breaks", "Values", "Skipped")


@dataclass(frozen=True)
class QuantifiedTable:
    columns: list[QuantifiedColumn]
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def headline(self) -> str:
        several = sum(each.states.k > 1 for each in self.columns)
        columns = counted(len(self.columns), "column")
        return f"{columns} {self.columns[0].by_method}: {several or 'none'} with several states"

    @property
    def summary_titles(self) -> tuple[str, ...]:
        return (*SUMMARY_TITLES, "Firmness") if self.columns[0].firmness else SUMMARY_TITLES

    def summary_rows(self) -> list[tuple[str, ...]]:
        return [
            (
                " ".join(each.name.split()),
                str(each.states.k),
                listed(each.shown(each.states.breaks), most=5),
                f"{len(each.values):,}",
                f"{each.column.blanks:,}",
                *([str(each.firmness)] if each.firmness else []),
            )
            for each in self.columns
        ]

    def facts(self) -> dict[str, object]:
        return {
            "columns": [each.facts() | {"number": each.column.at + 1} for each in self.columns],
            "left_out": list(map(asdict, self.left_out)),
        }

    def labelled(self, tabs: bool = False) -> Iterator[bytes]:
        """Yields the user's table with each row's state in each column."""
        added = [each.labels(f"{each.column.title}_state") for each in self.columns]
        return labelled_table(self.columns[0].column.body, added, tabs)


def quantify_table(
    table: Table, method: str, detail: float = 1, most_columns: int = MAX_COLUMNS
) -> QuantifiedTable:
    found = read_all_columns(numeric_body(table))
    if len(found.columns) > most_columns:
        raise InputError(
            f"The table has {len(found.columns)} numeric columns, and the limit here is "
            f"{most_columns}. The command modesurvey quantify --all takes up to {MAX_COLUMNS}."
        )
    columns = [
        QuantifiedColumn(each, quantify(each.values, method, detail=detail))
        for each in found.columns
    ]
    return QuantifiedTable(columns, found.left_out, found.notes)
