"""What a file of answers is read against: a study's items and answer options."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from generator.files.cells import MISSING, MISSING_CODES, name_key
from generator.files.numbers import number_in
from survey.models import Item, Study
from survey.respondent.words import option_labels


def _spelling(text: str) -> str:
    return name_key(re.sub(r"[()]", "", text))


class Questionnaire:
    def __init__(self, study: Study) -> None:
        self.study = study
        items = list(study.items.values_list("name", "position", "role"))
        self.positions = {name: at for name, at, role in items if role != Item.Role.PRACTICE}
        self.names = list(self.positions)
        self._levels = dict(study.main_items.values_list("name", "level"))
        self.practice = {name_key(name) for name, _, role in items if role == Item.Role.PRACTICE}
        self.imports = list(study.imports.order_by("pk").values_list("pk", flat=True))
        self.labels: list[str] = study.options
        questions = list(study.questions.all())
        self.counting = next(each for each in questions if each.name == study.counting_kind)
        self.others = [each for each in questions if each.kind != "count"]
        self.axes = dict(study.items.values_list("position", "axis")) if self.others else {}

        highest = len(self.labels)
        self._spellings: dict[str, int | None] = dict.fromkeys([*MISSING, *map(str, MISSING_CODES)])
        self._spellings[f"{highest}+"] = highest
        for labels in (option_labels(highest), self.labels, map(str, range(1, highest + 1))):
            self._spellings |= {_spelling(label): value for value, label in enumerate(labels, 1)}
        self.answer = lru_cache(maxsize=256)(self._answer)

    def lacking(self, found: Collection[str]) -> list[str]:
        """Returns the main items that a file with these must have too. It may lack whole levels."""
        met = {self._levels.get(name, "") for name in found} - {""} or {*self._levels.values()}
        return [
            name
            for name, level in self._levels.items()
            if name not in found and (level in met or not level)
        ]

    def _answer(self, cell: str) -> int | None:
        """Returns None for a blank, and raises KeyError for what is no answer."""
        spelling = _spelling(cell)
        for mark in ".," if spelling[-1:].isdigit() else "":
            if spelling not in self._spellings and (number := number_in(cell, mark)) is not None:
                spelling = f"{number:.17g}"
        return self._spellings[spelling]

    def is_answer(self, cell: str) -> bool:
        with suppress(KeyError):
            return self.answer(cell) is not None
        return False
