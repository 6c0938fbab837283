"""Tables as DataFrames. A blank is a missing value."""

import io
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

import numpy as np
import pandas as pd

from generator.files.writing import safe_value

# The types of the columns that come as CSV, or that may be blank throughout.
TEXTS = ("respondent", "item", "source", "excluded", "role", "wave", "study", "verdict", "splits")
WHOLE = ("rank", "ties", "left_out", "answer", "order", "page", "confidence")
TYPES = {
    **dict.fromkeys(TEXTS, "str"),
    **dict.fromkeys(WHOLE, "Int64"),
    **{"finished": "bool", "quick": "boolean", "pages_saved": "int64"},
    "seconds": "float64",
}


def frame_of(rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Returns a header and its rows as a frame."""
    titles, *body = rows
    return pd.DataFrame(
        {title: _column(str(title), [row[at] for row in body]) for at, title in enumerate(titles)}
    )


def _column(title: str, cells: list[object]) -> pd.Series:
    kinds = set(map(type, cells)) - {type(None)}
    if not kinds:
        return pd.Series(cells, dtype=TYPES.get(title, "float64"))
    if any(issubclass(kind, str) for kind in kinds):
        return pd.Series([None if each in (None, "") else str(each) for each in cells], dtype="str")
    for family, full, with_blanks in [
        (bool | np.bool_, "bool", "boolean"),
        (Integral, "int64", "Int64"),
        (Real, "float64", "float64"),
    ]:
        if all(issubclass(kind, family) for kind in kinds):
            return pd.Series(cells, dtype=with_blanks if None in cells else full)
    return pd.Series(cells, dtype=object)  # lists, such as a pick's centres


def read_frame(text: str) -> pd.DataFrame:
    """Returns the CSV of stimuli, responses or respondents as a frame."""
    frame = pd.read_csv(
        io.StringIO(text),
        dtype=TYPES | {"value": "object", "y": "object", "level": "str"},
        keep_default_na=False,  # an item may be called NA
        na_values=[""],
    )
    for title in frame.columns.intersection(["item", "wave", "study", "splits", "level"]):
        frame[title] = frame[title].replace(
            {each: unescaped(each) for each in frame[title].dropna().unique()}
        )
    # pandas 2 would parse them inexactly, and so make other samples.
    for title in frame.columns.intersection(["value", "y"]):
        frame[title] = frame[title].astype(float)
    if "date" in frame:
        frame["date"] = pd.to_datetime(frame["date"], format="ISO8601")
    return frame.drop(columns="also_counted", errors="ignore")


def unescaped(text: str) -> str:
    """Returns a cell without the mark that keeps spreadsheets from running it."""
    return text[1:] if safe_value(text[1:]) == text else text
