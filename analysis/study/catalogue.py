"""The tables that a study exports. Each one's module is imported only when it is asked for."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import TextIO

from django.utils.module_loading import import_string

from analysis.study.raw_tables import Rows
from analysis.study.selection import Selection
from generator.files.writing import write_rows
from survey.database import snapshot


@dataclass(frozen=True)
class Table:
    content: str
    needs: tuple[str, ...] | None = ("methods",)
    """The parts of analysis.study.computed that it reads. None if it is only what is stored."""


TABLES = {
    "agreement": Table("κ and α for each comparison and subgroup"),
    "ranking": Table("The methods by their agreement with people, and the typical person"),
    "differences": Table("Each pair of methods’ difference in κ with the majority"),
    "confusion": Table("How often each method’s answer meets each majority"),
    "threshold": Table("SC+’s κ with the majority at each threshold"),
    "robustness": Table("The paper’s methods under seeded k-means", ("methods", "seeds")),
    "quality": Table("Drop-out, failed checks, self-consistency and exclusions", ()),
    "items": Table("Each item’s votes, majority and picks"),
    "choices": Table("Each method’s pick and centres for each item"),
    "metrics": Table("SC, NCD and NCDC for each item and K, with the dip test"),
    "stimuli": Table("The values behind the histograms", None),
    "responses": Table("Every stored answer, counted or not", None),
    "ratings": Table("A row per counted respondent, a column per item", None),
}


def rows_of(chosen: Selection, table: str) -> Rows:
    """Unless the table is only what is stored, `chosen` must be a `Results`."""
    module = "raw_tables" if TABLES[table].needs is None else "tables"
    rows: Rows = import_string(f"analysis.study.{module}.{table}_table")(chosen)
    return rows


def write_csv(chosen: Selection, table: str, output: TextIO) -> None:
    # Stored rows are read for as long as `output` takes, which must not hold up an erasure.
    with snapshot() if TABLES[table].needs is None else nullcontext():
        write_rows(output, rows_of(chosen, table))
