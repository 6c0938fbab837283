"""What sets each cluster apart: its means beside those of the other rows."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each array has a row for each cluster, and a column for each of the table's."""

    means: Floats
    others: Floats
    """The mean of the rows in all other clusters."""
    differences: Floats
    """The first less the second, in standard deviations of the column."""


def profiles(values: Floats, labels: Ints) -> Profiles:
    """Return the profiles in columns that vary. A lone cluster has only its `means`."""
    # Powers of two scale exactly, and keep the sums from overflowing.
    exponents = np.frexp(np.abs(values).max(axis=0))[1]
    unit, sizes = np.ldexp(values, -exponents), np.bincount(labels)[:, None]
    sums = np.column_stack([np.bincount(labels, column) for column in unit.T])
    means, others = sums / sizes, (sums.sum(axis=0) - sums) / np.maximum(len(labels) - sizes, 1)
    differences = (means - others) / unit.std(axis=0)
    return Profiles(np.ldexp(means, exponents), np.ldexp(others, exponents), differences)
