"""The checks of text that the parts of a design share."""

import re
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

MAX_NAME = 60
STRICT = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True, allow_inf_nan=False)


def matching(pattern: str, fix: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(fix)
        return text

    return AfterValidator(check)


ONE_LINE = matching(r"[^\x00-\x1f]*", "write it on one line, without tabs")
PRINTABLE = matching(r"[^\x00-\x08\x0b-\x1f]*", "remove its control characters")
LINK = matching(r"(https?://[^\s\x00-\x1f]+)?", "give an address that starts with https://")
Label = Annotated[str, Field(min_length=1, max_length=MAX_NAME), ONE_LINE]
