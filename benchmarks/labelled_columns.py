"""Other people's columns, with the numbers of states that they can fairly be said to show.

They are not part of this project. It reads them from the folder `shared` beside it.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.methods.sweep import Sample

SHARED = Path(__file__).parents[2] / "shared"
MODES = {
    "acidity": 2,
    "faithful_eruptions": 2,
    "faithful_waiting": 2,
    "iris_petal_length": 2,
    "iris_sepal_width": 1,
    "penguins_full_with_NA": 2,
}


@dataclass(frozen=True)
class Labelled:
    sample: Sample
    fewest: int
    most: int

    def allows(self, k: int) -> bool:
        return self.fewest <= k <= self.most


def real_columns() -> list[Labelled]:
    """Returns columns of Rdatasets, model-labelled from their histograms."""
    values = _read("reference/real-columns/values.csv.gz").groupby("id")["value"]
    labels = _read("reference/real-columns/labels.csv").set_index("id")
    return [Labelled(Sample(each), labels.fewest[key], labels.most[key]) for key, each in values]


def published_items() -> list[Labelled]:
    """Returns the items of Kolonin (2025), with the answer of most of its respondents."""
    values = _read("published-study/stimuli.csv").groupby("item")["value"]
    majority = _read("published-study/choices.csv").set_index("item")["majority"]
    return [Labelled(Sample(each), majority[key], majority[key]) for key, each in values]


def classic_columns() -> list[Labelled]:
    """Returns six columns whose number of modes is published."""
    found = []
    for name, k in MODES.items():
        table = _read(f"reference/modality/{name}.csv")
        found.append(
            Labelled(Sample(table.get("flipper_length_mm", table.iloc[:, 0]).dropna()), k, k)
        )
    return found


def _read(name: str) -> pd.DataFrame:
    if not (SHARED / name).exists():
        print(f"Skipped: there is no {SHARED / name}.")
        sys.exit()
    return pd.read_csv(SHARED / name)
