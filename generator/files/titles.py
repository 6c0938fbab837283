"""What the top of a table says about its columns."""

import re

from generator.files.tables import Row

LONG_TITLES = {
    "respondent": r"(respondent|participant|rater|subject|person|user|worker|annotator|coder|judge"
    r"|expert)(id)?"
    r"|responseid|pid|prolificpid",
    "item": r"(item|stimulus|histogram|question|variable|unit)(id|name)?",
    "answer": r"answer|value|response|rating|choice|vote|clusters|modes|label|code",
}


def squashed(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def first_full(opening: list[Row]) -> int:
    """The first row that is more than a title."""
    filled = [sum(map(bool, row.cells)) for row in opening]
    return next(index for index, count in enumerate(filled) if 2 * count > max(filled))


def long_columns(row: Row) -> dict[str, list[int]]:
    """The columns whose titles give them a part in a long table."""
    titles = list(map(squashed, row.cells))
    found = {
        part: [column for column, title in enumerate(titles) if re.fullmatch(pattern, title)]
        for part, pattern in LONG_TITLES.items()
    }
    return {part: columns for part, columns in found.items() if columns}
