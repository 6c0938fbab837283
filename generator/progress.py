"""How long work says where it is."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Step = TypeVar("Step")
# It takes the stage's name, its steps done, and its steps in all. It raises to cancel the work.
Progress = Callable[[str, int, int], object]


def unwatched(stage: str, done: int, total: int) -> None:
    """Stands in where no one is told."""


def watched(steps: Collection[Step], stage: str, progress: Progress) -> Iterator[Step]:
    for done, step in enumerate(steps):
        progress(stage, done, len(steps))
        yield step
