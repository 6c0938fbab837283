"""A plan as plain data and plain sentences, for the page, the command, JSON and CSV."""

import io
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from analysis.planning.crowd_model import StudySize
from analysis.planning.pilot import NEEDS, Pilot, PlannedStudy
from analysis.planning.planner import READING_MINUTES, Advice, Bottleneck, PricedDesign
from analysis.planning.request import PlanRequest
from generator.errors import counted
from generator.files.writing import write_rows

PlanRecord = dict[str, Any]
# Below these, a pilot's own chance shows in the plan.
FEW_SAMPLES, FEW_RESPONDENTS = 50, 10
FEW_STUDIES = 20


def record_of(
    advice: Advice, pilot: Pilot, study: PlannedStudy, request: PlanRequest
) -> PlanRecord:
    """Return the best design's figures, beside all designs and the words about them."""
    keys = [list(pilot.labels)[at] for at in advice.pair[:2]] if advice.pair else []
    limits = advice.bottlenecks
    return asdict(advice.best) | {
        "limit": next((each.limit for each in limits if each.size == advice.best.size), None),
        "methods": keys,
        "verdict": ("primary" if request.primary else "simultaneous") if keys else None,
        "pilot": pilot.slug,
        "simulated": pilot.simulated,
        "hourly_rate": request.hourly_rate,
        "seed": request.seed,
        "words": {
            "goal": _goal(request),
            "answer": _answer(advice),
            "expect": _expected(advice.best, [pilot.labels[key] for key in keys]),
            "limits": [limit_in_words(each, study) for each in limits],
            "cautions": list(_cautions(advice, pilot, study, keys)),
            "basis": list(_basis(pilot, study, request, keys)),
        },
        "designs": [asdict(each) for each in advice.designs],
    }


def as_csv(plan: PlanRecord) -> str:
    shared = {key: plan[key] for key in ("hourly_rate", "verdict", "pilot", "simulated", "seed")}
    shared |= dict(zip(["first", "second"], plan["methods"] or ["", ""], strict=True))
    rows = [design | shared for design in plan["designs"]]
    write_rows(output := io.StringIO(), [rows[0], *(row.values() for row in rows)])
    return output.getvalue()


def _size(size: StudySize) -> str:
    each = "all of them" if size.items_each == size.items else f"{size.items_each:,} each"
    return f"{size.items:,} items and {size.respondents:,} respondents, who see {each}"


def _goal(request: PlanRequest) -> str:
    parts = [f"κ within ±{request.widest:g}"] if request.widest else []
    parts += [f"a chance of {request.power:.0%} to tell the methods apart"] if request.power else []
    return f"The goal is {' and '.join(parts)}."


def _answer(advice: Advice) -> str:
    size = _size(advice.best.size)
    if len(advice.designs) == 1:
        return f"{size}, {'reach' if advice.best.reaches_goal else 'do not reach'} the goal."
    if advice.best.reaches_goal:
        return f"The cheapest design that reaches the goal has {size}."
    return f"None of these designs reaches the goal. The closest has {size}."


def _expected(design: PricedDesign, labels: list[str]) -> str:
    parts = ["Expect no interval for people’s κ, since too few items differ in their values."]
    if design.half_width is not None:
        parts = [f"Expect to know people’s agreement, κ, to within ±{design.half_width:.3f}."]
    if design.power is not None:
        parts += [f"The chance of telling {' from '.join(labels)} is about {design.power:.0%}."]
    parts += [f"It takes {design.minutes:g} minutes a person, and costs {design.cost:,.2f} in all."]
    return " ".join(parts)


def limit_in_words(found: Bottleneck, study: PlannedStudy) -> str:
    size = found.size
    which = f"the study’s present {size.items:,}" if size == study.size else f"{size.items:,}"
    advice = "More items" if found.limit == "items" else "More respondents"
    own, other = round(found.half_width, 3), round(found.other_half_width, 3)
    # Where respondents hardly matter, the simulations' chance can make more of them look worse.
    is_real = (own - other) * (found.other_respondents - size.respondents) > 0
    effect = f"give ±{other:.3f} instead of" if is_real else "hardly change"
    return (
        f"With {which} items and {size.respondents:,} respondents, {found.limit} are the limit: "
        f"{found.other_respondents:,} respondents would {effect} ±{own:.3f}. "
        f"{advice} would narrow it most."
    )


def _cautions(advice: Advice, pilot: Pilot, study: PlannedStudy, keys: list[str]) -> Iterator[str]:
    ratings, lead = pilot.ratings, advice.pilot_lead
    yield from pilot.notes
    if ratings.samples < FEW_SAMPLES or ratings.raters < FEW_RESPONDENTS:
        yield (
            f"The pilot is small, with {counted(ratings.samples, 'different sample')} and "
            f"{counted(ratings.raters, 'respondent')}. Take the ± as a guide"
            f"{', and the chance as a rough one' * bool(keys)}."
        )
    if advice.best.simulated_studies < FEW_STUDIES and 0 < (advice.best.power or 0) < 1:
        yield "This design is too large to simulate often, so its chance is rough."
    if study.options not in {0, ratings.categories}:
        yield f"The pilot offered {ratings.categories} answers, and this study has {study.options}."
    if lead and lead.value is not None and lead.low is not None and not lead.excludes_zero:
        yield (
            f"In the pilot, the two methods’ κ differ by {lead.value:z.2f}, but anything from "
            f"{lead.low:z.2f} to {lead.high:z.2f} fits its answers. The chances take the "
            "pilot’s figure for true. If the methods are equally good, no design tells them apart."
        ).replace(" -", " −")
    for key in keys:
        if key in study.in_sample:
            yield f"{pilot.labels[key]} was made with these items in view, so it cannot win here."
        elif key in pilot.in_sample:
            yield f"{pilot.labels[key]} was made with the pilot’s items in view, which flatters it."


def _basis(
    pilot: Pilot, study: PlannedStudy, request: PlanRequest, keys: list[str]
) -> Iterator[str]:
    who = counted(pilot.ratings.raters, "simulated respondent" if pilot.simulated else "respondent")
    yield (
        f"The pilot is {who} on {counted(pilot.ratings.items, 'item')} of {pilot.slug}. "
        "New items are taken to be of the same kinds."
    )
    if pilot.simulated:
        yield f"Simulated respondents are no evidence about people. A real pilot needs {NEEDS}."
    if keys:
        yield (
            "The chance is that of the verdict “separated” for a preregistered primary comparison, "
            "which is not adjusted for others."
            if request.primary
            else "The chance is that of the verdict “separated” under Results, which allows for "
            "all pairs of methods at once. A preregistered primary comparison needs fewer items."
        )
    if keys and not request.methods:
        yield "The two methods are the pilot’s best, unless you choose others."
    source = f"as {counted(pilot.timed, 'respondent')} took" if pilot.timed else "an assumption"
    yield (
        f"An item takes {pilot.seconds_per_item:.1f} seconds ({source}), and the instructions "
        f"{counted(READING_MINUTES, 'minute')}. The cost is at {request.hourly_rate:,g} an hour, "
        "without a panel’s fee or anyone who is excluded."
    )
