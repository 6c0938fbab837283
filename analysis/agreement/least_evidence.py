"""The least evidence for a majority, an interval and a verdict, and the words for what is missing.

A verdict needs both of the others: an interval, over items that have a majority.
"""

import numpy as np

from analysis.agreement.ratings import NO_ANSWER, commonest
from analysis.arrays import Ints, Numbers

LEAST_VOTES = 3
"""For a majority on an item, for a mean over respondents, and to see how raters differ."""
LEAST_SAMPLES = 5
"""For an interval."""

NO_ANSWERS = "there are no answers"
NO_PAIRS = "no item has two answers to compare"
ALL_SAME = "every answer is the same"
SAME_MAJORITY = "every item has the same majority"
NEEDS_VOTES = f"a majority needs {LEAST_VOTES} votes on each item"
NEEDS_OTHERS = f"the others’ majority needs {LEAST_VOTES + 1} votes on each item"
NEEDS_RESPONDENTS = f"a mean needs {LEAST_VOTES} respondents"
NEEDS_SAMPLES = f"an interval needs {LEAST_SAMPLES} samples"
NEEDS_ITEMS = f"an interval needs {LEAST_SAMPLES} items with two ratings"
TWO_RATERS = f"The intervals hold for these two raters only. Wider claims need {LEAST_VOTES}."


def majority(counts: Numbers) -> Ints:
    """Return the commonest rating along the last axis, or NO_ANSWER where votes are too few."""
    return np.where(counts.sum(axis=-1) >= LEAST_VOTES, commonest(counts), NO_ANSWER)
