"""The answers that a plan rests on, and what the planned study brings to them."""

from dataclasses import dataclass

from analysis.agreement.least_evidence import LEAST_SAMPLES, LEAST_VOTES
from analysis.agreement.ratings import Ratings
from analysis.arrays import Ints
from analysis.planning.crowd_model import StudySize

NEEDS = f"{LEAST_VOTES} answers on each of {LEAST_SAMPLES} different samples, not all the same"


@dataclass(frozen=True)
class Pilot:
    slug: str
    """The study whose items were answered."""
    simulated: bool
    ratings: Ratings
    picks: Ints
    """In shape (methods, items as numbered before `Ratings` left some out)."""
    labels: dict[str, str]
    """The names of those methods, by key."""
    seconds_per_item: float
    timed: int = 0
    """How many respondents those seconds come from. With none they are assumed."""
    in_sample: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    """Sentences on what it lacks, such as a method that failed."""


@dataclass(frozen=True)
class PlannedStudy:
    size: StudySize
    """As it stands."""
    showings: Ints
    """For each of its samples, how many items show it."""
    further_items: int = 0
    """The practice items, checks and repeats, which take time too."""
    methods: frozenset[str] = frozenset()
    in_sample: frozenset[str] = frozenset()
    options: int = 0
    """How many answers it offers."""


def is_enough(ratings: Ratings) -> bool:
    """Return whether the ratings have what a pilot NEEDS."""
    voted = ratings.with_votes(LEAST_VOTES)
    return voted.samples >= LEAST_SAMPLES and len(set(voted.counts.nonzero()[1])) > 1
