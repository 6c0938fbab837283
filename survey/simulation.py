"""Simulated respondents, for trying the dashboard. They are no evidence about people.

Each blurs the histogram by a personal amount and counts the peaks that stand out. None uses a
method under study.
"""

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError
from generator.histogram import bin_values
from generator.stimuli import values_of
from survey.bulk import add_simulated, check_size
from survey.models import HIGHEST_OPTION, Study

BLURS = np.geomspace(0.02, 0.12, 12)  # as shares of the histogram's width
VALLEY = 0.7  # as a share of the lower peak beside it
SLIP_RATE = 0.04


def simulate(study: Study, respondents: int, seed: int = 0) -> None:
    if respondents < 1 or seed < 0:
        raise InputError("--respondents must be 1 or more, and --seed 0 or more.")
    check_size(respondents, study.item_count)
    histograms = [bin_values(values_of(item), item.bins) for item in study.items.all()]
    seen = np.array([[_peaks(each.counts, blur) for each in histograms] for blur in BLURS])

    # A second run adds new respondents, not copies of the first run's.
    random = np.random.default_rng([seed, study.respondents.count()])
    shape = (respondents, study.item_count)
    habit = random.normal(len(BLURS) / 2, 2, (respondents, 1))
    blur = (habit + random.normal(0, 1, shape)).clip(0, len(BLURS) - 1).astype(int)
    answers = np.minimum(seen[blur, np.arange(study.item_count)], HIGHEST_OPTION)
    slips = random.integers(1, HIGHEST_OPTION + 1, shape)
    answers = np.where(random.random(shape) < SLIP_RATE, slips, answers)

    add_simulated(study, list(map(tuple, answers.tolist())))


def _peaks(counts: NDArray[np.intp], blur: float) -> int:
    places = np.arange(len(counts)) / len(counts)
    heights = np.exp(-0.5 * ((places[:, None] - places) / blur) ** 2) @ counts
    heights = np.maximum(heights, 0.1 * heights.max())  # stray values are no cluster
    peaks, top, bottom = 1, 0.0, 0.0
    for height in heights:
        if 0 < bottom < VALLEY * min(top, height):
            peaks, top, bottom = peaks + 1, height, height
        elif height > top:
            top = bottom = height
        else:
            bottom = min(bottom, height)
    return peaks
