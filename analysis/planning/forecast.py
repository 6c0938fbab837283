"""What studies of one size give, when they are simulated and analysed as real ones are."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.agreement.batched import NEGLIGIBLE
from analysis.agreement.comparison import Comparison
from analysis.agreement.resampling import Resampling
from analysis.arrays import Bools, Floats, Ints
from analysis.planning.crowd_model import CrowdModel, StudySize

LEAST_STUDIES, MOST_STUDIES = 3, 600
# From so many studies on, the power is the plain share of their verdicts.
COUNTED_STUDIES = 200
# The half-width varies little between studies, so that more would only take time.
MEASURED_STUDIES = 80


class MethodPair(NamedTuple):
    """The two methods to separate, as indices of the model's picks."""

    first: int
    second: int
    primary: bool = False
    """Whether it is a preregistered primary comparison, which allows for no other."""
    in_sample: tuple[bool, bool] = (False, False)
    """The lead of such a method gets no verdict."""
    unknown: int = 0
    """How many further methods the study compares, of which the pilot has no picks."""


@dataclass(frozen=True)
class Forecast:
    size: StudySize
    half_width: float | None
    """The mean half-width of the 95% interval of people's κ, or None if few studies have one."""
    power: float | None
    """The chance of the verdict "separated", or None without a pair."""
    studies: int


def effort_of(size: StudySize) -> float:
    """Return about how many milliseconds a study takes. No clock is read, so results repeat."""
    return 7 + size.items / 100 + size.answers / 4000


def forecast(
    model: CrowdModel, size: StudySize, pair: MethodPair | None, studies: float, seed: int = 0
) -> Forecast:
    count = int(np.clip(studies, LEAST_STUDIES, MOST_STUDIES if pair else MEASURED_STUDIES))
    widths, outcomes = [], []
    for at, (ratings, picks) in enumerate(model.studies(size, count, seed)):
        found = _comparison(Comparison(ratings, picks, Resampling()), picks, pair)
        if at < MEASURED_STUDIES:
            kappa = found.people.kappa
            if kappa.low is not None and kappa.high is not None:
                widths.append((kappa.high - kappa.low) / 2)
        if pair:
            outcomes.append([_outcome(found, lead, pair) for lead in (0, 1)])
    has_interval = 2 * len(widths) > min(count, MEASURED_STUDIES)
    power = (
        sum(_chance(low, won > 0) for low, won in np.transpose(outcomes, (1, 2, 0)))
        if pair
        else None
    )
    return Forecast(size, float(np.mean(widths)) if has_interval else None, power, count)


def _comparison(of_all: Comparison, picks: Ints, pair: MethodPair | None) -> Comparison:
    """Return the pair's comparison, which allows for all the methods without scoring them."""
    if not pair:
        return of_all
    among = 0 if pair.primary else of_all.distinct + pair.unknown
    return Comparison(of_all.ratings, picks[[pair.first, pair.second]], Resampling(), among)


def _outcome(found: Comparison, lead: int, pair: MethodPair) -> tuple[float, bool]:
    """Return the lower limit of one method's lead, NaN without a verdict, and whether it wins."""
    low = found.difference(lead, 1 - lead).among_all.low
    if low is None or found.missing or pair.in_sample[lead]:
        return np.nan, False
    return low, found.is_ahead(lead, 1 - lead)


def _chance(lows: Floats, won: Bools) -> float:
    """Return the share of wins. Of a few studies, the limits say more than a count of wins does."""
    known = lows[~np.isnan(lows)]
    if len(lows) >= COUNTED_STUDIES or len(known) < LEAST_STUDIES:
        return float(won.mean())
    above = special.ndtr(known.mean() / (known.std(ddof=1) + NEGLIGIBLE)) * len(known) / len(lows)
    return float(above * (won[lows > 0].mean() if (lows > 0).any() else 1))
