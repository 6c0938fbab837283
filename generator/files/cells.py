"""How the text of cells is compared, and which texts mean that a value is missing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "<na>"}
# These mean the same in a file, though a program might use one as a category.
MISSING = BLANKS | {
    *("-", "--", "---", "–", "—", "−", "?", "??", ".", "..", "...", "…", "\\n", "missing"),
    *("n.a.", "n.a", "n. a.", "n/d", "n.d.", "k.a.", "k. a.", "#nv", "#n/d", "#н/д", "н/д"),
    *("s/o", "s.o.", "n/c", "n.c.", "s/d", "n.v.t.", "b.d.", "#yok", "нет данных", "－", "欠損"),
}
# Survey tools and statistics programs write these numbers for a missing value.
MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -9999)


def name_key(text: str) -> str:
    """Returns the text without letter case, extra spaces or a leading ', for comparing names."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split()).lstrip("'")


def squashed(title: str) -> str:
    """Returns only the letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", title.casefold())


def usual_spellings(labels: Counter[str]) -> dict[str, str]:
    """Maps each label to the `name_key` of its commonest spelling, as "Low." is to "low"."""
    usual: dict[str, str] = {}
    return {
        label: usual.setdefault(
            name_key(unicodedata.normalize("NFKC", label)).rstrip("."), name_key(label)
        )
        for label, _ in labels.most_common()
    }


def is_missing(cell: str) -> bool:
    """Tells whether a cell among numbers holds no value. Among labels, "None" is one of them."""
    return (key := name_key(cell)) in MISSING or key == "none"


def missing_among(labels: Collection[str]) -> set[str]:
    """Returns the labels that mark a missing value. A minus is a category if there is a plus."""
    signs = {"-", "--", "---", "–", "−"} if {"+", "++"} & set(labels) else set()
    return {label for label in labels if name_key(label) in MISSING} - signs
