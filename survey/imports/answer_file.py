"""Reading answers collected elsewhere. Only the answers and their status leave this module."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from generator.errors import InputError, listed
from generator.files.body import Body
from generator.files.cells import name_key
from generator.files.long_tables import pivot
from generator.files.summaries import find_summaries
from generator.files.tables import Table
from generator.files.titles import LONG_TITLES
from survey.bulk import MAX_ANSWERS, Person, check_size
from survey.exclusion import reasons, reasons_so_far
from survey.imports.file_layout import FileLayout, Hints, UnclearColumns, find_layout
from survey.imports.levels_met import LevelsMet
from survey.imports.matching import match
from survey.imports.other_answers import OtherAnswers
from survey.imports.platforms import Statuses
from survey.imports.questionnaire import Questionnaire
from survey.models import LABEL, SIMULATED_PREFIX

NO_ANSWER = "having no answer"


@dataclass
class Cohort:
    """All that an import needs of a file."""

    people: list[Person] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    """The respondents' labels, where the file is one of modesurvey's own exports."""

    @property
    def simulated(self) -> bool:
        return any(label.startswith(SIMULATED_PREFIX) for label in self.labels)


@dataclass(kw_only=True)
class AnswerFile(Cohort):
    layout: FileLayout
    items: set[int] = field(default_factory=set)
    """The positions of those that the file covers."""
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Lines, by the reason."""
    beside: dict[int, str] = field(default_factory=dict)
    """The other columns that are read, each with what it holds."""
    blanks: int = 0
    notes: list[str] = field(default_factory=list)


