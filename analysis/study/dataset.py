"""Items and answers as plain data: everything that results are computed from."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.agreement.ratings import Ratings
from analysis.arrays import Bools, Floats, Ints
from analysis.methods.registry import METHODS
from analysis.study.item_kinds import COLUMN, SCATTER
from analysis.study.preregistration.record import Preregistered
from analysis.study.result_options import Options
from generator.depiction import Depiction
from generator.samples import ordered, sample_digest
from survey.counting import who_counts

COLLECTED, IMPORTED = "collected", "imported"


@dataclass(frozen=True)
class RatedItem:
    name: str
    position: int
    """Its place in the design, from 1."""
    values: Floats
    bins: int
    recipe: Mapping[str, Any]
    """The family that the values come from, under "family", and its parameters."""
    tags: Sequence[str] = ()
    picture: str = ""
    """The digest of what respondents saw."""
    chart: str = "histogram"
    look: Mapping[str, Any] = field(default_factory=dict)
    """The chart's settings that are not at their default."""

    @property
    def depiction(self) -> Depiction:
        return Depiction(self.bins, self.chart, self.look)

    @property
    def is_scatter(self) -> bool:
        return self.values.ndim == 2

    @cached_property
    def digest(self) -> str:
        """Returns a text that is the same for all items with the same values."""
        return hashlib.sha256(np.asarray(self.values, "<f8").tobytes()).hexdigest()

    @cached_property
    def sample_digest(self) -> str:
        """Returns a text that is the same for all items with the same values in any order."""
        return sample_digest(self.values)

    @property
    def ordered(self) -> Floats:
        """Returns the values in ascending order, or the points by y and then by x."""
        return ordered(self.values)

    @property
    def pick_key(self) -> str:
        """Returns the key of an own method's pick, which holds while the name and values stay."""
        return hashlib.sha256((self.name + self.digest).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class AttentionCheck:
    name: str
    expected: int
    picture: str = ""


@dataclass(frozen=True)
class Respondents:
    """Each array has an entry for everyone who started."""

    finished: Bools
    excluded: NDArray[np.str_]
    """Keys of survey.counting.REASONS, with spaces between."""
    source: NDArray[np.str_]
    pages_saved: Ints
    label: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))
    wave: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))
    """The name of each one's import, if any. These two are empty for people who are not stored."""
    level: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))
    """Each one's level of the dataset's `between`. Without that factor, it may be empty."""

    def counted(self, options: Options) -> Bools:
        kept = np.ones(len(self.finished), bool)
        for name, demanded in who_counts(options.unfinished, options.excluded).items():
            kept &= getattr(self, name) == demanded
        return kept


@dataclass(frozen=True)
class Answers:
    """Each array has an entry for every answer, in any order."""

    respondent: Ints
    """An index into the respondents."""
    item: Ints
    """An index into the items, followed by the checks."""
    value: Ints
    """The option's number from 1, or NO_ANSWER for a skipped item."""
    repeat: Bools
    marks: Sequence[Sequence[float]] = ()
    """Places in the item's units, ascending. Only a kind of question with marks has them."""


@dataclass(frozen=True)
class Background:
    """A question about the respondent."""

    name: str
    text: str
    options: Sequence[str]
    """The last one is "prefer not to say"."""
    chosen: Ints
    """For each respondent, the option's number from 1, or NO_ANSWER."""


@dataclass(frozen=True)
class Dataset:
    items: Sequence[RatedItem]
    """The main items of one kind. Practice is no part of a dataset."""
    options: Sequence[str]
    """The labels of the answers 1, 2, …."""
    respondents: Respondents
    answers: Answers
    """The counts."""
    checks: Sequence[AttentionCheck] = ()
    own_methods: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Researchers' own methods by name, each with its K for every item."""
    simulated: bool = False
    page_count: int = 0
    exclusion_rules: Sequence[str] = ()
    """Each completes "A respondent is excluded who …"."""
    tuned_methods: Collection[str] = ()
    """The names of the own methods that were tuned on these answers."""
    methods: Sequence[str] = field(default_factory=lambda: list(METHODS))
    """The keys of the built-in methods that are compared. There may be none."""
    answers_are_counts: bool = True
    """If not, the options have no order, and there are no methods, built-in or own."""
    preregistered: Preregistered | None = None
    studies: Mapping[str, tuple[Bools, Bools]] = field(default_factory=dict)
    """If several are pooled, each one's respondents and items."""
    notes: Sequence[str] = ()
    """Sentences on what it lacks, such as a method that is no longer installed."""
    questions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The kinds of the other questions about each item, with their options' labels."""
    others: Mapping[str, Answers] = field(default_factory=dict)
    """The answers to those questions."""
    background: Sequence[Background] = ()
    between: str = ""
    """The factor of which each respondent met one level, if there is one."""
    own_breaks: Mapping[str, Sequence[Sequence[float]]] = field(default_factory=dict)
    """For those of the own methods that gave them, the breaks on every item."""

    @cached_property
    def kind(self) -> str:
        """Returns which of item_kinds.KINDS its items are."""
        kinds = {SCATTER if item.is_scatter else COLUMN for item in self.items}
        if len(kinds) > 1:
            raise ValueError("A dataset holds items of one kind.")
        return next(iter(kinds), COLUMN)

    @cached_property
    def samples(self) -> Ints:
        """Returns each item's sample, from 0. Items with the same values in any order share one."""
        seen: dict[str, int] = {}
        keys = (item.sample_digest for item in self.items)
        return np.array([seen.setdefault(key, len(seen)) for key in keys], np.intp)

    def ratings(self, people: Bools, items: Bools | None = None) -> Ratings:
        """Returns these people's first answers. An item's id is its index, whichever are kept."""
        answers, wanted = self.answers, np.zeros(len(self.items) + len(self.checks), bool)
        wanted[: len(self.items)] = True if items is None else items
        kept = people[answers.respondent] & wanted[answers.item] & ~answers.repeat
        return Ratings.of(
            answers.respondent[kept],
            answers.item[kept],
            answers.value[kept],
            len(self.options),
            self.samples,
        )
