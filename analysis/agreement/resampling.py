"""The two kinds of interval, and the seeded percentile bootstrap of the items-only one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.agreement.jackknife import summed_by
from analysis.agreement.least_evidence import LEAST_SAMPLES, NEEDS_SAMPLES
from analysis.agreement.limits import TAIL
from analysis.arrays import Floats, Ints
from generator.errors import InputError

INTERVALS = {"both": "samples and respondents", "items": "samples only"}
MAX_RESAMPLES = 100_000
BATCH_CELLS = 1_000_000
DIGITS = 10


@dataclass(frozen=True)
class Estimate:
    """A coefficient with its 95% interval. `reason` says why either is None."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""

    @classmethod
    def of(cls, value: float, limits: Floats, samples: int, reason: str = "") -> "Estimate":
        """Return the value with its limits, if enough samples are behind it.

        A value of NaN is undefined for this `reason`.
        """
        if np.isnan(value):
            return cls(None, reason=reason)
        if samples < LEAST_SAMPLES:
            return cls(float(value), reason=NEEDS_SAMPLES)
        # Rounded, so that the order of the sums leaves no trace.
        low, high = (round(each, DIGITS) + 0.0 for each in limits.tolist())
        return cls(float(value), low, high)

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Resampling:
    interval: str = "both"
    resamples: int = 1000
    seed: int = 0
    """These two serve the items-only interval. The default one draws no random number."""

    def __post_init__(self) -> None:
        if self.interval not in INTERVALS:
            raise InputError(f"The interval is 'both' or 'items', not {self.interval!r}.")
        if not 100 <= self.resamples <= MAX_RESAMPLES or self.seed < 0:
            raise InputError(f"Use 100 to {MAX_RESAMPLES:,} resamples, and a seed of 0 or more.")

    @property
    def other_raters(self) -> bool:
        return self.interval == "both"

    def limits(
        self, jackknifed: Floats, rows: Floats, sample: Ints, figures: Callable[[Floats], Floats]
    ) -> Floats:
        """Return the `jackknifed` limits or, for items only, percentiles where those have a width.

        `rows` holds each item's data, and `figures` takes a row of weights on the items for each
        resample. Resamples in which a figure is undefined are left out.
        """
        if self.other_raters:
            return jackknifed
        # Samples are drawn in the order of their data, and not of a file.
        data = summed_by(sample, rows.reshape(len(rows), -1))
        place, samples = np.argsort(np.lexsort(data.T))[sample], len(data)
        random, draws = np.random.default_rng([self.seed, 0]), []
        batch = max(1, BATCH_CELLS // max(len(rows), data.shape[1]))
        for done in range(0, self.resamples, batch):
            drawn = random.integers(samples, size=(min(batch, self.resamples - done), samples))
            tallies = np.array([np.bincount(row, minlength=samples) for row in drawn], np.float64)
            draws.append(figures(tallies[:, place]))
        found = np.concatenate(draws)
        found[:, np.isnan(found).all(axis=0)] = 0
        percentiles = np.moveaxis(np.nanquantile(found, [TAIL, 1 - TAIL], axis=0), 0, -1)
        return np.where(np.diff(percentiles) > 10**-DIGITS, percentiles, jackknifed)
