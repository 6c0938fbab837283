"""What survey tools add to their exports: more header rows, and each response's status."""

import re
from collections.abc import Collection

from generator.files.body import Body
from generator.files.cells import is_missing, squashed
from generator.files.tables import Row
from survey.counting import REASONS

IMPORT_ID = re.compile(r"""\{["']ImportId""")
NO_RESPONSE = re.compile(r"(survey|offline survey) (preview|test).*|(\w+ )?spam|synthetic\b.*")
# Qualtrics' codes are sums, such as 12 for imported spam. Imported, offline and EX are people.
PREVIEW, TEST, SPAM, SYNTHETIC = 1, 2, 8, 256
NO_RESPONSE_CODES = {str(code) for code in range(512) if code & (PREVIEW | TEST | SPAM | SYNTHETIC)}
# Excel writes it in its own language.
FALSE = {"false", "0", "no", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "ложь"}
# Of two titles, the later counts.
TITLES = {
    "status": ["responsetype", "status"],
    "channel": ["distributionchannel"],
    "submitted": ["datesubmitted", "submitdate"],
    **{key: [key] for key in ("role", "finished", "excluded")},
}


def header_at(rows: list[Row], index: int) -> list[Row]:
    """Returns this row and those that Qualtrics puts under it: question texts, and ids."""
    first, *below = rows[index : index + 3]
    for depth, row in enumerate(below, 1):
        if any(map(IMPORT_ID.match, row.cells)) and (depth == 1 or _is_texts(first, below[0])):
            return [first, *below[:depth]]
    return [first, below[0]] if below and _is_texts(first, below[0]) else [first]


def _is_texts(names: Row, row: Row) -> bool:
    # The texts may be translated, but unlike a response's start date they hold no digit.
    return any(
        (squashed(name) == "startdate" and re.fullmatch(r"\D{4,}", text))
        or (squashed(name), squashed(text)) in {("v1", "responseid"), ("responseid", "responseid")}
        for name, text in zip(names.cells, row.cells, strict=False)
    )


class Statuses:
    """What the columns that hold no answers say about each row of the body."""

    def __init__(self, body: Body, used: Collection[int]) -> None:
        rows = sorted(body.header.rows, key=lambda row: row.line)
        titles = {
            squashed(title.partition(". ")[0]): column
            for row in body.header.rows
            for column, title in enumerate(row.cells)
            if column not in used
        }
        self.body = body
        self.columns = {
            key: titles[each] for key in TITLES for each in TITLES[key] if each in titles
        }
        self._has_codes = {"startdate", "status", "finished"} <= titles.keys() or (
            len(header_at(rows, 0)) > 1
        )

    def _cell(self, row: int, key: str) -> str:
        if key not in self.columns:
            return ""
        return self.body.cells(self.columns[key])[row].casefold().removesuffix(".0")

    def is_no_response(self, row: int) -> bool:
        status = self._cell(row, "status")
        return bool(
            NO_RESPONSE.fullmatch(status)
            or (self._has_codes and status in NO_RESPONSE_CODES)
            or self._cell(row, "channel") in {"preview", "test"}
        )

    def is_extra(self, row: int) -> bool:
        """Tells whether modesurvey's own `responses` table calls the row practice or a repeat."""
        return self._cell(row, "role") in {"practice", "repeat"}

    def is_finished(self, row: int) -> bool:
        return self._cell(row, "finished") not in FALSE

    def is_submitted(self, row: int) -> bool:
        return "submitted" not in self.columns or not is_missing(self._cell(row, "submitted"))

    def excluded(self, row: int) -> str:
        given = self._cell(row, "excluded").split()
        return " ".join(reason for reason in REASONS if reason in given)
