"""The tables of what is stored. They need no scientific package, so their exports start quickly.

They can have millions of lines, so text that repeats is turned into CSV only once.
"""

import io
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Coalesce

from analysis.study.result_options import Options
from analysis.study.stored.other_cells import OtherCells, other_cells
from analysis.study.stored.public_background import background_rows
from analysis.study.stored.study_kinds import of_kind
from generator.files.writing import write_rows
from generator.progress import Progress, unwatched, watched
from survey.counting import is_counted
from survey.models import Answer, Item, Question, Respondent, Study
from survey.respondent.dealing import showings

RESPONDENTS_AT_ONCE = 200

# Each has the respondent's key, the item's key, the value, and the date if that is wanted.
AnswerRows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class PlainTables:
    """Each public method yields a table as CSV: its header, then some lines at a time."""

    study: Study
    options: Options
    position: int | None = None
    """If given, the tables hold only this item."""
    progress: Progress = unwatched
    is_private: bool = True
    """Whether the responses have their dates, durations, marks of haste and background."""

    def stimuli(self) -> Iterator[str]:
        """A study with scatter items has the column `y` too, and their x in `value`."""
        has_points = self.study.items.filter(chart="scatter").exists()
        yield "item,value,y\n" if has_points else "item,value\n"
        items, end = list(self._items().only("study", "name", "chart", "data")), "," * has_points
        for item in watched(items, "Writing the values", self.progress):
            name = csv_cells(item.name)
            if item.chart == "scatter":
                points = struct.iter_unpack("<2d", item.data)
                yield "".join([f"{name},{x!r},{y!r}\n" for x, y in points])
            else:
                values = struct.iter_unpack("<d", item.data)
                yield "".join([f"{name},{value!r}{end}\n" for [value] in values])

    def responses(self, ratings: list[str] | None = None) -> Iterator[str]:
        """It also adds the lines of that table to `ratings`, which spares a second reading."""
        date, times = ("date,", ",seconds,quick") if self.is_private else ("", "")
        times += "".join(f",{question.name}" for question in self._others)
        yield f"respondent,item,answer,{date}finished,source,excluded,role,order,page{times}\n"
        listed = self._items().values_list("pk", "position", "name", "role")
        items = {key: (position, csv_cells(name), role) for key, position, name, role in listed}
        for people in self._people("Writing the responses"):
            first, again = (self._answers(people, repeat) for repeat in (False, True))
            others = other_cells(self._others, people, self.position)
            for person in people:
                own = first.get(person.pk, []), again.get(person.pk, [])
                yield self._responses_of(person, own, items, others)
                if ratings is not None:
                    ratings.append(self._ratings_of(person, own[0]))

    def ratings(self) -> Iterator[str]:
        yield csv_cells("respondent", *self._main_names.values()) + "\n"
        for people in self._people("Writing the ratings"):
            first = self._answers(people, repeat=False)
            yield "".join(self._ratings_of(each, first.get(each.pk, [])) for each in people)

    def splits(self) -> Iterator[str]:
        """An answer of one group has one row, without a position. A skipped item has none."""
        yield "respondent,item,position,groups\n"
        names = {key: csv_cells(name) for key, name in self._main_names.items()}
        asked = Answer.objects.filter(question__kind="splits", repeat=False, marks__isnull=False)
        for people in self._people("Writing the splits"):
            labels = {each.pk: csv_cells(each.label) for each in people if self._counts(each)}
            own = asked.filter(respondent__in=labels).order_by("respondent__label", "item")
            yield "".join(
                f"{labels[who]},{names[item]},{mark},{len(marks or []) + 1}\n"
                for who, item, marks in own.values_list("respondent", "item", "marks")
                if item in names
                for mark in marks or [""]
            )

    def background(self) -> Iterator[str]:
        return csv_lines(background_rows(self.study))

    def respondents(self) -> Iterator[str]:
        titles: tuple[str, ...] = ("finished", "source", "excluded", "wave", "pages_saved")
        titles += ("level",) * bool(self.study.between)
        yield csv_cells("respondent", *titles) + "\n"
        yield from csv_lines(with_waves(self.study).order_by("label").values_list("label", *titles))

    @cached_property
    def _counting(self) -> Question:
        return self.study.questions.get(name=self.study.counting_kind)

    @cached_property
    def _others(self) -> list[Question]:
        asked = self.study.questions.exclude(kind="count")
        return [each for each in asked if each.rules.is_about_items or self.is_private]

    @cached_property
    def _main_names(self) -> dict[int, str]:
        items = of_kind(self._items(), self.options.kind) if self.options.kind else self._items()
        return dict(items.filter(role=Item.Role.MAIN).values_list("pk", "name"))

    def _items(self) -> QuerySet[Item]:
        items = self.study.items.all()
        return items if self.position is None else items.filter(position=self.position)

    def _people(self, stage: str) -> Iterator[list[Respondent]]:
        """Yields the respondents by label, some at a time."""
        keys = list(self.study.respondents.order_by("label").values_list("pk", flat=True))
        for start in watched(range(0, len(keys), RESPONDENTS_AT_ONCE), stage, self.progress):
            some = keys[start : start + RESPONDENTS_AT_ONCE]
            yield list(Respondent.objects.filter(pk__in=some).order_by("label"))

    def _counts(self, person: Respondent) -> bool:
        return is_counted(person, self.options.unfinished, self.options.excluded)

    def _answers(self, people: list[Respondent], repeat: bool) -> dict[int, AnswerRows]:
        # As text, since making a date of each would take longer than all the rest.
        date = [Cast("date", CharField())] if self.is_private else []
        answers = Answer.objects.filter(
            respondent__in=people, repeat=repeat, question=self._counting
        )
        if self.position is not None:
            answers = answers.filter(item__position=self.position)
        rows = answers.order_by("respondent").values_list("respondent", "item", "value", *date)
        return {key: list(own) for key, own in groupby(rows, itemgetter(0))}

    def _ratings_of(self, person: Respondent, first: AnswerRows) -> str:
        """Returns the person's line, or none if they do not count or met no main item."""
        given = {row[1]: row[2] for row in first}
        if not self._counts(person) or given.keys().isdisjoint(self._main_names):
            return ""
        return csv_cells(person.label, *map(given.get, self._main_names)) + "\n"

    def _responses_of(
        self,
        person: Respondent,
        answers: tuple[AnswerRows, AnswerRows],
        items: dict[int, tuple[int, str, str]],
        others: OtherCells | None,
    ) -> str:
        """Returns the lines of a person's first and repeated answers, in the items' order."""
        label = csv_cells(person.label)
        status = csv_cells(person.finished, person.source, person.excluded)
        seconds, quick = dict(enumerate(person.seconds, 1)), csv_cells(person.quick)

        def ending(order: int | str, page: int | str, spent: float | None) -> str:
            times = f",{'' if spent is None else spent},{quick}" if self.is_private else ""
            return f"{order},{page}{times}"

        unplaced = ending("", "", None)  # imported respondents have no pages
        endings = {
            (each.position, each.repeat): ending(each.number, each.page, seconds.get(each.page))
            for each in showings(person.pages)
        }
        lines = {}
        for repeat, rows in zip((False, True), answers, strict=True):
            for row in rows:
                position, name, role = items[row[1]]
                showing, date = (position, repeat), f"{row[3]}," if self.is_private else ""
                lines[showing] = (
                    f"{label},{name},{row[2] or ''},{date}{status},"
                    f"{'repeat' if repeat else role},{endings.get(showing, unplaced)}"
                    f"{others(person.pk, row[1], repeat) if others else ''}\n"
                )
        return "".join([lines[showing] for showing in sorted(lines)])


def with_waves(study: Study) -> QuerySet[Any]:
    """Returns its respondents, each with the name of their import as `wave`."""
    return study.respondents.annotate(wave=Coalesce("imported_in__wave", Value("")))


def csv_cells(*cells: object) -> str:
    """Returns them as part of a line."""
    write_rows(text := io.StringIO(), [cells])
    return text.getvalue().removesuffix("\n")


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    return (csv_cells(*row) + "\n" for row in rows)


def with_columns(lines: Iterator[str], added: Mapping[str, str]) -> Iterator[str]:
    """Adds a column to a table for each of `Options.added_columns`."""
    if not added:
        yield from lines
        return
    # No name holds a line break, so each one ends a row.
    yield next(lines).replace("\n", f",{','.join(added)}\n")
    yield from (some.replace("\n", f",{','.join(added.values())}\n") for some in lines)


PLAIN_TABLES: dict[str, Callable[[PlainTables], Iterator[str]]] = {
    "stimuli": PlainTables.stimuli,
    "responses": PlainTables.responses,
    "ratings": PlainTables.ratings,
    "splits": PlainTables.splits,
    "background": PlainTables.background,
    "respondents": PlainTables.respondents,
}
