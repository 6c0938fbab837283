"""Whether a number is a statistic of other numbers, and how easily chance would make it so."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from generator.files.body import Values

# A column that does not fit, such as an id, makes chance this much more likely.
MISFIT = 30

Statistic = Callable[[Values], Any]


def _spreads(values: Values) -> Values:
    variances = np.array([values.var(), values.var(ddof=len(values) > 1)])
    return np.concatenate([variances, variances**0.5, (variances / len(values)) ** 0.5])


def modes(values: Values) -> Values:
    distinct, counts = np.unique(values, return_counts=True)
    return np.compress(counts == counts.max(), distinct)


STATISTICS: list[Statistic] = [len, np.ptp, _spreads, partial(np.percentile, q=range(0, 101, 25))]


def equals(statistic: Statistic, value: float, others: Values) -> bool:
    return bool(np.any(np.abs(value - statistic(others)) <= rounding(value)))


def rounding(value: float) -> float:
    """Returns how far the value may be from what it was before it was written."""
    decimals = 0 if value.is_integer() else -int(Decimal(repr(value)).as_tuple().exponent)
    return 0.5 * 10.0**-decimals + 1e-12 * abs(value)


def is_sum(value: float, others: Values) -> bool:
    # The rows are often shown rounded, and their total is that of the unrounded numbers.
    return abs(value - float(others.sum())) <= rounding(value) + 0.01 * abs(value)


def chance_of_sum(value: float, others: Values) -> float:
    if not is_sum(value, others):
        return MISFIT
    miss = max(rounding(value), abs(value - float(others.sum())))
    largest = float(np.abs(others).max())
    if abs(value) > 2 * largest > 0:
        return min(1, 4 * miss / abs(value)) * (largest / value) ** 4
    if others.min() >= 0:
        # In a doubling series, too, each value is the sum of those before it.
        return 0.1 if value > largest else 1
    return chance_within(miss, value, others)


def chance_of_mean(value: float, others: Values) -> float:
    return (
        chance_within(rounding(value), value, others) if equals(np.mean, value, others) else MISFIT
    )


def chance_within(miss: float, value: float, others: Values) -> float:
    spread = float(np.ptp(others))
    if value in others or not spread:
        return 1
    is_finer = not value.is_integer() and not (others % 1).any()
    return min(1, 16 * miss / spread) * (0.01 if is_finer else 1)
