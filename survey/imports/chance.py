"""Whether two lists of people's answers have more in common than different people would.

Whole rows are compared, and how common a row is comes from the lists themselves. So nothing assumes
that a person's answers are independent of each other. docs/how-to/importing.md has the error rates.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise
from math import exp, lgamma, log
from operator import eq
from statistics import fmean

# In rows. Comparing their order takes quadratic time, and this many are evidence enough.
STRETCH = 200
# Pays for the freedom to end a run of rows anywhere. Where the next begins is paid for by distance.
GAP = 8
# In observations. A more careful crowd repeats rows more often, however large the other is.
MOST_TRUST = 4


class Rows:
    """Each row is a number with a byte for each item, and 0 there for no answer."""

    def __init__(self, rows: Sequence[int], is_sorted: bool) -> None:
        self.rows, self.is_sorted = rows, is_sorted
        self.counts = Counter(rows)
        occurring = Counter(self.counts.values())
        self.once, self.twice = occurring[1], occurring[2]
        apart = [answers_in(a ^ b) for a, b in pairwise(rows[:STRETCH])]
        # What a row that no one else gave counts as, in people: the more they differ, the less.
        self.unseen = 1 / (1 + fmean(apart or [0]))

    def __len__(self) -> int:
        return len(self.rows)

    def shared_with(self, other: "Rows") -> Counter[int]:
        """A row stands for one person at most."""
        return self.counts & other.counts if len(self) < len(other) else other.counts & self.counts


def answers_in(row: int) -> int:
    cells = row.to_bytes((row.bit_length() + 7) // 8)
    return len(cells) - cells.count(0)


def chance(one: Rows, other: Rows) -> float:
    """Returns about how often different people would have this much in common."""
    small, large = sorted((one, other), key=len)
    # A single row proves nothing, however odd: careless people give the same odd row.
    if len(small.shared_with(large)) < 2:
        return 1
    return min(_of_rare_rows(small, large), _of_order(small, large))


def _of_rare_rows(small: Rows, large: Rows) -> float:
    """Good and Turing: a new person repeats a row that occurs once as often as rows occur twice."""
    found = Counter(large.counts[row] for row in small.counts)
    repeated, rare = found[1], found[0] + found[1]
    # That rate is itself uncertain, so the tail is beta-binomial. Twins count as one observation.
    a, b = large.twice + large.unseen, (large.once + 1) / 2
    if a + b > MOST_TRUST:
        a, b = a * MOST_TRUST / (a + b), b * MOST_TRUST / (a + b)
    return sum(
        exp(_log_beta(a + k, b + rare - k) - _log_beta(a, b) - _log_beta(k + 1, rare - k + 1))
        for k in range(repeated, rare + 1)
    ) / (rare + 1)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _of_order(small: Rows, large: Rows) -> float:
    """Multiplies the shares of the rows that come in the same order. Each gap counts against it."""

    def log_chance(rows: Sequence[int], others: Sequence[int]) -> float:
        least, total, after = 0.0, 0.0, (0, 0)
        matcher = SequenceMatcher(None, rows[:STRETCH], others[:STRETCH], autojunk=False)
        for here, there, length in matcher.get_matching_blocks():
            if (here, there) != after:
                total += log(GAP) + 2 * log((1 + here - after[0]) * (1 + there - after[1]))
            for row in rows[here : here + length]:
                twins = max(small.counts[row], large.counts[row]) - 1
                total += log((twins + large.unseen) / len(large))
            least, after = min(least, total), (here + length, there + length)
        return least

    if small.is_sorted and large.is_sorted:
        return 1
    found = []
    # From both ends, since a tool may add new rows at either.
    for rows, others in ((small.rows, large.rows), (small.rows[::-1], large.rows[::-1])):
        found.append(log_chance(rows, others))
        # An export of a range of days may begin anywhere in another.
        if known := [row for row in rows[:10] if row in large.counts]:
            rest = rows[rows.index(min(known, key=large.counts.__getitem__)) :]
            anywhere = 2 * log(GAP * len(large))
            found.append(anywhere + log_chance(rest, others[_start_of(rest[:30], others) :]))
    return exp(min(found))


def _start_of(rows: Sequence[int], within: Sequence[int]) -> int:
    """Returns the place of the first row at which most of the others follow it."""
    places = islice((at for at, row in enumerate(within) if row == rows[0]), 2000)
    return max(places, key=lambda at: sum(map(eq, rows, within[at : at + len(rows)])))
