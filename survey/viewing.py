"""What simulated respondents see. They are no evidence about people.

Each blurs the picture by a personal amount and counts the peaks that stand out. None uses a method
under study.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.stimuli import depiction_of, values_of
from survey.models import Study
from survey.simulated_marks import jittered, valleys
from survey.simulated_scatter import groups_seen

BLURS = np.geomspace(0.02, 0.12, 12)  # as shares of the picture's width
VALLEY = 0.7  # as a share of the lower peak beside it
SLIP_RATE = 0.04


@dataclass(frozen=True)
class Viewing:
    """Each array has an entry for every showing of an item to a respondent."""

    study: Study
    people: int
    position: NDArray[np.intp]
    blur: NDArray[np.intp]
    """An index into BLURS."""
    count: NDArray[np.intp]
    """The answer, which is now and then a slip."""
    firmness: NDArray[np.float64]
    """The share of all blurs that give this count."""
    random: np.random.Generator

    def __len__(self) -> int:
        return len(self.position)

    def marks(self) -> Iterator[tuple[int, dict[str, float], list[float]]]:
        """Yields each showing with several groups, its axis, and its marks as shares of that."""
        for item in self.study.items.defer("picture"):
            own = np.flatnonzero((self.position == item.position) & (self.count > 1))
            seen, low = depiction_of(item).seen(values_of(item)), item.axis["low"]
            edges = (seen.edges - low) / (item.axis["high"] - low)
            for blur in np.unique(self.blur[own]):
                alike = own[self.blur[own] == blur]
                places = valleys(edges, seen.heights, BLURS[blur], self.count[alike].max() - 1)
                for count in np.unique(self.count[alike]):
                    showings = alike[self.count[alike] == count].tolist()
                    rows = jittered(places[: count - 1], len(showings), self.random).tolist()
                    yield from (
                        (at, item.axis, row) for at, row in zip(showings, rows, strict=True)
                    )


def view(study: Study, shown: list[list[int]], random: np.random.Generator) -> Viewing:
    """Returns what respondents see who are each shown the items at these positions."""
    highest, items = len(study.options), study.items.defer("picture")
    seen = np.ones((len(BLURS), len(items) + 1), dtype=np.intp)
    for item in items:
        if item.chart == "scatter":
            seen[:, item.position] = item.expected or groups_seen(values_of(item), len(BLURS))
            continue
        heights = depiction_of(item).seen(values_of(item)).heights
        seen[:, item.position] = item.expected or [_peaks(heights, blur) for blur in BLURS]
    seen = np.minimum(seen, highest)
    position = np.concatenate(shown).astype(np.intp)
    habit = random.normal(len(BLURS) / 2, 2, len(shown)).repeat([len(own) for own in shown])
    blur = (habit + random.normal(0, 1, len(position))).clip(0, len(BLURS) - 1).astype(np.intp)
    slips = random.integers(1, highest + 1, len(position))
    count = np.where(random.random(len(position)) < SLIP_RATE, slips, seen[blur, position])
    shares = (seen == np.arange(highest + 1)[:, None, None]).mean(axis=1)
    return Viewing(study, len(shown), position, blur, count, shares[count, position], random)


def _peaks(counts: NDArray[np.float64], blur: float) -> int:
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
