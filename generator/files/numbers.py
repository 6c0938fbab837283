"""The one parser of numbers in users' files."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import filterfalse, islice

from generator.errors import InputError
from generator.files.cells import is_missing

OTHER_MARK = {".": ",", ",": "."}
SPACES = " \xa0\u2009\u202f'’"
UNIT = (
    r"[%‰％]|[A-Z]{0,2}[$¢£¥\u20a0-\u20c0฿￥]|EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|INR|BRL|PLN|CZK|SEK|NOK"
    r"|DKK|RUB|MXN|TRY|TL|kr\.?|Fr\.|Rs\.?|Rp|zł|Kč|Ft|lei|руб\.?|р\.|грн|円|元|원"
)
# Whole numbers, and those such as 2.400 that mean something with either decimal mark.
FITS_BOTH = re.compile(r"\D*(?:[1-9]\d{0,2}[.,]\d{3}|\d*)(?:[^\d.,]\D*)?")
PADDED = re.compile(r"[.,]\d\d0")
USUAL_BLANKS = dict.fromkeys(["", "NA", "N/A", "NaN", "NULL", "-", "?", "."], "nan")
MOST_VOTES = 200


def _pattern(mark: str) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[mark]}{SPACES}]"
    western, indian = (
        rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+",
        rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}",
    )
    digits = rf"(?:(?:{western}|{indian}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    return re.compile(
        rf"(?:(?P<bracket>\()|(?P<sign>[+−–-]))?(?:(?P<before>{UNIT})\s*(?P<late_sign>[−–-])?)?"
        rf"(?P<digits>{digits})(?:(?<=[{mark}])[–-])?(?:\s?(?P<after>{UNIT}))?(?(bracket)\))"
    )


NUMBERS = {mark: _pattern(mark) for mark in ".,"}
TO_PYTHON = {mark: str.maketrans(mark, ".", other + SPACES) for mark, other in OTHER_MARK.items()}


def _number_and_unit(cell: str, mark: str) -> tuple[float, str] | None:
    if not (found := NUMBERS[mark].fullmatch(cell)):
        return None
    number = float(found["digits"].translate(TO_PYTHON[mark]))
    is_negative = found["bracket"] or found["late_sign"] or found["sign"] not in {None, "+"}
    return -number if is_negative else number, found["before"] or found["after"] or ""


def number_in(cell: str, marks: str = ".,") -> float | None:
    """Returns the cell's number, by the first of these decimal marks that fits, or else None."""
    return next((found[0] for mark in marks if (found := _number_and_unit(cell, mark))), None)


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBERS.values())


def are_numbers(cells: Iterable[str]) -> bool:
    """Tells whether at least half of the cells that hold anything are numbers."""
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) >= len(kinds) > 0


def parse_numbers(cells: Sequence[str], mark: str) -> list[float]:
    """Returns each cell's number: NaN if it is missing, infinity if it is unlike the others."""
    # Where only these characters occur, `float` accepts what the pattern does, and far faster.
    text = "\0".join(map(USUAL_BLANKS.get, cells, cells))
    if not text.encode().translate(None, f"\0{mark}0123456789eE+-na".encode()):
        convert = cache(float) if len(set(cells[:1000])) < 500 else float
        with suppress(ValueError):
            return list(map(convert, text.replace(",", ".").split("\0")))
    read = {cell: _number_and_unit(cell, mark) for cell in dict.fromkeys(cells)}
    units = Counter(found[1] for found in read.values() if found and found[1])
    unit = max(units, key=units.__getitem__, default="")
    # Beside 50%, a bare 0.5 could be a half or half a percent.
    fitting = {unit} if unit in "%‰％" else {unit, ""}
    numbers = {cell: math.nan if is_missing(cell) else math.inf for cell in read if not read[cell]}
    for cell, found in read.items():
        if found:
            numbers[cell] = found[0] if found[1] in fitting or not found[0] else math.inf
    return list(map(numbers.__getitem__, cells))


def shown_mark(cells: Iterable[str]) -> str:
    """Returns the decimal mark that the cells prove, as 1,5 proves a comma, or else ""."""
    votes = Counter(
        marks
        for cell in islice(filterfalse(FITS_BOTH.fullmatch, cells), MOST_VOTES)
        if len(marks := "".join(mark for mark in NUMBERS if NUMBERS[mark].fullmatch(cell))) == 1
    )
    return max(votes, key=votes.__getitem__, default="")


def decimal_mark(
    cells: Sequence[str], separator: str = "", of_table: Callable[[], set[str]] = set
) -> tuple[str, str]:
    """Returns a column's decimal mark, and a note if the numbers alone left it open.

    The column decides if it can, then the marks `of_table` in other columns, then the separator.
    """
    text = "\n".join(cells)
    if "." not in text and "," not in text:
        return ".", ""
    if mark := shown_mark(cells):
        return mark, ""
    doubtful = (cell for cell in cells if re.search(r"\d[.,]\d", cell) and is_number(cell))
    if not (example := next(doubtful, "")):
        return ".", ""
    sign = "," if "," in example else "."
    name = "comma" if sign == "," else "point"
    shown = of_table()
    mark = min(shown) if len(shown) == 1 else _likely_mark(text, sign, separator)
    # Whatever else suggests decimals, nobody writes 2.400 for 2.4 beside a bare 950.
    if not mark or (mark == sign and _whole_lengths(text)[-1:] == [3] and PADDED.search(text)):
        raise InputError(
            f"the {name} in {example!r} may mark decimals or thousands. Save the numbers without "
            "thousands separators or, if these are decimals, add a 0 to the end of one."
        )
    if mark == sign and (shown or separator in {",", ";"}):
        return mark, ""
    marks = "decimals" if mark == sign else "thousands"
    return mark, f"the {name} in {example} is read as marking {marks}."


def _whole_lengths(text: str) -> list[int]:
    return sorted({*map(len, re.findall(r"^[^\d\n]*([1-9]\d*)[^\d\n]*$", text, re.MULTILINE))})


def _likely_mark(text: str, sign: str, separator: str) -> str:
    """Returns the decimal mark that habits suggest for numbers such as 2.400, or "" if none."""
    whole = _whole_lengths(text)
    if max(whole, default=0) > 3:
        return sign  # these thousands have no separator
    if separator == ",":
        return "."
    # Whoever writes 950 without decimals does not write 2.4 as 2.400.
    looks_grouped = 3 in whole or bool(whole and PADDED.search(text))
    if separator == ";":
        return "," if looks_grouped == (sign == ".") else ""
    return "." if sign == "." and not looks_grouped else ""
