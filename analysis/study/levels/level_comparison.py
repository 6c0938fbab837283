"""The levels of a factor side by side: that between respondents, and the chart."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import special

from analysis.agreement import level_gaps
from analysis.agreement.comparison import Gap
from analysis.agreement.least_evidence import LEAST_SAMPLES, LEAST_VOTES
from analysis.agreement.limits import TAIL, tail_of_each_pair
from analysis.agreement.resampling import Estimate
from analysis.arrays import Bools, Ints
from analysis.study.agreement_rows import PEOPLE
from analysis.study.curves.share_curves import PanelCurves
from analysis.study.ranking import Rank, Verdict, pair_verdict, ranking
from analysis.study.results import Results

KAPPA, SHARE, TURNING = "kappa", "more_than_one", "turning_point"
NO_POINT = "a level has no turning point"


class AtLevel:
    """The answers to the items of one level. Each part is computed when first used."""

    def __init__(self, whole: Results, name: str, items: Bools) -> None:
        self.name, self.items = name, items
        self.comparison = whole.compare(whole.people(), items)
        self.results = whole.only(list(whole.ks))
        self.results.ratings, self.results.comparison = self.comparison.ratings, self.comparison

    @cached_property
    def figures(self) -> dict[str, level_gaps.Figures]:
        """Returns people's, by their measure."""
        found = {KAPPA: level_gaps.peoples_kappa(self.comparison)}
        if self.results.dataset.answers_are_counts:
            found[SHARE] = level_gaps.share_above_one(self.comparison)
        return found

    @cached_property
    def methods(self) -> level_gaps.Figures:
        return level_gaps.methods_kappas(self.comparison)

    @cached_property
    def ranks(self) -> list[Rank]:
        return ranking(self.results) if self.results.ks else []


@dataclass(frozen=True)
class LevelDifference:
    """A figure at the first level, less that at the second."""

    first: str
    second: str
    measure: str
    verdict: Verdict
    who: str = PEOPLE
    along: str = ""
    """A turning point's factor."""


class ComparedFactor:
    def __init__(self, results: Results, name: str) -> None:
        self.results, self.name = results, name
        self.is_between = name == results.dataset.between
        self.levels = [AtLevel(results, *each) for each in results.compared_levels[name].items()]

    @cached_property
    def curves(self) -> dict[str, dict[str, PanelCurves]]:
        """Returns them by the factor along them and by level, wherever people have a point."""
        curves, found = self.results.curves, {}
        for along in (key for key, seconds in curves.panels.items() if self.name in seconds):
            panels = curves.along(along, self.name)
            if any(each.people.turning.point.value is not None for each in panels):
                found[along] = {each.panel.name.partition("=")[2]: each for each in panels}
        return found

    def met(self, level: AtLevel) -> tuple[int, int] | tuple[None, None]:
        """Returns how many started at the level and how many finished, if each got one."""
        if not self.is_between:
            return None, None
        people = self.results.dataset.respondents
        own = people.level == level.name
        return int(own.sum()), int((own & people.finished).sum())

    @cached_property
    def met_several(self) -> int:
        """Returns how many of those who count answered items of more than one level."""
        raters = [self._raters(level) for level in self.levels]
        return int((np.bincount(np.concatenate(raters)) > 1).sum())

    def _raters(self, level: AtLevel) -> Ints:
        answers = self.results.dataset.answers
        own = np.isin(answers.item, np.flatnonzero(level.items))
        return np.unique(answers.respondent[own & self.results.people()[answers.respondent]])

    @cached_property
    def confounders(self) -> list[str]:
        """Returns the other factors whose mix differs between the levels that have them."""
        found = []
        for name, own in self.results.factors.items():
            tallies = (
                Counter(own[at] for at in np.flatnonzero(each.items)) for each in self.levels
            )
            mixes = {
                frozenset((key, count / tally.total()) for key, count in tally.items())
                for tally in tallies
                if set(tally) != {None}
            }
            found += [name] * (name != self.name and len(mixes) > 1)
        return found

    @cached_property
    def differences(self) -> list[LevelDifference]:
        samples = max(LEAST_SAMPLES, min(each.comparison.ratings.samples for each in self.levels))
        tail = tail_of_each_pair(len(self.levels), samples)
        pairs = combinations(self.levels, 2)
        return [each for pair in pairs for each in self._between(*pair, tail)]

    def _between(self, first: AtLevel, second: AtLevel, tail: float) -> Iterator[LevelDifference]:
        results, names = self.results, (first.name, second.name)
        both = results.dataset.ratings(results.people(), first.items | second.items)
        for measure, figures in first.figures.items():
            [gap] = level_gaps.gaps(figures, second.figures[measure], both, tail)
            yield LevelDifference(*names, measure, pair_verdict(gap))
        for along, panels in self.curves.items():
            if first.name in panels and second.name in panels:
                shift = results.curves.shift(panels[first.name], panels[second.name])
                if shift.value is None:
                    shift = Estimate(None, reason=NO_POINT)
                verdict = pair_verdict(Gap(shift, _widened(shift, tail)))
                yield LevelDifference(*names, TURNING, verdict, along=along)
        if results.ks:
            tail /= max(first.comparison.distinct, second.comparison.distinct)
            gaps = level_gaps.gaps(
                first.methods, second.methods, both.with_votes(LEAST_VOTES), tail
            )
            missing = first.comparison.missing or second.comparison.missing
            for key, gap in zip(results.ks, gaps, strict=True):
                yield LevelDifference(*names, KAPPA, pair_verdict(gap, missing=missing), key)


def compared_factors(results: Results) -> list[ComparedFactor]:
    return [ComparedFactor(results, name) for name in results.compared_levels]


def _widened(found: Estimate, tail: float) -> Estimate:
    """Returns the 95% interval stretched to this tail, as a normal one would be."""
    if found.value is None or found.low is None or found.high is None:
        return found
    stretch = float(special.ndtri(tail) / special.ndtri(TAIL))
    low, high = (found.value + stretch * (end - found.value) for end in (found.low, found.high))
    return Estimate(found.value, low, high)
