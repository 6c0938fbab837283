"""How long work says where it is."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Step = TypeVar("Step")
# It takes the stage's name, its steps done, and its steps in all. It raises to cancel the work.
Progress = Callable[[str, int, int], object]
# Work calls it with its outcome, in the transaction that stores it. It raises to undo the work.
Finish = Callable[[str], object]


def unwatched(*report: object) -> None:
    """Stands in where no one is told."""


def watched(steps: Collection[Step], stage: str, progress: Progress) -> Iterator[Step]:
    for done, step in enumerate(steps):
        progress(stage, done, len(steps))
        yield step
