"""A study's answers beside the methods' picks: what the pages, tables and report all read."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from analysis.agreement.comparison import Comparison
from analysis.agreement.ratings import Ratings, is_tied, majority
from analysis.agreement.resampling import Resampling
from analysis.agreement.threshold import THRESHOLDS, Tuning, tune
from analysis.arrays import Bools, Ints
from analysis.methods.registry import METHODS, sc_plus_at
from analysis.models import OwnMethod
from analysis.study.answers import Answers, load_answers
from analysis.study.computed import Analysis, Part
from analysis.study.selection import Options, Selection
from survey.design.sources import BUILT_IN
from survey.models import Item, Study


@dataclass(frozen=True)
class ItemResult:
    item: Item
    analysis: Analysis
    ks: dict[str, int]
    """By method, researchers' own too."""
    votes: list[int]
    majority: int | None
    tied: bool

    def as_answer(self, k: int) -> int:
        """A pick among the answer options, the last of which stands for all above it."""
        return min(k, len(self.votes))

    def parts_from_majority(self, key: str) -> bool:
        return self.majority not in {None, self.as_answer(self.ks[key])}

    @property
    def pairs_agreeing(self) -> float | None:
        """The share of pairs of respondents who gave the same answer."""
        voters = sum(self.votes)
        same = sum(count * (count - 1) for count in self.votes)
        return same / (voters * (voters - 1)) if voters > 1 else None


def pick_key(item: Item, analysis: Analysis) -> str:
    """An own method's pick holds for an item as long as its name and values stay."""
    return hashlib.sha256((item.name + analysis.digest).encode()).hexdigest()[:16]


@cache
def _published_recipes() -> list[dict[str, Any]]:
    entries = tomllib.loads(BUILT_IN["published"].read_text("utf-8"))["items"]
    return [{key: each[key] for key in each.keys() - {"name", "bins"}} for each in entries]


class Results(Selection):
    """Each part is read or computed when first used."""

    def __init__(self, study: Study, options: Options, position: int | None = None) -> None:
        super().__init__(study, options, position)
        self.resampling = Resampling(options.interval)
        self._parts: dict[str, Part] = {}

    def part(self, name: str) -> Part:
        if name not in self._parts:
            self._parts[name] = Part(name, self.shown, self.items)
        return self._parts[name]

    @cached_property
    def answers(self) -> Answers:
        """Their item is an index into the main items, followed by the checks."""
        return load_answers(self.study, self.stored, [item.pk for item in self.items + self.checks])

    def people(self, excluded: bool | None = None) -> Bools:
        """Who counts, by the options unless `excluded` says otherwise."""
        answers, excluded = self.answers, self.options.excluded if excluded is None else excluded
        kept: Bools = (answers.excluded == "") | excluded
        return kept & (answers.finished | self.options.unfinished)

    def ratings_of(self, people: Bools, items: list[bool] | None = None) -> Ratings:
        main = [True] * len(self.items) if items is None else items
        return self.answers.ratings(people, np.array(main + [False] * len(self.checks)))

    @cached_property
    def ratings(self) -> Ratings:
        return self.ratings_of(self.people())

    @property
    def silent(self) -> int:
        """How many would count, but answered no item."""
        return int(self.people().sum()) - self.ratings.raters

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [Analysis.of(content) for content in self.part("methods").contents()]

    @cached_property
    def own_picks(self) -> dict[str, list[int] | None]:
        """By name. None where the design has changed since they were uploaded."""
        keys = list(map(pick_key, self.items, self.analyses))
        return {
            own.name: [own.picks[key] for key in keys] if own.picks.keys() >= set(keys) else None
            for own in OwnMethod.objects.filter(study=self.study)
        }

    @cached_property
    def ks(self) -> dict[str, list[int]]:
        """Every method's pick for each item."""
        built_in = {key: [each.picks[key].k for each in self.analyses] for key in METHODS}
        return built_in | {name: ks for name, ks in self.own_picks.items() if ks}

    @cached_property
    def picks(self) -> Ints:
        return np.array(list(self.ks.values()))

    @cached_property
    def in_sample(self) -> set[str]:
        """The methods that were made with some of these items in view."""
        recipes = _published_recipes()
        known = any(each.items() <= item.recipe.items() for item in self.items for each in recipes)
        return {key for key, method in METHODS.items() if method.in_sample and known}

    @cached_property
    def labels(self) -> dict[str, str]:
        names = {key: METHODS[key].label if key in METHODS else key for key in self.ks}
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
                tied[at],
            )
            for at, item in enumerate(self.items)
        ]

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.ratings, self.picks, self.resampling, by_person=True)

    @cached_property
    def tuning(self) -> Tuning:
        """Items with the same values are held out together."""
        sweeps = [each.sweep for each in self.analyses]
        picks = np.array([[sc_plus_at(sweep, at).k for sweep in sweeps] for at in THRESHOLDS])
        folds = np.unique([each.digest for each in self.analyses], return_inverse=True)[1]
        return tune(self.ratings, picks, folds, self.resampling)

    @property
    def who(self) -> str:
        return "simulated respondents" if self.study.simulated else "people"

    @property
    def majority(self) -> str:
        return "simulated majority" if self.study.simulated else "majority"

    @property
    def typical(self) -> str:
        return "typical simulated respondent" if self.study.simulated else "typical person"
