"""Writing values and their picture into a stimulus's fields, and reading the values back."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from generator.depiction import Depiction
from generator.models import Stimulus

STORED_FLOAT = "<f8"


def fill(stimulus: Stimulus, values: NDArray[np.float64], bins: int, picture: str) -> None:
    stimulus.data = values.astype(STORED_FLOAT).tobytes()
    stimulus.bins = bins
    stimulus.picture = picture
    stimulus.picture_digest = hashlib.sha256(picture.encode()).hexdigest()[:20]


def depiction_of(stimulus: Stimulus) -> Depiction:
    return Depiction(stimulus.bins, stimulus.chart, stimulus.look)


def values_of(stimulus: Stimulus) -> NDArray[np.float64]:
    """Return them as one column, or as a row for each point of a scatter plot."""
    values = np.frombuffer(stimulus.data, STORED_FLOAT)
    return values.reshape(-1, 2) if stimulus.chart == "scatter" else values
