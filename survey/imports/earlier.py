"""A study's earlier imports, each compared with a new file."""

from collections import defaultdict
from dataclasses import dataclass

from generator.errors import counted
from survey.imports.answer_file import Cohort
from survey.imports.overlap import AnswerRows, Overlap, overlap, packed
from survey.models import Answer, Import, Study


@dataclass(frozen=True)
class Earlier:
    record: Import
    size: int
    finished: int
    overlap: Overlap

    def __str__(self) -> str:
        return f"'{self.name}'"

    @property
    def name(self) -> str:
        return self.record.wave

    @property
    def finding(self) -> str:
        same, alike = self.overlap.same, self.overlap.alike
        found = f"The file has the answers of {same:,} of its {counted(self.size, 'respondent')}"
        if alike > same:
            found += f", and a part of the answers of {alike - same:,} more"
        if self.overlap.beyond_chance:
            return f"{found}. That is more than chance explains."
        return f"{found}. That can be chance." if same else f"{found}."


def compare(study: Study, file: Cohort) -> list[Earlier]:
    """Returns every earlier import, oldest first."""
    imports = list(study.imports.order_by("pk"))
    if not imports:
        return []
    rows = [packed(person.answers) for person in file.people]
    new = AnswerRows(
        rows, (row for row, who in zip(rows, file.people, strict=True) if not who.finished)
    )
    positions = dict(study.items.values_list("pk", "position"))
    found = []
    for record in imports:
        stored = _stored(record, positions)
        size = len(stored.rows)
        found.append(Earlier(record, size, size - len(stored.unfinished), overlap(stored, new)))
    return found


def _stored(record: Import, positions: dict[int, int]) -> AnswerRows:
    rows: dict[int, int] = defaultdict(int)
    counting = record.study.questions.get(name=record.study.counting_kind)
    answers = Answer.objects.filter(respondent__imported_in=record, question=counting)
    for who, item, value in answers.values_list("respondent", "item", "value").iterator():
        rows[who] |= (value or 0) << 8 * positions[item]
    # Their keys rise in the order of the file.
    people = list(record.respondents.order_by("pk").values_list("pk", "finished"))
    return AnswerRows(
        [rows[who] for who, _ in people], (rows[who] for who, finished in people if not finished)
    )
