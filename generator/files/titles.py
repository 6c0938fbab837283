"""The usual titles of columns that name respondents, items and answers."""

import re

from generator.files.cells import squashed
from generator.files.tables import Row

LONG_TITLES = {
    "respondent": r"(respondent|participant|rater|subject|person|user|worker|annotator|coder|judge"
    r"|expert)(id)?"
    r"|responseid|pid|prolificpid",
    "item": r"(item|stimulus|histogram|question|variable|unit)(id|name)?",
    "answer": r"answer|value|response|rating|choice|vote|clusters|modes|label|code",
}
ROWS_NAMES = re.compile(f"{LONG_TITLES['respondent']}|{LONG_TITLES['item']}")
NAMES = re.compile(f"{ROWS_NAMES.pattern}|id|nr|name|case|sample|index|unnamed0|timestamp")
REMARKS = re.compile(r"remarks?|comments?|notes|(be|an)merkung(en)?|kommentare?|commentaires?")


def long_columns(row: Row) -> dict[str, list[int]]:
    """Returns the columns whose titles give them a part in a long table, by that part."""
    titles = list(map(squashed, row.cells))
    found = {
        part: [column for column, title in enumerate(titles) if re.fullmatch(pattern, title)]
        for part, pattern in LONG_TITLES.items()
    }
    return {part: columns for part, columns in found.items() if columns}
