"""Storing and deleting many respondents, in turns so short that no one's save waits long.

They are written without a study, where nothing shows them, and one statement then gives it to all
of them. Deleting goes the other way. So both are all or nothing.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain
from typing import Any

from django.db import Error, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from generator.errors import InputError
from generator.progress import Progress
from survey import cache
from survey.database import insert_rows
from survey.erasure import erase_deleted
from survey.models import SIMULATED_PREFIX, Batch, Import, Respondent, Study, random_label
from survey.questions.kinds import Reply
from survey.respondent import balance
from survey.respondent.dealing import Pages
from survey.turns import in_turns

MAX_RESPONDENTS = 100_000
MAX_ANSWERS = 2_000_000
ANSWERS_IN_A_STEP, SWEPT_IN_A_STEP = 8000, 50
SILENCE = timedelta(minutes=2)  # after which a batch's process is taken to be dead
CHANGED = "The study was changed meanwhile, and nothing was stored. Look at it, and try again."
COLUMNS = ["respondent_id", "question_id", "item_id", "repeat", "value", "date"]

Asking = tuple[str, int, bool]
"""A question's name, the item's position or else 0, and whether it is the second showing."""


@dataclass(slots=True)
class Person:
    answers: dict[int, int]
    """The counts by their items' positions. So are the `repeats`."""
    finished: bool = True
    excluded: str = ""
    repeats: dict[int, int] = field(default_factory=dict)
    pages: Pages = field(default_factory=list)
    pages_saved: int = 0
    replies: dict[Asking, Reply] = field(default_factory=dict)
    """The answers to all questions but `count`."""
    level: str = ""

    def add(self, asking: Asking, reply: Reply, counting_kind: str) -> None:
        name, position, repeat = asking
        if name == counting_kind and reply.value:
            (self.repeats if repeat else self.answers)[position] = reply.value
        if name != "count":
            self.replies[asking] = reply

    def as_json(self) -> list[Any]:
        """Returns what an import has of a person. JSON's keys cannot be numbers."""
        status = self.finished, self.excluded, self.level
        return [[*self.answers], [*self.answers.values()], *status, list(self.replies.items())]

    @classmethod
    def of(cls, row: list[Any]) -> "Person":
        positions, values, finished, excluded, level, others = row
        replies = {tuple(asking): Reply(*reply) for asking, reply in others}
        answers = dict(zip(positions, values, strict=True))
        return cls(answers, finished, excluded, replies=replies, level=level)


def check_size(respondents: int, answers: int) -> None:
    if respondents > MAX_RESPONDENTS or answers > MAX_ANSWERS:
        raise InputError(
            f"Too many respondents at once: the limit is {MAX_RESPONDENTS:,}, with "
            f"{MAX_ANSWERS:,} answers in all."
        )


def check_has_no_real(study: Study) -> None:
    if study.respondents.exclude(source=Respondent.Source.SIMULATED).exists():
        raise InputError(
            f"{study} has real respondents, and simulated ones are never mixed with them. "
            "Make a copy of the study, and use that."
        )


@contextmanager
def new_batch(study: Study) -> Iterator[Batch]:
    """Gives a batch to fill and publish. Any later change of the study's items voids it."""
    with transaction.atomic():
        batch = Batch.objects.create(study=study.locked())
    try:
        yield batch
    finally:
        with suppress(Error):  # as on a full disk; a worker sweeps later
            Batch.objects.filter(pk=batch.pk).delete()
            sweep()


def fill(batch: Batch, people: Sequence[Person], simulated: bool, progress: Progress) -> None:
    source = Respondent.Source.SIMULATED if simulated else Respondent.Source.IMPORTED
    items = dict(batch.study.items.values_list("position", "pk"))
    questions = dict(batch.study.questions.values_list("name", "pk"))
    counting, today = batch.study.counting_kind, timezone.localdate().isoformat()
    size = _people_in_a_step(len(items) * len(questions))

    # SQLite's driver takes None and booleans much more slowly than numbers, so counts have neither.
    def counts_of(key: int, person: Person) -> list[tuple[Any, ...]]:
        question, replies = questions[counting], person.replies
        return [
            (key, question, items[at], repeat, value, today)
            for repeat, counts in enumerate([person.answers, person.repeats])
            for at, value in counts.items()
            if not replies or (counting, at, repeat) not in replies
        ]

    def replies_of(key: int, person: Person) -> Iterator[tuple[Any, ...]]:
        for (name, at, repeat), (value, marks) in person.replies.items():
            as_text = None if marks is None else json.dumps(marks)
            yield key, questions[name], items.get(at), int(repeat), value, today, as_text

    def steps() -> Iterator[None]:
        for start in range(0, len(people), size):
            _renew(batch)
            some = people[start : start + size]
            stored = Respondent.objects.bulk_create(
                Respondent(
                    batch=batch.pk,
                    saves=0,
                    label=SIMULATED_PREFIX * simulated + random_label(),
                    source=source,
                    level=person.level,
                    pages=person.pages,
                    pages_saved=person.pages_saved,
                    finished=person.finished,
                    excluded=person.excluded,
                )
                for person in some
            )
            keys = [each.pk for each in stored]
            insert_rows("survey_answer", COLUMNS, chain(*map(counts_of, keys, some)))
            insert_rows("survey_answer", [*COLUMNS, "marks"], chain(*map(replies_of, keys, some)))
            progress("Storing the respondents", start + len(some), len(people))
            yield

    in_turns(steps())


def publish(batch: Batch, study: Study, imported_in: Import | None) -> None:
    """Adds the batch to the study, which must be locked. Without an import, it is simulated."""
    _renew(batch)
    if imported_in is None:
        check_has_no_real(study)
        study.simulated = True
        study.save(update_fields=["simulated"])
    waiting = Respondent.objects.filter(study=None, batch=batch.pk)
    waiting.update(study=study, batch=None, imported_in=imported_in)
    balance.forget(study)


def discard(study: Study, respondents: QuerySet[Respondent]) -> None:
    """Takes them out of the study, which must be locked. Call `sweep` after the transaction."""
    respondents.update(study=None, imported_in=None)
    balance.forget(study)
    cache.forget(study)


def sweep() -> None:
    """Deletes the respondents who are neither in a study nor on their way into one."""
    if (dead := Batch.objects.filter(heard__lt=Now() - SILENCE)).exists():
        dead.delete()
    unwanted = Respondent.objects.filter(
        Q(batch=None) | ~Q(batch__in=Batch.objects.values("pk")), study=None
    )

    def steps() -> Iterator[None]:
        were_real = unwanted.filter(batch=None).exclude(source=Respondent.Source.SIMULATED).exists()
        while unwanted.exists():
            yield
            some = list(unwanted.values_list("pk", flat=True)[:SWEPT_IN_A_STEP])
            Respondent.objects.filter(pk__in=some).only("pk").delete()
        if were_real:
            erase_deleted()

    if unwanted.exists():
        in_turns(steps())


def _people_in_a_step(items: int) -> int:
    return max(1, ANSWERS_IN_A_STEP // (items + 20))  # a person costs as much as 20 answers


def _renew(batch: Batch) -> None:
    if not Batch.objects.filter(pk=batch.pk).update(heard=Now()):
        raise InputError(CHANGED)
