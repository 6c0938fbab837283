"""The columns that quizzes, timers and randomizers add beside a question's own."""

import re
from collections import defaultdict
from collections.abc import Iterator

from generator.files.cells import name_key
from generator.files.tables import Row

BESIDE = re.compile(
    # Google Forms and Microsoft Forms
    r"\[(score|feedback)\]$|^(points|feedback) [-–] |^(total (score|points)|quiz feedback)$|"
    # Qualtrics
    r"[_ ](first click|last click|page submit|click count)$|display order|_do$|"
    r"^(q|fl_)\d+_do_|_\d+_text$|"
    # LimeSurvey
    r"(question|group) time:|^(interviewtime|grouptime\d+)\b|^total time$|\[(comment|other)\]$"
)
# In any language, a quiz adds a word before or behind the question's title.
QUIZ_WORD = re.compile(r"[^-–]{1,30} [-–] | \[.{1,30}\]")


def columns_beside(header: list[Row]) -> set[int]:
    found: set[int] = set()
    for row in header:
        # pandas numbers equal titles.
        titles = [re.sub(r"\.\d+$", "", name_key(cell)) for cell in row.cells]
        timed = {f"{title}time" for title in titles if title}
        found.update(
            at for at, title in enumerate(titles) if BESIDE.search(title) or title in timed
        )
        found.update(_of_a_quiz(titles))
    return found


def _of_a_quiz(titles: list[str]) -> Iterator[int]:
    """Yields the pairs of columns that repeat the title before them, where several do so alike."""
    by_wording = defaultdict(list)
    for at, title in enumerate(titles[:-2]):
        pair = titles[at + 1 : at + 3]
        added = tuple(other.removeprefix(title).removesuffix(title) for other in pair)
        if title and all(title in other for other in pair) and all(map(QUIZ_WORD.fullmatch, added)):
            by_wording[added].append(at)
    for questions in by_wording.values():
        if len(questions) > 1:
            yield from (at + step for at in questions for step in (1, 2))
