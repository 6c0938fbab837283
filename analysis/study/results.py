"""A dataset's answers beside the methods' picks: what the pages, tables and report all read."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from analysis.agreement.comparison import Comparison
from analysis.agreement.least_evidence import LEAST_VOTES, majority
from analysis.agreement.ratings import Ratings, is_tied
from analysis.agreement.resampling import INTERVALS, Resampling
from analysis.agreement.threshold import THRESHOLDS, Tuning, tune
from analysis.arrays import Bools, Ints
from analysis.clusters.in_view import was_in_view
from analysis.methods.installed import InstalledMethod
from analysis.methods.kolonin import sc_plus_at
from analysis.methods.registry import INSTALLED
from analysis.study.curves.share_curves import ShareCurves
from analysis.study.dataset import Dataset
from analysis.study.item_kinds import SCATTER
from analysis.study.item_result import ItemResult
from analysis.study.marks.marked_study import MarkedStudy
from analysis.study.picks import method_runs
from analysis.study.picks.method_runs import Analysis, Outputs
from analysis.study.picks.registries import label_on, registry_of
from analysis.study.result_options import Options
from generator.factors import Factors, factors_of
from generator.levels import level_text
from survey.design.sources import BUILT_IN

# It takes one of method_runs.PARTS, and returns the outputs that it has by the values' digest.
KnownOutputs = Callable[[str], Mapping[str, Outputs]]


@cache
def _published_recipes() -> list[dict[str, Any]]:
    entries = tomllib.loads(BUILT_IN["published"].read_text("utf-8"))["items"]
    return [{key: each[key] for key in each.keys() - {"name", "bins"}} for each in entries]


class Results:
    """Each part is computed when first used. The methods run only where nothing is `known`."""

    def __init__(
        self, dataset: Dataset, options: Options, known: KnownOutputs = lambda part: {}
    ) -> None:
        self.dataset, self.options, self.items = dataset, options, dataset.items
        self.resampling = Resampling(options.interval)
        self.registry = registry_of(dataset.kind)
        self._known = known
        self._comparisons: dict[tuple[bytes, ...], Comparison] = {}

    def people(self, excluded: bool | None = None) -> Bools:
        """Returns who counts: by the options, unless `excluded` overrides that one."""
        options = self.options if excluded is None else replace(self.options, excluded=excluded)
        return self.dataset.respondents.counted(options)

    @cached_property
    def ratings(self) -> Ratings:
        return self.dataset.ratings(self.people())

    @cached_property
    def factors(self) -> Factors:
        return factors_of(self.items)

    @cached_property
    def compared_levels(self) -> dict[str, dict[str, Bools]]:
        """Returns the items at each level of the factor between respondents, and of the chart."""
        return {
            name: {
                level_text(level): np.array([each == level for each in own])
                for level in sorted({each for each in own if each is not None})
            }
            for name in (self.dataset.between, "chart")
            if (own := self.factors.get(name))
        }

    @cached_property
    def curves(self) -> ShareCurves:
        return ShareCurves(self.dataset, self.factors, self.people(), self.ks, self.resampling)

    @cached_property
    def marked(self) -> MarkedStudy:
        """Returns the marks of a study that asks for splits, beside the methods with breaks."""
        breaks = {
            key: [each.breaks[key] for each in self.analyses]
            for key in self.dataset.methods
            if all(key in each.breaks for each in self.analyses)
        }
        every = {**breaks, **self.dataset.own_breaks}
        return MarkedStudy(self.dataset, self.people(), every, self.resampling.other_raters)

    def index_of(self, position: int) -> int:
        return [item.position for item in self.items].index(position)

    @property
    def silent(self) -> int:
        """Returns how many would count, but answered no item."""
        return int(self.people().sum()) - self.ratings.raters

    def _outputs(self, part: str) -> list[Outputs]:
        found = method_runs.complete_all(self.dataset, part, dict(self._known(part)))
        return [found[item.digest] for item in self.items]

    @cached_property
    def analyses(self) -> list[Analysis]:
        found = zip(self._outputs("methods"), self.items, strict=True)
        return [Analysis.of_item(item, outputs, self.dataset.methods) for outputs, item in found]

    @cached_property
    def seeded_ks(self) -> list[dict[str, list[int]]]:
        """Returns for each item the K of each of the paper's methods under each seed."""
        return [outputs[method_runs.SEEDED] for outputs in self._outputs("seeds")]

    @cached_property
    def ks(self) -> dict[str, Sequence[int]]:
        """Returns every method's K for each item."""
        keys = [key for key in self.dataset.methods if key not in self.failures]
        built_in = {key: [each.ks[key] for each in self.analyses] for key in keys}
        return {**built_in, **self.dataset.own_methods}

    @cached_property
    def failures(self) -> dict[str, str]:
        """Returns a sentence on each installed method that failed. One item leaves it out."""
        found: dict[str, str] = {}
        for item, analysis in zip(self.items, self.analyses, strict=True):
            for key, failure in analysis.failures.items():
                found.setdefault(key, f"{failure} It failed on {item.name}, and is left out.")
        return found

    @property
    def installed(self) -> list[InstalledMethod]:
        """Returns the compared methods that come from other packages, which are for one column."""
        keys = () if self.dataset.kind == SCATTER else self.ks
        return [INSTALLED[key] for key in keys if key in INSTALLED]

    @property
    def notes(self) -> list[str]:
        return [*self.dataset.notes, *self.failures.values()]

    @cached_property
    def picks(self) -> Ints:
        return np.array(list(self.ks.values()), np.intp).reshape(-1, len(self.items))

    @cached_property
    def has_published_items(self) -> bool:
        recipes = _published_recipes()
        return any(each.items() <= item.recipe.items() for item in self.items for each in recipes)

    @cached_property
    def in_sample(self) -> set[str]:
        """Returns the methods that were made with some of these items in view."""
        known = self.has_published_items
        if self.dataset.kind == SCATTER:
            known = any(was_in_view(item.sample_digest) for item in self.items)
        built_in = {key for key in self.dataset.methods if self.registry[key].in_sample and known}
        return built_in | set(self.dataset.tuned_methods)

    @cached_property
    def labels(self) -> dict[str, str]:
        names = {key: label_on(self.dataset.kind, key) for key in self.ks}
        return names | {key: f"{names[key]} (in-sample)" for key in self.in_sample}

    @cached_property
    def by_item(self) -> list[ItemResult]:
        votes = np.zeros((len(self.items), self.ratings.categories), dtype=np.intp)
        votes[self.ratings.item_ids] = self.ratings.counts
        answers, tied = majority(votes).tolist(), is_tied(votes).tolist()
        return [
            ItemResult(
                item,
                self.analyses[at],
                {key: ks[at] for key, ks in self.ks.items()},
                votes[at].tolist(),
                answers[at] or None,
                tied[at] and bool(answers[at]),
            )
            for at, item in enumerate(self.items)
        ]

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.ratings, self.picks, self.resampling)

    def compare(
        self, people: Bools, items: Bools | None = None, picks: Ints | None = None
    ) -> Comparison:
        """Returns the comparison on some of the people and items, or of other picks."""
        # Kept, since a report shows each as a table and in a chapter.
        key = tuple(b"" if each is None else each.tobytes() for each in (people, items, picks))
        if key not in self._comparisons:
            is_all = items is None and np.array_equal(people, self.people())
            ratings = self.ratings if is_all else self.dataset.ratings(people, items)
            compared = self.picks if picks is None else picks
            self._comparisons[key] = Comparison(ratings, compared, self.resampling)
        return self._comparisons[key]

    def only(self, keys: Sequence[str]) -> "Results":
        """Returns the results of a ranking that holds no other methods than these."""
        narrowed = Results(self.dataset, self.options, self._known)
        narrowed.ratings, narrowed.ks = self.ratings, {key: self.ks[key] for key in keys}
        narrowed.in_sample = self.in_sample & set(keys)
        return narrowed

    @cached_property
    def tuning(self) -> Tuning:
        """Returns SC+'s κ by threshold. Items with the same values are held out together."""
        sweeps = [each.sweep for each in self.analyses]
        picks = np.array([[sc_plus_at(sweep, at).k for sweep in sweeps] for at in THRESHOLDS])
        return tune(self.ratings, picks, self.resampling)

    @property
    def interval(self) -> str:
        """Returns what the intervals allow for, as a key. Other respondents need enough votes."""
        return "items" if 0 < self.ratings.raters < LEAST_VOTES else self.options.interval

    @property
    def interval_over(self) -> str:
        return INTERVALS[self.interval]

    @property
    def who(self) -> str:
        return "simulated respondents" if self.dataset.simulated else "people"

    @property
    def majority(self) -> str:
        return "simulated majority" if self.dataset.simulated else "majority"

    @property
    def typical(self) -> str:
        return "typical simulated respondent" if self.dataset.simulated else "typical person"
