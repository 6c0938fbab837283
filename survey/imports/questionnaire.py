"""What a file of answers is read against: a study's items and answer options."""

import re
from contextlib import suppress
from functools import lru_cache

from generator.files.tables import BLANKS, name_key
from survey.models import Item, Study
from survey.respondent.words import option_labels

SEEN_BUT_UNANSWERED = "-99"  # in Qualtrics


def _spelling(text: str) -> str:
    return name_key(re.sub(r"[()]", "", text))


class Questionnaire:
    def __init__(self, study: Study) -> None:
        self.study = study
        items = list(study.items.values_list("name", "position", "role"))
        self.positions = {name: at for name, at, role in items if role != Item.Role.PRACTICE}
        self.names = list(self.positions)
        self.required = [name for name, _, role in items if role == Item.Role.MAIN]
        self.practice = {name_key(name) for name, _, role in items if role == Item.Role.PRACTICE}
        self.imports = list(study.imports.order_by("pk").values_list("pk", flat=True))
        self.labels: list[str] = study.options

        highest = len(self.labels)
        self._spellings: dict[str, int | None] = dict.fromkeys([*BLANKS, SEEN_BUT_UNANSWERED])
        self._spellings[f"{highest}+"] = highest
        for labels in (option_labels(highest), self.labels, map(str, range(1, highest + 1))):
            self._spellings |= {_spelling(label): value for value, label in enumerate(labels, 1)}
        self.answer = lru_cache(maxsize=256)(self._answer)

    def _answer(self, cell: str) -> int | None:
        """None for a blank, and a KeyError for what is no answer."""
        if (spelling := _spelling(cell)) not in self._spellings:
            with suppress(ValueError):
                spelling = f"{float(spelling.replace(',', '.')):.17g}"
        return self._spellings[spelling]

    def is_answer(self, cell: str) -> bool:
        with suppress(KeyError):
            return self.answer(cell) is not None
        return False
