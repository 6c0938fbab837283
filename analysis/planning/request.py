"""What a researcher asks of the planner. It needs no scientific package."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.errors import InputError

MOST_ITEMS = 1000  # as in any study
# The least and the most of each number.
RANGES: dict[str, tuple[float, float]] = {
    "items": (5, MOST_ITEMS),
    "respondents": (3, 100_000),
    "items_each": (1, MOST_ITEMS),
    "half_width": (0.005, 1),
    "power": (0.01, 0.99),
    "hourly_rate": (0, 1_000_000),
    "seed": (0, 2**32),
}
MOST_DESIGNS, MOST_ANSWERS = 60, 5_000_000
USUAL_HALF_WIDTH, USUAL_RATE = 0.1, 12


@dataclass(frozen=True)
class PlanRequest:
    half_width: float | None = None
    power: float | None = None
    """These two are the goal. With neither, it is USUAL_HALF_WIDTH."""
    methods: Sequence[str] = ()
    primary: bool = False
    hourly_rate: float = USUAL_RATE
    items: Sequence[int] = ()
    respondents: Sequence[int] = ()
    items_each: Sequence[int] = ()
    """The planner chooses for each of these three that is empty."""
    seed: int = 0
    kind: str = ""
    """The kind of items to plan for, in a study with both."""

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            given = getattr(self, name)
            for number in given if isinstance(given, Sequence) else [given]:
                if number is not None and not least <= number <= most:
                    words = name.replace("f_w", "f-w").replace("_", " ").capitalize()
                    raise InputError(f"{words}: give {least:,} to {most:,}, and not {number}.")
        if self.methods and (len(self.methods) != 2 or len(set(self.methods)) != 2):
            raise InputError("Choose two different methods to tell apart.")

    @property
    def widest(self) -> float | None:
        """The largest half-width that reaches the goal, if that has one."""
        return self.half_width or (None if self.power else USUAL_HALF_WIDTH)
