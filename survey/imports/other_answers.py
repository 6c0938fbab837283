"""The answers to other questions than the count, as modesurvey's own tables hold them."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from generator.errors import InputError, counted
from generator.files.body import Body
from generator.files.cells import MISSING, name_key, squashed
from survey.bulk import Person
from survey.imports.questionnaire import Questionnaire
from survey.models import Question
from survey.questions.kinds import Reply


class OtherAnswers:
    """Each is in a column under its question's name. Only a long table has those about items."""

    def __init__(
        self, body: Body, asked: Questionnaire, used: Collection[int], is_long: bool
    ) -> None:
        self.body, self.asked = body, asked
        titles = {squashed(body.header.title(at)): at for at in range(body.header.width)}
        self.columns = {
            each: titles[squashed(each.name)]
            for each in asked.others
            if titles.get(squashed(each.name)) not in {None, *used}
            and (is_long or not each.rules.is_about_items)
        }
        self._groups = titles.get("groups")
        self._by_row: dict[int, dict[Question, Reply]] = defaultdict(dict)

    def read(self, rows: Collection[int]) -> None:
        for question, column in self.columns.items():
            cells = self.body.cells(column)
            self._read(question, column, {row: cells[row] for row in rows})

    def read_marks(self, who: int, item: int, column: int, rows: Iterable[int]) -> list[int]:
        """Reads a table with a row for each mark, and returns the first row of each answer."""
        people, items = self.body.cells(who), self.body.cells(item)
        places, groups = self.body.numbers(column).tolist(), defaultdict(list)
        for row in rows:
            if math.isinf(places[row]):
                cell = self.body.cells(column)[row][:40]
                raise InputError(f"{self.body.place(row, column)}: {cell!r} is not a number.")
            groups[name_key(people[row]), name_key(items[row])].append(row)
        question, cells = self.asked.counting, {}
        stated = None if self._groups is None else self.body.numbers(self._groups)
        for own in groups.values():
            marks = [places[row] for row in own if not math.isnan(places[row])]
            if len(own) > 1 and len(marks) < len(own):
                raise InputError(
                    f"{self.body.place(own[0], column)}: a blank stands for one group, but this "
                    "respondent has further rows for the item. Keep one answer."
                )
            if stated is not None and abs(stated[own[0]] - len(marks) - 1) > 0:  # not for a blank
                raise InputError(
                    f"Line {self.body.lines[own[0]]}: this answer has {counted(len(marks), 'mark')}"
                    f", but its groups are {stated[own[0]]:g}. Correct one of them."
                )
            cells[own[0]] = question.rules.cell_of(Reply(len(marks) + 1, sorted(marks)))
        self.columns[question] = column
        self._read(question, column, cells)
        return list(cells)

    def _read(self, question: Question, column: int, cells: Mapping[int, str]) -> None:
        kind, known = question.rules, dict[str, Reply | None]()
        labels = kind.labels(self.asked.study, question)
        blanks = MISSING - set(map(name_key, labels))
        for row, cell in cells.items():
            if cell not in known:
                try:
                    is_blank = name_key(cell) in blanks
                    known[cell] = None if is_blank else kind.from_cell(cell.lstrip("'"), labels)
                except ValueError as fix:
                    place = self.body.place(row, column)
                    raise InputError(f"{place}: {cell[:40]!r} is not an answer; {fix}.") from None
            if reply := known[cell]:
                self._by_row[row][question] = reply

    def are_about_item(self, row: int) -> bool:
        return any(question.rules.is_about_items for question in self._by_row.get(row, ()))

    def add_to(self, person: Person, positions: Mapping[int, int]) -> None:
        """Adds what these rows say. Each has its item's position, or 0 in a wide table."""
        counting = self.asked.counting.name
        for row, position in positions.items():
            for question, reply in self._by_row.get(row, {}).items():
                asking = question.name, position * question.rules.is_about_items, False
                place = self.body.place(row, self.columns[question])
                if person.replies.get(asking, reply) != reply:
                    raise InputError(f"{place}: this respondent's other rows differ. Keep one.")
                if reply.marks:
                    self._check_on_axis(reply.marks, position, place)
                person.add(asking, reply, counting)
            if self.are_about_item(row) and position not in person.answers:
                person.replies.setdefault((counting, position, False), Reply())  # a skipped count

    def _check_on_axis(self, marks: list[float], position: int, place: str) -> None:
        axis = self.asked.axes[position]
        slack = (axis["high"] - axis["low"]) / 100  # for rounding
        if marks[0] < axis["low"] - slack or marks[-1] > axis["high"] + slack:
            raise InputError(
                f"{place}: a mark lies outside the item's axis, which runs from {axis['low']:.6g} "
                f"to {axis['high']:.6g}. Give marks in the item's own units."
            )
