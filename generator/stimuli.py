"""Between arrays and a stimulus's stored fields."""

import hashlib

import numpy as np

from generator.families import Values
from generator.histogram import Histogram, picture
from generator.models import Stimulus

STORED_FLOAT = "<f8"


def fill(stimulus: Stimulus, values: Values, histogram: Histogram, tallest: int) -> None:
    stimulus.data = values.astype(STORED_FLOAT).tobytes()
    stimulus.bins = len(histogram.counts)
    stimulus.picture = picture(histogram, tallest)
    stimulus.picture_digest = hashlib.sha256(stimulus.picture.encode()).hexdigest()[:20]


def values_of(stimulus: Stimulus) -> Values:
    return np.frombuffer(stimulus.data, STORED_FLOAT)