class AnswerReader:
    """Making a reader finds the layout, from the opening rows alone."""

    def __init__(self, table: Table, asked: Questionnaire, hints: Hints) -> None:
        self.layout, self.asked = find_layout(table.opening, asked, hints), asked
        self.body = Body(table, self.layout.header)
        self.file = AnswerFile(layout=self.layout, notes=self.body.notes)
        self.columns = {key: at for key, at in self.layout.columns.items() if at is not None}
        self.statuses = Statuses(self.body, set(self.columns.values()))
        self.others = OtherAnswers(
            self.body, asked, set(self.columns.values()), self.layout.is_long
        )
        self.levels = LevelsMet(asked.study)
        self._unsubmitted: list[Person] = []
        self._answers = 0
        self._told_who = bool(hints.long.get("respondent"))

    def read(self) -> AnswerFile:
        (self._read_long if self.layout.is_long else self._read_wide)()
        skipped = set[int]().union(*self.file.skipped.values())
        self.body.refuse_short_rows(max(self.columns.values()) + 1, except_for=skipped)
        self.file.beside = {at: key for key, at in self.statuses.columns.items()}
        self.file.beside |= {at: question.name for question, at in self.others.columns.items()}
        people, labels = self.file.people, self.file.labels
        if not people:
            line = self.layout.header.row.line
            raise InputError(f"The file has no answers below its header on line {line}.")
        if 0 < sum(label.startswith(SIMULATED_PREFIX) for label in labels) < len(people):
            raise InputError("The file mixes simulated respondents with others. Keep one kind.")
        # Where no one has a date of submission, the column was cleared, and says nothing.
        if len(self._unsubmitted) < len(people):
            for person in self._unsubmitted:
                person.finished = False
        study = self.asked.study
        for person in people:
            if not person.excluded and (checks := self.levels.checks(person, self.file.items)):
                judge = reasons if person.finished else reasons_so_far
                person.excluded = judge(study, checks, person.answers, {})
        return self.file

    def _responses(self, answer_columns: list[int], others: list[int]) -> Iterator[int]:
        """Loads the columns, and yields the rows that come from people."""
        others = [*others, *self.statuses.columns.values(), *self.others.columns.values()]
        self.body.load([*answer_columns, *others], 2 * MAX_ANSWERS)
        for row in find_summaries(self.body, answer_columns):
            if self.statuses.is_no_response(row):
                self._skip(row, "being synthetic, a preview, a test or spam")
            else:
                yield row

    def _read_wide(self) -> None:
        positions = [self.asked.positions[name] for name in self.columns]
        columns = list(self.columns.values())
        self.file.items, ids = set(positions), list(range(min(columns)))
        rows = list(self._responses(columns, ids))
        self.others.read(rows)
        by_row = zip(*(self._answers_in(column, rows) for column in columns), strict=True)
        for row, values in zip(rows, by_row, strict=True):
            if answers := dict(filter(itemgetter(1), zip(positions, values, strict=True))):
                self._add(answers, {row: 0}, ids)
                self.file.blanks += len(columns) - len(answers)
            else:
                self._skip(row, NO_ANSWER)

    def _read_long(self) -> None:
        who, item, answer = (self.columns[part] for part in LONG_TITLES)
        rows = []
        for row in self._responses([answer], [who, item]):
            if (
                self.statuses.is_extra(row)
                or name_key(self.body.cells(item)[row]) in self.asked.practice
            ):
                self._skip(row, "being practice or a repeat")
            else:
                rows.append(row)
        self.others.read(rows)
        if self.layout.lists_marks:
            answered = dict.fromkeys(rows := self.others.read_marks(who, item, answer, rows), 0)
        else:
            values = zip(rows, self._answers_in(answer, rows), strict=True)
            answered = {row: k for row, k in values if k or self.others.are_about_item(row)}
        for row in rows:
            if row not in answered:
                self._skip(row, NO_ANSWER)
        given = pivot(self.body, who, item, answered)
        titles = {title: row for own in reversed(given) for title, row in own.items()}
        positions = self._positions(titles, item)
        if len(given) > len(titles) > 1 == max(map(len, given)) and not self._told_who:
            cause = f"Column {self.body.header.title(who)!r} gives every answer its own respondent."
            raise UnclearColumns(cause, self.layout)
        self.file.items = set(positions.values())
        for own in given:
            at = {row: positions[title] for title, row in own.items()}
            self._add({at[row]: answered[row] for row in at if answered[row]}, at, [who])

    def _positions(self, rows: dict[str, int], column: int) -> dict[str, int]:
        """Returns the position of the item that each title names. `rows` has a row for each."""
        titles = list(rows)
        found = match(titles, self.asked.names).columns
        positions = {titles[index]: self.asked.positions[name] for name, index in found.items()}
        if unknown := rows.keys() - positions.keys():
            title = min(unknown, key=rows.__getitem__)
            raise InputError(
                f"{self.body.place(rows[title], column)}: {title[:40]!r} is not one of the study's "
                f"items ({listed(self.asked.names)}). Correct it, or remove its rows."
            )
        return positions

    def _answers_in(self, column: int, rows: list[int]) -> list[int]:
        """Returns these rows' answers, with 0 for a blank. Each distinct cell is read once."""
        cells, answers = list(map(self.body.cells(column).__getitem__, rows)), {}
        for cell in dict.fromkeys(cells):
            try:
                answers[cell] = self.asked.answer(cell) or 0
            except KeyError:
                raise InputError(
                    f"{self.body.place(rows[cells.index(cell)], column)}: {cell[:40]!r} is not an "
                    f"answer. Use {listed(map(repr, self.asked.labels))}, the bare number, "
                    "or a blank."
                ) from None
        return list(map(answers.__getitem__, cells))

    def _add(self, answers: dict[int, int], positions: dict[int, int], ids: list[int]) -> None:
        """Adds a person. `positions` has their rows, each with its item's in a long table."""
        statuses, row = self.statuses, min(positions)
        person = Person(answers, statuses.is_finished(row), statuses.excluded(row))
        person.level = self.levels.of(person, self.body.lines[row])
        if self.others.columns:
            self.others.add_to(person, positions)
        self.file.people.append(person)
        self.file.labels.update(filter(LABEL.fullmatch, (self.body.cells(at)[row] for at in ids)))
        if not statuses.is_submitted(row):
            self._unsubmitted.append(person)
        self._answers += len(answers) + len(person.replies)
        check_size(len(self.file.people), self._answers)

    def _skip(self, row: int, reason: str) -> None:
        self.file.skipped[reason].append(self.body.lines[row])
