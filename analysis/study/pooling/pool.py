"""Several studies as one dataset."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain
from typing import Any, Generic, TypeVar

import numpy as np

from analysis.arrays import Ints
from analysis.study.dataset import Answers, AttentionCheck, Dataset, RatedItem, Respondents
from analysis.study.picks.method_runs import Outputs
from analysis.study.picks.registries import label_on
from analysis.study.pooling.compatibility import check_compatible
from analysis.study.pooling.joined_background import joined_background
from generator.errors import InputError, counted, listed

Shown = TypeVar("Shown", RatedItem, AttentionCheck)
Given = TypeVar("Given", int, tuple[float, ...])
Columns = TypeVar("Columns", Respondents, Answers)


@dataclass(frozen=True)
class Pool:
    dataset: Dataset
    names: Mapping[str, Mapping[str, str]]
    """For each study, what its items and checks are called here."""
    homes: Sequence[tuple[str, int]]
    """For each item, the first study that shows it, and its position there."""


def pool(parts: Mapping[str, Dataset]) -> Pool:
    """Returns the studies, which are given by name, as one. The same picture is one item."""
    check_compatible(parts)
    datasets = list(parts.values())
    items = _Merged({name: each.items for name, each in parts.items()})
    checks = _Merged({name: each.checks for name, each in parts.items()})
    factors = {each.between for each in datasets} - {""}
    between = min(factors) if len(factors) == 1 else ""
    respondents, people = _respondents(parts, between)
    answers, names, studies = [], {}, {}
    others: dict[str, list[Answers]] = {}
    tags: list[dict[str, None]] = [{} for _ in items.first]
    for name, each in parts.items():
        place = np.r_[items.places[name], len(tags) + checks.places[name]]
        answers.append(_moved(each.answers, people[name], place))
        for kind, given in each.others.items():
            others.setdefault(kind, []).append(_moved(given, people[name], place))
        names[name] = items.renamed(name) | checks.renamed(name)
        studies[name] = (
            np.isin(range(len(respondents.label)), people[name]),
            np.isin(range(len(tags)), items.places[name]),
        )
        for at, item in zip(items.places[name], each.items, strict=True):
            tags[at] |= dict.fromkeys(item.tags)

    methods = [key for key in datasets[0].methods if all(key in each.methods for each in datasets)]
    own = _shared({name: each.own_methods for name, each in parts.items()}, items.places, len(tags))
    breaks = {
        name: {key: [*map(tuple, its)] for key, its in each.own_breaks.items() if key in own}
        for name, each in parts.items()
    }
    every = dict.fromkeys(key for each in datasets for key in [*each.methods, *each.own_methods])
    notes = [note for each in datasets for note in each.notes] + _redrawn(items.first)
    if lost := [key for key in every if key not in methods and key not in own]:
        labels = listed((label_on(datasets[0].kind, key) for key in lost), len(lost))
        notes.append(f"Left out, since the studies do not share them: {labels}.")
    for kind in others:
        if len(asking := [name for name in parts if kind in parts[name].others]) < len(parts):
            notes.append(f"The answers to “{kind}” come from {listed(asking)} alone.")
    if len(factors) > 1:
        notes.append(f"Their factors between respondents differ: {listed(sorted(factors))}.")
    if any(each.preregistered for each in datasets):
        notes.append("A preregistration covers one study, so these results are exploratory.")
    background, unlike = joined_background(parts, people, len(respondents.label))
    notes += unlike
    dataset = Dataset(
        [replace(item, position=at + 1, tags=[*tags[at]]) for at, item in enumerate(items.merged)],
        datasets[0].options,
        respondents,
        _joined(answers),
        checks.merged,
        own,
        datasets[0].simulated,
        max(each.page_count for each in datasets),
        _rules(parts),
        [key for key in own if any(key in each.tuned_methods for each in datasets)],
        methods,
        datasets[0].answers_are_counts,
        studies=studies,
        between=between,
        background=background,
        notes=list(dict.fromkeys(notes)),
        own_breaks=_shared(breaks, items.places, len(tags)),
        questions={kind: own for each in datasets[::-1] for kind, own in each.questions.items()},
        others={kind: _joined(some) for kind, some in others.items()},
    )
    _check_no_answer_twice(dataset)
    return Pool(dataset, names, [(name, item.position) for name, item in items.first])


def pooled_outputs(known: Iterable[Mapping[str, Outputs]]) -> dict[str, Outputs]:
    """Returns what the methods made of each sample in any of the studies."""
    found: dict[str, Outputs] = {}
    for each in known:
        found |= {digest: found.get(digest, {}) | outputs for digest, outputs in each.items()}
    return found


class _Merged(Generic[Shown]):
    """The distinct items, or checks, of several studies."""

    def __init__(self, lists: Mapping[str, Sequence[Shown]]) -> None:
        self.lists: Mapping[str, Sequence[Shown]] = lists
        self.first: list[tuple[str, Shown]] = []
        self.places: dict[str, Ints] = {}
        seen: dict[object, int] = {}
        for study, own in lists.items():
            places, times = [], Counter[object]()
            for each in own:
                # Twins within a study stay two, since one person answers both.
                times[key := _identity(each)] += 1
                places.append(seen.setdefault((key, times[key]), len(seen)))
                if len(seen) > len(self.first):
                    self.first.append((study, each))
            self.places[study] = np.array(places, np.intp)
        uses = Counter(each.name for _, each in self.first)
        taken = set(uses)
        self.merged: list[Shown] = []
        for study, each in self.first:
            name = each.name
            while uses[each.name] > 1 and name in taken:
                name += f" ({study})"
            taken.add(name)
            self.merged.append(replace(each, name=name))

    def renamed(self, study: str) -> dict[str, str]:
        pairs = zip(self.lists[study], self.places[study].tolist(), strict=True)
        return {each.name: self.merged[at].name for each, at in pairs}


def _identity(shown: RatedItem | AttentionCheck) -> object:
    if isinstance(shown, AttentionCheck):
        return shown.picture, shown.expected
    return shown.picture, shown.sample_digest, shown.bins


def _moved(given: Answers, people: Ints, items: Ints) -> Answers:
    return replace(given, respondent=people[given.respondent], item=items[given.item])


def _joined(some: Sequence[Columns]) -> Columns:
    columns: list[Any] = []
    for column in fields(some[0]):
        parts = [getattr(each, column.name) for each in some]
        is_ragged = column.name == "marks"
        columns.append(list(chain(*parts)) if is_ragged else np.concatenate(parts))
    return type(some[0])(*columns)


def _respondents(parts: Mapping[str, Dataset], between: str) -> tuple[Respondents, dict[str, Ints]]:
    """Returns everyone, and where each study's own are among them. One label is one person."""
    lists = []
    for name, each in parts.items():
        # A wave that is a whole study would repeat that subgroup.
        waves = each.respondents.wave.tolist()
        has_several = len(set(waves)) > 1
        named = [f"{name}: {wave}" if wave and has_several else "" for wave in waves]
        level = each.respondents.level if between and each.between else np.full(len(waves), "")
        lists.append(replace(each.respondents, wave=np.array(named, str), level=level))
    everyone = _joined(lists)
    _, first, place = np.unique(everyone.label, return_index=True, return_inverse=True)
    places = np.split(place, np.cumsum([len(each.label) for each in lists]))
    distinct = (getattr(everyone, column.name)[first] for column in fields(everyone))
    return Respondents(*distinct), dict(zip(parts, places, strict=False))


