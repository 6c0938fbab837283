"""The usual titles of columns, and the usual labels of summary rows, in many languages."""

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

TOTALS = (
    r"(?:sub)?tota(?:ls?|l[ei]|al|lt|ux)|sum(?:me|ma|a)?|som(?:me|a)?|gesamt\w*|insgesamt|razem"
    r"|ogółem|celkem|spolu|összesen|yhteensä|toplam|ukupno|σύνολο|итого?|всего|сумма|разом|всього"
    r"|合计|合計|总计|總計|総計|합계|총계|المجموع|σ|∑"
)
MEDIAN = re.compile(r"m[eé]dian[ae]?|медиана|中央値|中位数", re.IGNORECASE)
MODE = re.compile(r"mode|majority", re.IGNORECASE)
AVERAGES = (
    rf"{MEDIAN.pattern}|{MODE.pattern}|means?|averages?|avg|overall|mittel(?:wert)?|ø|⌀"
    r"|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde?|medel(?:värde)?|gennemsnit|gjennomsnitt"
    r"|keskiarvo|średnia|průměr|priemer|átlag|ortalama|средн\w\w|平均[值値]?|평균"
)
TOTALS_IN_TEXT = re.compile(rf"\b(?:{TOTALS})\b", re.IGNORECASE)
TOTAL = re.compile(rf"\W*(?:grand\W+)?(?:{TOTALS})\W*", re.IGNORECASE)
SUMMARY = re.compile(rf"\W*(?:\w+\W+)?(?:{TOTALS}|{AVERAGES})(?:\W+\w+){{0,2}}\W*", re.IGNORECASE)
STATISTIC = re.compile(
    r"(n|count|s[de]|sem|std.*|standard.*|var(iance)?|m([ií]n|[aá]x)(imum|imo)?|range|\d\d%"
    r"|м(ин|акс)(имум)?|最[大小][值値]?)\W*",
    re.IGNORECASE,
)


def long_columns(row: Row) -> dict[str, list[int]]:
    """Returns the columns whose titles give them a part in a long table, by that part."""
    titles = list(map(squashed, row.cells))
    found = {
        part: [column for column, title in enumerate(titles) if re.fullmatch(pattern, title)]
        for part, pattern in LONG_TITLES.items()
    }
    return {part: columns for part, columns in found.items() if columns}
