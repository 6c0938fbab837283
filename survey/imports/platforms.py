"""What survey tools add to their exports: more header rows, and each response's status."""

import re
from collections.abc import Collection

from generator.files.tables import Row
from generator.files.titles import squashed
from survey.counting import REASONS

IMPORT_ID = re.compile(r"""\{["']ImportId""")
NO_RESPONSE = re.compile(r"(survey|offline survey) (preview|test).*|(\w+ )?spam|synthetic\b.*")
# Qualtrics' codes are sums, such as 12 for imported spam. Imported, offline and EX are people.
PREVIEW, TEST, SPAM, SYNTHETIC = 1, 2, 8, 256
NO_RESPONSE_CODES = {str(code) for code in range(512) if code & (PREVIEW | TEST | SPAM | SYNTHETIC)}
# Excel writes it in its own language.
FALSE = {"false", "0", "no", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "ложь"}


def header_at(rows: list[Row], index: int) -> list[Row]:
    """Qualtrics puts question texts under its field names, and in text files a row of ids."""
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
    def __init__(self, header: list[Row], used: Collection[int | None]) -> None:
        self._columns = {
            squashed(title.partition(". ")[0]): column
            for row in header
            for column, title in enumerate(row.cells)
            if column not in used
        }
        self._has_codes = {"startdate", "status", "finished"} <= self._columns.keys() or (
            len(header) > 1
        )

    def _cell(self, row: Row, *titles: str) -> str | None:
        for title in titles:
            if title in self._columns:
                return row.cell(self._columns[title]).casefold().removesuffix(".0")
        return None

    def why_skipped(self, row: Row) -> str:
        status = self._cell(row, "status", "responsetype") or ""
        if (
            NO_RESPONSE.fullmatch(status)
            or (self._has_codes and status in NO_RESPONSE_CODES)
            or self._cell(row, "distributionchannel") in {"preview", "test"}
        ):
            return "being synthetic, a preview, a test or spam"
        return ""

    def is_extra(self, row: Row) -> bool:
        """In modesurvey's own `responses` table."""
        return self._cell(row, "role") in {"practice", "repeat"}

    def is_finished(self, row: Row) -> bool:
        return self._cell(row, "finished") not in FALSE

    def is_submitted(self, row: Row) -> bool:
        return self._cell(row, "submitdate", "datesubmitted") not in {"", "na", "n/a"}

    def excluded(self, row: Row) -> str:
        given = (self._cell(row, "excluded") or "").split()
        return " ".join(reason for reason in REASONS if reason in given)
