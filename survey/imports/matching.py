"""Which of a table's titles name which items."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from generator.files.cells import name_key
from survey.imports.extra_columns import BESIDE

MAX_TITLE = 2000


@dataclass
class Matches:
    columns: dict[str, int] = field(default_factory=dict)
    ambiguous: dict[str, list[int]] = field(default_factory=dict)

    def add(self, found: Mapping[str, set[int]]) -> None:
        for name, columns in found.items():
            if len(columns) == 1:
                self.columns[name] = min(columns)
            else:
                self.ambiguous[name] = sorted(columns)

    def __len__(self) -> int:
        return len(self.columns) + len(self.ambiguous)


def match(titles: Sequence[str], names: Sequence[str]) -> Matches:
    """Returns each item's column, by its whole title or by wording that other items share."""
    left = {name_key(name): name for name in names}
    whole, others = defaultdict(set), {}
    for column, title in enumerate(map(name_key, titles)):
        if title in left:
            whole[left[title]].add(column)
        elif len(title) <= MAX_TITLE and not BESIDE.search(title):
            others[column] = title
    left = {key: name for key, name in left.items() if name not in whole}
    matches = Matches()
    matches.add(whole)
    if len(left) > 1:
        matches.add(_by_shared_wording(others, left) or _by_code(others, left))
    return matches


def _by_shared_wording(titles: Mapping[int, str], names: Mapping[str, str]) -> dict[str, set[int]]:
    """Matches by the wording that most items share. A second such question is ambiguous."""
    wordings: dict[tuple[str, str], dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    longest = max(map(len, names))
    for column, title in titles.items():
        for start, end in _spans(title, longest):
            if name := names.get(title[start:end]):
                before = re.sub(r"^q?\d+[.):] ", "# ", title[:start])  # numbered questions
                wordings[before, title[end:]][name].add(column)
    best = max(wordings.values(), key=len, default={})
    found = {name: set(columns) for name, columns in best.items() if len(best) > 1}
    used = set().union(*found.values())
    rivals = [
        shared
        for shared in wordings.values()
        if shared is not best
        and len(shared) > 1
        and (
            len(shared) == len(best)
            or (2 * len(shared) >= len(best) and all(map(used.isdisjoint, shared.values())))
        )
    ]
    for name, columns in found.items():
        columns.update(*(rival.get(name, ()) for rival in rivals))
    return {name: columns for name, columns in found.items() if not rivals or len(columns) > 1}


def _by_code(titles: Mapping[int, str], names: Mapping[str, str]) -> dict[str, set[int]]:
    """Matches titles of the form "code. text", as LimeSurvey can write them."""
    found = defaultdict(set)
    if any(title.startswith("id. ") for title in titles.values()):
        for column, title in titles.items():
            if name := names.get(title.partition(". ")[0]):
                found[name].add(column)
    return found


def _spans(title: str, longest: int) -> Iterator[tuple[int, int]]:
    """Yields the spans that cut no word in two. Scripts without letter case may lack spaces."""
    joins = [letter.isdigit() or letter != letter.upper() for letter in title]
    cuts = [
        0,
        *(at for at in range(1, len(title)) if not (joins[at - 1] and joins[at])),
        len(title),
    ]
    for index, start in enumerate(cuts):
        for end in cuts[index + 1 : bisect_right(cuts, start + longest)]:
            yield start, end
