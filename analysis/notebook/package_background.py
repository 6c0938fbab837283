"""A package's table `background`, in which every cell is text."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.agreement.ratings import NO_ANSWER
from analysis.notebook.frames import frame_of, unescaped
from analysis.study.dataset import Background
from survey.questions.background import PREFIX

NO_BACKGROUND = "respondent\n"


def background_frame(text: str) -> pd.DataFrame:
    rows = [list(map(unescaped, row)) for row in csv.reader(io.StringIO(text))]
    return frame_of(rows)


def background_of(
    questions: Sequence[Mapping[str, Any]], text: str, labels: Sequence[str]
) -> list[Background]:
    """Returns the questions of dataset.json, with the answers of the respondents so labelled."""
    rows = {row["respondent"]: row for row in csv.DictReader(io.StringIO(text))}
    found = []
    for question in questions:
        numbers = {"": NO_ANSWER} | {label: at for at, label in enumerate(question["options"], 1)}
        cells = (rows[each][PREFIX + question["name"]] if each in rows else "" for each in labels)
        chosen = [numbers[cell if cell in numbers else unescaped(cell)] for cell in cells]
        found.append(Background(**question, chosen=np.array(chosen, np.intp)))
    return found
