"""Keeping a panel's codes and links out of the package, since they let anyone claim a payment."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from survey.design.corrections import corrections_of
from survey.design.study_file import as_toml, stored_content
from survey.design.validation import Content
from survey.models import Study

CODES = ("completion_code", "return_url", "excluded_code", "excluded_url")
# Names, tags, waves and options label the data, and stay as they are.
PROSE = ("title", "instructions", "question", "consent", "source")
# Anything shorter is also found inside ordinary words and numbers.
DISTINCT_LENGTH = 5


class Withheld:
    """The codes and links that a study has, and those that it had since its first answer."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._content = stored_content(study)
        given = [self._content.get(key, "") for key in CODES]
        given += [each["before"] for each in corrections_of(study) if each["key"] in CODES]
        spellings = {part for each in given for part in _spellings(each.strip()) if part}
        longest_first = sorted(spellings, key=lambda text: (-len(text), text))
        self._pattern = re.compile("|".join(map(_pattern, longest_first)) or "(?!)")

    def hidden(self, text: str) -> str:
        """Returns a text without them. It never grows, so it stays within its limit."""
        return self._pattern.sub(lambda found: "[…]" if len(found[0]) > 2 else "…", text)

    def study_file(self) -> str:
        content = self._without(self._content)
        content["items"] = [*map(self._without, content["items"])]
        if "background" in content:
            content["background"] = [*map(self._without, content["background"])]
        if "words" in content:
            content["words"] = {key: self.hidden(text) for key, text in content["words"].items()}
        content.pop("slug", None)
        slug = self.study.slug
        return as_toml({"slug": slug if self.hidden(slug) == slug else "study"} | content)

    def _without(self, table: Content) -> Content:
        return {
            key: self.hidden(value) if key in PROSE else value
            for key, value in table.items()
            if key not in CODES
        }


def _spellings(given: str) -> Iterator[str]:
    """Yields a code or link as given, a link without its scheme, and the codes in its query."""
    yield given
    if link := re.match(r"https?://(?:www\.)?(.+)", given):
        yield link[1].rstrip("/")
        query = parse_qsl(link[1].partition("?")[2].partition("#")[0])
        yield from (value for _, value in query if len(value) >= DISTINCT_LENGTH)


def _pattern(spelling: str) -> str:
    pattern = r"\s+".join(map(re.escape, spelling.split()))
    if not spelling.isalpha():  # a code that is a word would take that word out of every sentence
        pattern = f"(?i:{pattern})"
    if len(spelling) < DISTINCT_LENGTH:
        return f"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])"
    return pattern
