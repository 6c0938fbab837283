"""Reading answers collected elsewhere. Only the answers and their status leave this module."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from generator.errors import InputError, listed
from generator.files.columns import LAST_ROWS, refuse_summary
from generator.files.tables import OPENING_ROWS, Row, Table, name_key
from generator.files.titles import LONG_TITLES
from survey.bulk import MAX_ANSWERS, Person, check_size
from survey.exclusion import checks_of, reasons, reasons_so_far
from survey.imports.layout import Hints, Layout, UnclearColumns, find_layout
from survey.imports.matching import match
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
    layout: Layout
    items: set[int] = field(default_factory=set)
    """The positions of those that the file covers."""
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Lines, by the reason."""
    blanks: int = 0


class AnswerReader:
    """Making it finds the layout, from the opening rows alone."""

    def __init__(self, table: Table, asked: Questionnaire, hints: Hints) -> None:
        opening = list(islice(table.rows, OPENING_ROWS))
        self.layout, self.asked = find_layout(opening, asked, hints), asked
        self.file = AnswerFile(layout=self.layout)
        self.columns = {key: at for key, at in self.layout.columns.items() if at is not None}
        self.statuses = Statuses(self.layout.header, set(self.columns.values()))
        self._rows = chain(opening, table.rows)
        self._header_end = max(row.line for row in self.layout.header)
        self._widths = max(self.columns.values()) + 1, self.layout.width
        self._unsubmitted: list[Person] = []
        self._answers = 0
        self._told_who = bool(hints.long.get("respondent"))

    def read(self) -> AnswerFile:
        (self._read_long if self.layout.is_long else self._read_wide)(self._responses())
        people, labels = self.file.people, self.file.labels
        if not people:
            raise InputError(
                f"The file has no answers below its header on line {self._header_end}."
            )
        if 0 < sum(label.startswith(SIMULATED_PREFIX) for label in labels) < len(people):
            raise InputError("The file mixes simulated respondents with others. Keep one kind.")
        # Where no one has a date of submission, the column was cleared, and says nothing.
        if len(self._unsubmitted) < len(people):
            for person in self._unsubmitted:
                person.finished = False
        # Only the attention checks that the file covers can be failed.
        study = self.asked.study
        checks = {at: value for at, value in checks_of(study).items() if at in self.file.items}
        for person in people:
            if checks and not person.excluded:
                judge = reasons if person.finished else reasons_so_far
                person.excluded = judge(study, checks, person.answers, {})
        return self.file

    def _responses(self) -> Iterator[Row]:
        for row in self._rows:
            if row.line <= self._header_end:
                continue
            if reason := self.statuses.why_skipped(row):
                self.file.skipped[reason].append(row.line)
            else:
                yield row

    def _read_wide(self, rows: Iterator[Row]) -> None:
        places = [(self.asked.positions[name], column) for name, column in self.columns.items()]
        self.file.items = {position for position, _ in places}
        first, last = min(self.columns.values()), deque[Row](maxlen=LAST_ROWS)
        for row in rows:
            answers = {at: value for at, column in places if (value := self._answer(row, column))}
            if answers:
                self._check_width(row)
                last.append(row)
                self._add(answers, row, row.cells[:first])
                self.file.blanks += len(places) - len(answers)
            else:
                self.file.skipped[NO_ANSWER].append(row.line)
        refuse_summary(list(last), first)

    def _read_long(self, rows: Iterator[Row]) -> None:
        who, item, answer = (self.columns[part] for part in LONG_TITLES)
        given: dict[str, dict[str, int]] = defaultdict(dict)
        first_rows: dict[str, Row] = {}
        titles: dict[str, int] = {}  # each with its first line
        for count, row in enumerate(rows):
            if count > 2 * MAX_ANSWERS:
                raise InputError(f"The table has over {2 * MAX_ANSWERS:,} rows, the limit.")
            person, title = row.cell(who), name_key(row.cell(item))
            if title in self.asked.practice or self.statuses.is_extra(row):
                self.file.skipped["being practice or a repeat"].append(row.line)
            elif value := self._answer(row, answer):
                self._check_width(row)
                if not (person and title):
                    place = self._place(row.line, item if person else who)
                    raise InputError(f"{place} is empty. Fill it in, also where cells are merged.")
                if title in given[person]:
                    raise InputError(
                        f"{self._place(row.line, item)}: this respondent has answered "
                        f"{row.cell(item)!r} before. Keep one answer."
                    )
                given[person][title] = value
                first_rows.setdefault(person, row)
                titles.setdefault(title, row.line)
                check_size(len(given), 0)
            else:
                self.file.skipped[NO_ANSWER].append(row.line)
        positions = self._positions(titles, item)
        if len(given) > len(titles) > 1 == max(map(len, given.values())) and not self._told_who:
            cause = f"Column {self.layout.title(who)!r} gives every answer its own respondent."
            raise UnclearColumns(cause, self.layout)
        self.file.items = set(positions.values())
        for person, row in first_rows.items():
            self._add(
                {positions[key]: value for key, value in given[person].items()}, row, [person]
            )

    def _positions(self, lines: dict[str, int], column: int) -> dict[str, int]:
        titles = list(lines)
        found = match(titles, self.asked.names).columns
        positions = {titles[index]: self.asked.positions[name] for name, index in found.items()}
        for title, line in lines.items():
            if title not in positions:
                raise InputError(
                    f"{self._place(line, column)}: {title[:40]!r} is not one of the study's items "
                    f"({listed(self.asked.names)}). Correct it, or remove its rows."
                )
        return positions

    def _add(self, answers: dict[int, int], row: Row, ids: list[str]) -> None:
        statuses = self.statuses
        person = Person(answers, statuses.is_finished(row), statuses.excluded(row))
        self.file.people.append(person)
        self.file.labels.update(filter(LABEL.fullmatch, ids))
        if not statuses.is_submitted(row):
            self._unsubmitted.append(person)
        self._answers += len(answers)
        check_size(len(self.file.people), self._answers)

    def _answer(self, row: Row, column: int) -> int | None:
        try:
            return self.asked.answer(row.cell(column))
        except KeyError:
            raise InputError(
                f"{self._place(row.line, column)}: {row.cell(column)[:40]!r} is not an answer. "
                f"Use {listed(map(repr, self.asked.labels))}, the bare number, or a blank."
            ) from None

    def _check_width(self, row: Row) -> None:
        """A lost or stray separator moves answers to the wrong items."""
        least, most = self._widths
        if len(row.cells) < least or any(row.cells[most:]):
            raise InputError(
                f"Line {row.line} has {len(row.cells)} cells and the header has {most}, "
                "so its answers cannot be matched to items. Give it one cell for each column."
            )

    def _place(self, line: int, column: int) -> str:
        return f"Line {line}, column {self.layout.title(column)[:80]!r}"
