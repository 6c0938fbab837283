"""Agreement with one person at a time, averaged over people.

For M methods there are 2M + 1 measures, each with κ and α: every method with the person, every
method with the majority of the others on that person's items, and the person with that majority.
"""

import numpy as np
from scipy import sparse

from analysis.agreement.batched import nominal_of_two, ratio
from analysis.agreement.ratings import NO_ANSWER, Ratings, majority, one_hot
from analysis.agreement.resampling import Resamples
from analysis.arrays import Floats, Ints, Numbers

# A resample rescores this many answers' worth of people, within these limits.
RESCORED_ANSWERS = 2000
LEAST_RESCORED, MOST_RESCORED = 20, 100


class Persons:
    """Each person's measures. `picks` has shape (methods, items), and values among the ratings'."""

    def __init__(self, ratings: Ratings, picks: Ints) -> None:
        self._ratings, self._methods = ratings, len(picks)
        self._picked = one_hot(picks.T, ratings.categories).astype(np.float32)
        everyone = np.arange(ratings.raters)[None]
        observed = Resamples.unweighted(ratings, everyone, np.ones((1, ratings.items)))
        self.each = self._scores(observed, everyone)[0]
        """κ and α in shape (raters, measures, 2), with NaN where they are undefined."""
        self.means = _mean(self.each[None])[0]

    def resampled(self, batch: Resamples) -> Floats:
        """Return the means over the drawn people, in shape (resamples, measures, 2).

        In a large panel, some of the drawn people stand for all in how much the new items and
        majorities change a score. Who was drawn still counts for everyone.
        """
        answers_each = len(self._ratings.value) / self._ratings.raters
        rescored = int(np.clip(RESCORED_ANSWERS / answers_each, LEAST_RESCORED, MOST_RESCORED))
        drawn = batch.drawn[:, :rescored]
        means = _mean(self._scores(batch, drawn))
        if rescored >= self._ratings.raters:
            return means
        # Scores are rounded to millionths, whose sums are exact in any order.
        flat = np.round(self.each.reshape(len(self.each), -1) * 1e6)
        of_all = ratio(batch.raters @ np.nan_to_num(flat), batch.raters @ (1.0 * ~np.isnan(flat)))
        return np.asarray(means + of_all.reshape(means.shape) / 1e6 - _mean(self.each[drawn]))

    def _scores(self, batch: Resamples, people: Ints) -> Floats:
        """Return κ and α of these people, in shape (resamples, people, measures, 2)."""
        ratings, flat = self._ratings, people.ravel()
        sizes = np.diff(ratings.starts)[flat]
        starts = np.append(0, np.cumsum(sizes))
        answers = np.arange(starts[-1]) + np.repeat(ratings.starts[flat] - starts[:-1], sizes)
        item, value = ratings.item[answers], ratings.value[answers]
        resample = np.arange(len(people)).repeat(people.shape[1])
        place = np.repeat(resample * ratings.items, sizes) + item
        weight = batch.items.ravel().astype(np.float32)[place]
        others = _majority_without(
            batch.counts, place, value, batch.raters[resample, flat].repeat(sizes)
        )
        shared = weight * (others != NO_ANSWER)

        def summed(weights: Numbers, columns: Ints, table: Numbers) -> Floats:
            """Return, for each person, the weighted sum of these rows of `table`."""
            rows = sparse.csr_array((weights, columns, starts), (len(flat), len(table)))
            sums = rows @ table.reshape(len(table), -1)
            return np.asarray(sums, dtype=np.float64).reshape(len(flat), *table.shape[1:])

        categories = np.eye(ratings.categories, dtype=np.float32)
        misses = 1 - np.concatenate(self._picked.transpose(0, 2, 1))
        scores = []
        for weights, rated in ((weight, value - 1), (shared, np.maximum(others - 1, 0))):
            own = summed(weights, rated, categories)
            differing = summed(weights, item * ratings.categories + rated, misses)
            margins = summed(weights, item, self._picked) + own[:, None]
            scores.append(nominal_of_two(differing, margins))
        differing = summed(shared * (value != others), value - 1, np.ones((ratings.categories, 1)))
        margins = own + summed(shared, value - 1, categories)
        scores.append(nominal_of_two(differing, margins[:, None]))
        return np.concatenate(scores, axis=1).reshape(*people.shape, -1, 2)


def _majority_without(counts: Floats, place: Ints, value: Ints, copies: Floats) -> Ints:
    """Return, for each answer, its item's majority with all `copies` of its rater taken out."""
    counts = counts.reshape(-1, counts.shape[-1])
    first = majority(counts)
    rest = counts * (1 - one_hot(first, counts.shape[1]))
    second = majority(rest)
    # How many votes the first can lose; a tie goes to the smaller answer, or to none.
    lead = counts.max(axis=1) - rest.max(axis=1) - (second < first)
    return np.where((value == first[place]) & (copies > lead[place]), second[place], first[place])


def _mean(scores: Floats) -> Floats:
    """Return the mean of the defined scores over the people, who are on the second axis."""
    defined = ~np.isnan(scores)
    return ratio(np.where(defined, scores, 0).sum(axis=1), defined.sum(axis=1))
