"""Along a factor, the share of people who see more than one, and each method's share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.agreement.least_evidence import LEAST_SAMPLES, LEAST_VOTES, NO_ANSWERS
from analysis.agreement.ratings import Ratings
from analysis.agreement.resampling import Estimate, Resampling
from analysis.arrays import Bools, Floats, Ints
from analysis.psychometric.axis import FactorAxis
from analysis.psychometric.turning import Turning, distance, shift, tallies, turning
from analysis.study.curves.curve_panels import Panel, numeric_factors, others_in, panels_along
from analysis.study.dataset import Dataset
from generator.errors import counted, listed
from generator.factors import Factors

NEEDS_ANSWERS = f"a curve needs {LEAST_VOTES} respondents, and {LEAST_VOTES} answers at each level"
SHARED_NOISE = (
    f"These items share the noise of fewer than {LEAST_SAMPLES} seeds, and the intervals hold for "
    "those seeds only. With replicates, every item has its own."
)
TWO_LEVELS = "Two levels show no shape, so a turning point may lie anywhere between them."


@dataclass(frozen=True)
class ShareCurve:
    """People's or a method's. Each array has an entry for every level."""

    more_than_one: Ints
    answers: Ints
    turning: Turning
    distance: Estimate
    """A method's turning point, less people's."""

    @property
    def shares(self) -> Floats:
        return self.more_than_one / np.where(self.answers, self.answers, np.nan)


@dataclass(frozen=True)
class PanelCurves:
    panel: Panel
    axis: FactorAxis
    people: ShareCurve
    methods: dict[str, ShareCurve]
    notes: list[str]


class ShareCurves:
    """A dataset's curves. Each panel is computed when first used."""

    def __init__(
        self,
        dataset: Dataset,
        factors: Factors,
        people: Bools,
        ks: Mapping[str, Sequence[int]],
        resampling: Resampling,
    ) -> None:
        self._dataset, self._factors, self._people = dataset, factors, people
        self._ks, self._resampling = ks, resampling
        self._known: dict[tuple[str, str], PanelCurves] = {}

    @cached_property
    def panels(self) -> dict[str, dict[str, list[Panel]]]:
        """Returns them by the factor along them, and by the second factor or ""."""
        factors = self._factors if self._dataset.answers_are_counts else {}
        return {name: panels_along(factors, name) for name in numeric_factors(factors)}

    def along(self, factor: str, by: str = "") -> list[PanelCurves]:
        for panel in (panels := self.panels[factor][by]):
            if (factor, panel.name) not in self._known:
                self._known[factor, panel.name] = self._computed(panel)
        return [self._known[factor, panel.name] for panel in panels]

    def __iter__(self) -> Iterator[PanelCurves]:
        for factor, seconds in self.panels.items():
            for by in seconds:
                yield from self.along(factor, by)

    def shift(self, first: PanelCurves, second: PanelCurves) -> Estimate:
        """Returns people's turning point in one panel, less that in a panel of other items."""
        both = replace(first.panel, items=sorted(first.panel.items + second.panel.items))
        answers = self._answers(both, self._independent(both)[0])
        is_first = np.isin(both.items, first.panel.items)[answers.item_ids]
        return shift(first.people.turning, second.people.turning, answers, is_first)

    def _answers(self, panel: Panel, samples: Ints) -> Ratings:
        """Returns them as one or more, with each item under its place in the panel."""
        is_shown = np.isin(range(len(self._dataset.items)), panel.items)
        given = self._dataset.ratings(self._people, is_shown)
        place = np.searchsorted(panel.items, given.item_ids)
        return Ratings.of(given.rater, place[given.item], np.minimum(given.value, 2), 2, samples)

    def _computed(self, panel: Panel) -> PanelCurves:
        items = np.array(panel.items, np.intp)
        axis = FactorAxis.of(np.array(self._factors[panel.factor], np.float64)[items])
        samples, shares_noise = self._independent(panel)
        answers = self._answers(panel, samples)
        people = _curve(axis, answers, self._resampling, LEAST_VOTES)
        answered, methods = np.unique(samples[answers.item_ids]), {}
        alike: dict[bytes, ShareCurve] = {}
        for key, ks in self._ks.items():
            picks = np.clip(np.array(ks)[items], 1, 2)
            if picks.tobytes() not in alike:
                own = _curve(axis, Ratings.of_table(picks[None], 2, samples), Resampling(), 1)
                gap = distance(own.turning, people.turning, answered)
                alike[picks.tobytes()] = replace(own, distance=gap)
            methods[key] = alike[picks.tobytes()]
        notes = [SHARED_NOISE] * shares_noise + [TWO_LEVELS] * (len(axis.levels) == 2)
        return PanelCurves(panel, axis, people, methods, [*self._described(panel), *notes])

    def _independent(self, panel: Panel) -> tuple[Ints, bool]:
        """Returns each item's sample from 0, and whether different samples share their noise.

        Items drawn from one seed count as one sample, if that leaves enough for an interval.
        """
        samples = np.unique(self._dataset.samples[panel.items], return_inverse=True)[1]
        recipes = [self._dataset.items[at].recipe for at in panel.items]
        noises = [
            f"{recipe['seed']} {recipe.get('skip', 0)}" if "seed" in recipe else str(sample)
            for recipe, sample in zip(recipes, samples, strict=True)
        ]
        seeds = np.unique(noises, return_inverse=True)[1]
        if seeds.max() >= samples.max():
            return samples, False
        return (seeds, False) if seeds.max() + 1 >= LEAST_SAMPLES else (samples, True)

    def _described(self, panel: Panel) -> Iterator[str]:
        held, varied = others_in(self._factors, panel)
        items = counted(len(panel.items), "item") + (f" with {', '.join(held)}" if held else "")
        pooled = f", pooled over {listed(varied)}" if varied and not panel.is_confounded else ""
        yield f"From {items}{pooled}."
        if panel.is_confounded:
            yield (
                f"No two of them differ in {panel.factor} alone, so the curve also shows the "
                f"effect of {listed(varied)}."
            )
        if panel.left_out:
            yield (
                f"It leaves out {counted(panel.left_out, 'item')} whose other factors do not come "
                f"equally with all these levels of {panel.factor}."
            )


def _curve(axis: FactorAxis, ratings: Ratings, resampling: Resampling, least: int) -> ShareCurve:
    one, more = tallies(axis, ratings.counts, ratings.item_ids).sum(axis=0).astype(np.intp)
    if min(ratings.raters, *(one + more)) < least:
        found = Turning(Estimate(None, reason=NEEDS_ANSWERS if ratings.raters else NO_ANSWERS))
    else:
        found = turning(axis, ratings, resampling)
    return ShareCurve(more, one + more, found, Estimate(None))