def _check_no_answer_twice(dataset: Dataset) -> None:
    answers, width = dataset.answers, len(dataset.items) + len(dataset.checks)
    first = (answers.respondent * width + answers.item)[~answers.repeat]
    cells, times = np.unique(first, return_counts=True)
    if (times > 1).any():
        person = cells[times.argmax()] // width
        both = [name for name, (people, _) in dataset.studies.items() if people[person]]
        raise InputError(f"{' and '.join(both)} hold the same answers, which would count twice.")


def _shared(
    by_study: Mapping[str, Mapping[str, Sequence[Given]]], places: Mapping[str, Ints], count: int
) -> dict[str, Sequence[Given]]:
    """Returns the own methods that have one pick, and no other, for every item."""
    found: dict[str, set[tuple[int, Given]]] = {}
    for name, methods in by_study.items():
        for key, picks in methods.items():
            found.setdefault(key, set()).update(zip(places[name].tolist(), picks, strict=True))
    return {
        key: [k for _, k in sorted(picks)]
        for key, picks in found.items()
        if len(picks) == len(dict(picks)) == count
    }


def _redrawn(items: Sequence[tuple[str, RatedItem]]) -> list[str]:
    """Returns a note on the items that a reader would expect to have become one."""
    first: dict[tuple[str, str], str] = {}
    count = sum(
        first.setdefault((item.sample_digest, str(item.depiction)), study) != study
        for study, item in items
    )
    note = f"Kept apart, as another study’s chart in another picture: {counted(count, 'item')}."
    return [note] if count else []


def _rules(parts: Mapping[str, Dataset]) -> list[str]:
    studies: dict[str, list[str]] = {}
    for name, each in parts.items():
        for rule in each.exclusion_rules:
            studies.setdefault(rule, []).append(name)
    return [
        rule if len(names) == len(parts) else f"{rule} (in {', '.join(names)})"
        for rule, names in studies.items()
    ]
