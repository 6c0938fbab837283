"""What was matched, ignored and skipped: the same lines for the upload and the command."""

from collections import Counter

from generator.errors import listed
from survey.imports.answer_file import AnswerFile
from survey.imports.questionnaire import Questionnaire

MOST = 30


def report(file: AnswerFile, asked: Questionnaire) -> list[tuple[str, str]]:
    """Returns headings, each with its finding."""
    layout, header = file.layout, file.layout.header
    used = {column: key for key, column in layout.columns.items() if column is not None}
    matched = (
        key
        if header.title(column) == key
        else f"{key} ← {header.title(column)[:80]} (#{column + 1})"
        for column, key in sorted(used.items())
    )
    ignored = [
        header.title(column)[:80]
        for column in range(header.width)
        if column not in used | file.beside and any(row.cell(column) for row in header.rows)
    ]
    absent = [name for name, position in asked.positions.items() if position not in file.items]
    unanswered = [each.name for each in asked.others if each.name not in file.beside.values()]
    unfinished = sum(not person.finished for person in file.people)
    excluded = sum(bool(person.excluded) for person in file.people)
    levels = Counter(person.level for person in file.people)
    row = "mark" if layout.lists_marks else "answer" if layout.is_long else "respondent"
    lines = {
        "Read as": f"a row for each {row}, under the header on line {header.row.line}",
        f"Columns matched ({len(used)})": listed(matched, MOST),
        "Also read": listed(
            (header.title(at)[:80] for at in sorted(file.beside.keys() - used.keys())), MOST
        ),
        "Questions that the file does not answer": listed(unanswered, MOST),
        "Columns ignored and not stored": listed(ignored, MOST),
        "Items that the file does not cover": listed(absent, MOST),
        **{f"Lines skipped for {why}": listed(lines, MOST) for why, lines in file.skipped.items()},
        f"Respondents by {asked.study.between}": listed(
            (f"{count:,} at {level}" for level, count in levels.items() if level), MOST
        ),
        "Notes": " ".join(file.notes),
        "Blank cells, counted as not answered": file.blanks,
        "Unfinished according to the file, stored but not counted": unfinished,
        "Excluded, stored but not counted": excluded,
    }
    return [(heading, str(finding)) for heading, finding in lines.items() if finding]
