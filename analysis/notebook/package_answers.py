"""What a package holds on other questions than the count: their answers, and methods' breaks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.agreement.ratings import NO_ANSWER
from analysis.notebook.frames import unescaped
from analysis.study.dataset import Answers, Dataset
from survey.questions.splits import ONE_GROUP


def other_answers(
    questions: Mapping[str, Sequence[str]], responses: pd.DataFrame, counts: Answers
) -> dict[str, Answers]:
    """Returns them by kind. `counts` has an entry for each row that is not practice."""
    rows, found = responses[responses["role"] != "practice"], {}
    for kind, labels in questions.items():
        if kind == "splits":
            marks = [_marks_in(cell) for cell in rows[kind].fillna(ONE_GROUP)]
            groups = np.minimum([len(each) + 1 for each in marks], len(labels))
            value = np.where(rows[kind].isna(), NO_ANSWER, groups).astype(np.intp)
            found[kind] = replace(counts, value=value, marks=marks)
        else:
            value = rows[kind].fillna(NO_ANSWER).to_numpy(np.intp)
            if not np.isin(value, range(len(labels) + 1)).all():
                raise ValueError(f"an answer to {kind} names an unknown option")
            found[kind] = replace(counts, value=value)
    return found


def with_own_breaks(dataset: Dataset, rows: Sequence[Mapping[str, str]]) -> Dataset:
    """Adds from the table `breaks` those of the methods that cannot be run here."""
    found: dict[str, dict[str, list[float]]] = {}
    for row in rows:
        if (key := unescaped(row["method"])) in dataset.own_methods:
            own = found.setdefault(key, {}).setdefault(unescaped(row["item"]), [])
            own += _marks_in(row["position"])
    names = [unescaped(item.name) for item in dataset.items]
    breaks = {key: [sorted(found[key][name]) for name in names] for key in found}
    return replace(dataset, own_breaks=breaks)


def _marks_in(cell: str) -> list[float]:
    marks = [] if cell == ONE_GROUP else sorted(map(float, cell.split()))
    if not all(map(math.isfinite, marks)):
        raise ValueError("a mark is not a finite number")
    return marks
