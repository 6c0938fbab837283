"""From a pilot and a goal to a table of designs, the cheapest good one, and what limits it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from analysis.agreement.comparison import Comparison
from analysis.agreement.resampling import Estimate, Resampling
from analysis.planning.crowd_model import CrowdModel, StudySize
from analysis.planning.forecast import Forecast, MethodPair, effort_of, forecast
from analysis.planning.pilot import Pilot, PlannedStudy
from analysis.planning.request import MOST_ANSWERS, PlanRequest
from analysis.planning.sizes import sizes_to_try
from generator.errors import InputError, listed
from generator.progress import Progress, unwatched, watched

# In the units of `effort_of`: for the table, for a second look at a design, and for its limit.
TABLE_EFFORT, CHECK_EFFORT, LIMIT_EFFORT = 3200, 700, 200
MOST_CHECKS = 3
READING_MINUTES = 1


@dataclass(frozen=True)
class PricedDesign:
    items: int
    respondents: int
    items_each: int
    half_width: float | None
    power: float | None
    minutes: float
    cost: float
    reaches_goal: bool
    simulated_studies: int

    @property
    def size(self) -> StudySize:
        return StudySize(self.items, self.respondents, self.items_each)


class Bottleneck(NamedTuple):
    """A design's half-width, and that with far more respondents, or with fewer if it is huge."""

    size: StudySize
    half_width: float
    other_respondents: int
    other_half_width: float

    @property
    def limit(self) -> str:
        """Whether "items" or "people" bring more of the variance. People's falls as 1 / n."""
        change = self.half_width**2 - self.other_half_width**2
        of_people = change / (1 - self.size.respondents / self.other_respondents)
        return "people" if of_people > self.half_width**2 / 2 else "items"


@dataclass(frozen=True)
class Advice:
    designs: list[PricedDesign]
    best: PricedDesign
    """The cheapest that reaches the goal, or else the one that comes closest."""
    bottlenecks: list[Bottleneck]
    """Of that design and then, in a table, of the study as it stands."""
    pair: MethodPair | None
    pilot_lead: Estimate | None
    """The first method's κ with the pilot's majority, less the second's."""


def advise(
    pilot: Pilot, study: PlannedStudy, request: PlanRequest, progress: Progress = unwatched
) -> Advice:
    sizes = sizes_to_try(request, study.size)
    seen = Comparison(pilot.ratings, pilot.picks, Resampling())
    pair = _pair(pilot, study, request, seen)
    model = CrowdModel.fitted(pilot.ratings, pilot.picks, study.showings, pair[:2] if pair else ())

    def priced(size: StudySize, studies: float) -> PricedDesign:
        return _priced(forecast(model, size, pair, studies, request.seed), pilot, study, request)

    # A large design gets fewer studies, but not in proportion, since few say little.
    roots = {size: math.sqrt(effort_of(size)) for size in sizes}
    designs = {
        size: priced(size, TABLE_EFFORT / sum(roots.values()) / roots[size])
        for size in watched(sizes, "Simulating the designs", progress)
    }
    # The best of many rough figures may be a lucky one, so it gets a closer look.
    for done in range(MOST_CHECKS + 1):
        best = min(
            designs.values(),
            key=lambda each: (_shortfall(each, request), each.cost, each.size.answers, each.items),
        )
        studies = int(CHECK_EFFORT / effort_of(best.size))
        if done == MOST_CHECKS or studies <= best.simulated_studies:
            break
        progress("Checking the best design", 0, 1)
        if (checked := priced(best.size, studies)) == best:
            break
        designs[best.size] = checked

    limited = {best.size: best.half_width}
    if len(sizes) > 1 and study.size.votes >= 2 and study.size.answers <= MOST_ANSWERS / 10:
        limited.setdefault(
            study.size, designs[study.size].half_width if study.size in designs else None
        )
    bottlenecks = [_bottleneck(model, *each, request.seed) for each in limited.items()]
    lead = seen.difference(pair.first, pair.second).alone if pair else None
    return Advice(list(designs.values()), best, list(filter(None, bottlenecks)), pair, lead)


def _pair(
    pilot: Pilot, study: PlannedStudy, request: PlanRequest, seen: Comparison
) -> MethodPair | None:
    """Return the chosen methods, or else the pilot's best two that differ and can win."""
    keys = list(pilot.labels)
    if unknown := [key for key in request.methods if key not in keys]:
        choice = f"Choose from {listed(keys, 30)}." if keys else "They have none in common."
        raise InputError(f"{unknown[0]!r} is no method of both the study and its pilot. {choice}")
    chosen = [keys.index(key) for key in request.methods]
    if not chosen:
        kappas = [each.kappa.value or 0 for each in seen.with_majority]
        distinct: dict[bytes, int] = {}
        for at in sorted(
            range(len(keys)), key=lambda at: (keys[at] in study.in_sample, -kappas[at])
        ):
            distinct.setdefault(bytes(seen.picks[at]), at)
        chosen = list(distinct.values())[:2]
    if len(chosen) < 2:
        if request.power:
            raise InputError("A goal for the chance of separating needs two methods that differ.")
        return None
    first, second = chosen
    in_sample = keys[first] in study.in_sample, keys[second] in study.in_sample
    return MethodPair(first, second, request.primary, in_sample, len(study.methods - set(keys)))


def _priced(
    found: Forecast, pilot: Pilot, study: PlannedStudy, request: PlanRequest
) -> PricedDesign:
    shown = found.size.items_each + study.further_items
    minutes = READING_MINUTES + shown * pilot.seconds_per_item / 60
    cost = found.size.respondents * minutes / 60 * request.hourly_rate
    # Rounded first, so that a figure never reads as reaching a goal that it misses.
    half_width = found.half_width and round(found.half_width, 3)
    power = found.power and round(found.power, 2)
    reaches = (half_width or math.inf) <= (request.widest or math.inf)
    reaches &= (power or 0) >= (request.power or 0)
    return PricedDesign(
        *found.size, half_width, power, round(minutes, 1), round(cost, 2), reaches, found.studies
    )


def _shortfall(design: PricedDesign, request: PlanRequest) -> float:
    """Return the shares by which it misses the two parts of the goal, added."""
    too_wide = 1 - (request.widest or math.inf) / (design.half_width or 2)
    too_weak = 1 - (design.power or 0) / request.power if request.power else 0
    return max(too_wide, 0) + max(too_weak, 0) + (not design.reaches_goal)


def _bottleneck(
    model: CrowdModel, size: StudySize, half_width: float | None, seed: int
) -> Bottleneck | None:
    def half_width_of(size: StudySize) -> float | None:
        return forecast(model, size, None, LIMIT_EFFORT / effort_of(size), seed).half_width

    is_huge = size.answers > MOST_ANSWERS / 50 and size.votes >= 30 and size.respondents >= 30
    other = size._replace(respondents=size.respondents // 10 if is_huge else size.respondents * 10)
    own, changed = half_width or half_width_of(size), half_width_of(other)
    return Bottleneck(size, own, other.respondents, changed) if own and changed else None
