"""The methods' results for each item: computed on first use, and stored."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.core.cache import cache as recent
from django.db import IntegrityError
from django.db.models import QuerySet

from analysis.methods.baselines import seeded_sweep
from analysis.methods.registry import METHODS, PAPERS_METHODS
from analysis.methods.states import States
from analysis.methods.sweep import Partition, Sample, Sweep
from analysis.models import Computed
from generator.progress import Progress, unwatched
from generator.stimuli import values_of
from survey.models import Item, Study

SEEDS = range(5)
LIBRARIES = ("numpy", "scipy", "scikit-learn", "diptest", "ckmeans")
STORED_AT_ONCE = 25

Content = dict[str, Any]


@dataclass(frozen=True)
class Analysis:
    digest: str
    """Of the values."""
    size: int
    sweep: Sweep
    picks: dict[str, States]

    @classmethod
    def of(cls, content: Content) -> "Analysis":
        swept = content["sweep"]
        partitions = tuple(Partition(**each) for each in swept["partitions"])
        picks = {key: States(*content["picks"][key]) for key in METHODS}
        return cls(
            content["digest"], content["size"], Sweep(**swept | {"partitions": partitions}), picks
        )


def _by_every_method(sample: Sample) -> Content:
    picks = {key: method.pick(sample) for key, method in METHODS.items()}
    states = {key: (pick.centers, pick.breaks, pick.sizes) for key, pick in picks.items()}
    return {"size": len(sample.ordered), "sweep": asdict(sample.sweep), "picks": states}


def _by_seed(sample: Sample) -> Content:
    picks: dict[str, list[int]] = {key: [] for key in PAPERS_METHODS}
    for seed in SEEDS:
        sample.sweep = seeded_sweep(sample.ordered, seed)
        for key, ks in picks.items():
            ks.append(METHODS[key].pick(sample).k)
    return picks


PARTS: dict[str, Callable[[Sample], Content]] = {"methods": _by_every_method, "seeds": _by_seed}


@cache
def _code() -> str:
    """Changes with any upgrade that could change a pick."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return hashlib.sha256(b"".join(sources) + str([*map(version, LIBRARIES)]).encode()).hexdigest()


class Part:
    """One of PARTS for some items of a study."""

    def __init__(self, name: str, study_items: QuerySet[Item], items: Sequence[Item]) -> None:
        self._name, self._items = name, items
        rows = Computed.objects.filter(item__in=study_items, part=name, code=_code())
        self._contents: dict[int, Content] = dict(rows.values_list("item", "content"))

    @property
    def missing(self) -> list[int]:
        return [item.pk for item in self._items if item.pk not in self._contents]

    def progress(self) -> Iterator[int]:
        """Computes what is missing, and yields how many are done."""
        missing = self.missing
        for start in range(0, len(missing), STORED_AT_ONCE):
            items = Item.objects.filter(pk__in=missing[start : start + STORED_AT_ONCE])
            rows = []
            for done, item in enumerate(items.only("data"), start + 1):
                content = self._contents[item.pk] = self._compute(item)
                rows.append(Computed(item=item, part=self._name, code=_code(), content=content))
                yield done
            with suppress(IntegrityError):  # the design was changed meanwhile
                Computed.objects.bulk_create(
                    rows,
                    update_conflicts=True,
                    unique_fields=["item", "part"],
                    update_fields=["code", "content"],
                )

    def contents(self) -> list[Content]:
        list(self.progress())
        return [self._contents[item.pk] for item in self._items]

    def _compute(self, item: Item) -> Content:
        # Copies of a study, and one sample under several bin counts, share their values.
        digest = hashlib.sha256(item.data).hexdigest()
        content: Content | None = recent.get(key := f"{self._name}:{digest}")
        if content is None:
            content = PARTS[self._name](Sample(values_of(item))) | {"digest": digest}
            recent.set(key, content, timeout=None)
        return content


def count_missing(study: Study, part: str) -> int:
    """Returns how many of the study's main items lack this one of PARTS."""
    return len(Part(part, study.main_items, list(study.main_items.only("study"))).missing)


def compute_missing(study: Study, part: str, progress: Progress = unwatched) -> None:
    """Computes and stores this one of PARTS for the study's main items that lack it."""
    found = Part(part, study.main_items, list(study.main_items.only("study")))
    total = len(found.missing)
    for done in found.progress():
        progress("Running the methods", done, total)
