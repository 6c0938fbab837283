"""The paper's check of meaning: whether an outcome differs between the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from scipy.stats import chi2, random_table

from generator.errors import InputError
from generator.files.cells import BLANKS, name_key

MOST_OUTCOMES = 30
SHUFFLES = 9999


@dataclass(frozen=True)
class OutcomeTest:
    outcomes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]
    """A row for each cluster, and a column for each outcome."""
    blanks: int
    chi_square: float | None = None
    degrees_of_freedom: int | None = None
    p: float | None = None
    """The p-value from the χ² distribution, or None if the expected counts are too small."""
    permutation_p: float | None = None
    """The p-value from shuffling the outcomes, given only where `p` is None."""

    @property
    def verdict(self) -> str:
        blanks = f" Rows without an outcome, not counted: {self.blanks:,}." if self.blanks else ""
        if self.chi_square is None:
            return "No test: it needs two clusters and two different outcomes." + blanks
        start = f"Chi-square {self.chi_square:.2f}, df {self.degrees_of_freedom}"
        if self.p is not None:
            return f"{start}, p {'< 0.0001' if self.p < 1e-4 else f'= {self.p:.4f}'}.{blanks}"
        return (
            f"{start}. The expected counts are too small for its usual p-value (one below 1, or "
            f"over a fifth below 5). By {SHUFFLES:,} random shuffles of the outcomes instead, "
            f"p = {self.permutation_p:.4f}.{blanks}"
        )


def _key(cell: str) -> str:
    return name_key(normalize("NFKC", cell))


def categories(cells: Sequence[str]) -> dict[str, str]:
    """Return one spelling for each outcome, whatever its letter case."""
    found = {_key(cell): " ".join(cell.split()) for cell in sorted(set(cells), reverse=True)}
    found = {key: found[key] for key in sorted(found) if key not in BLANKS}
    if len(found) > MOST_OUTCOMES:
        raise InputError(
            f"The outcome has {len(found):,} different values. "
            f"A chi-square test needs categories, {MOST_OUTCOMES} at most."
        )
    return found


def check_outcome(labels: Sequence[int], cells: Sequence[str]) -> OutcomeTest:
    """Return Pearson's test, without a continuity correction. `labels` count from 0."""
    spellings = categories(cells)
    positions = {key: at for at, key in enumerate(spellings)}
    counts = np.zeros((max(labels) + 1, len(spellings)), int)
    for label, key in zip(labels, map(_key, cells), strict=True):
        if key in positions:
            counts[label, positions[key]] += 1
    table = tuple(spellings.values()), tuple(map(tuple, counts.tolist()))
    blanks, counts = len(cells) - int(counts.sum()), counts[counts.any(axis=1)]
    if min(counts.shape) < 2:
        return OutcomeTest(*table, blanks)

    margins = counts.sum(axis=1), counts.sum(axis=0)
    expected = np.outer(*margins) / counts.sum()
    statistic = float((np.square(counts - expected) / expected).sum())
    freedom = (len(counts) - 1) * (len(spellings) - 1)
    if expected.min() >= 1 and (expected < 5).mean() <= 0.2:  # Cochran's rule
        return OutcomeTest(*table, blanks, statistic, freedom, float(chi2.sf(statistic, freedom)))
    shuffled = random_table.rvs(*margins, size=SHUFFLES, random_state=np.random.default_rng(0))
    reached = (np.square(shuffled - expected) / expected).sum(axis=(1, 2)) >= statistic - 1e-9
    p = (int(reached.sum()) + 1) / (SHUFFLES + 1)
    return OutcomeTest(*table, blanks, statistic, freedom, permutation_p=p)
