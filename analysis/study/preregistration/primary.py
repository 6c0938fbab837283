"""The preregistered comparison, with its verdict and the departures that qualify it."""

from collections.abc import Iterator

from analysis.agreement.least_evidence import SAME_MAJORITY
from analysis.study import ranking
from analysis.study.findings import brief, majority_of
from analysis.study.item_kinds import KINDS
from analysis.study.preregistration.departures import departures, has_other_picks
from analysis.study.preregistration.document import compared
from analysis.study.preregistration.record import Frozen, Preregistered, registered_kind
from analysis.study.results import Results


def primary_findings(results: Results) -> list[str]:
    """Returns the sentences that come before the other findings, if the study is preregistered."""
    if not (registered := results.dataset.preregistered):
        return []
    headline, *rest = _outcome(results, registered.frozen)
    return [f"{_standing(results, registered)}: {headline}", *rest]


def _standing(results: Results, registered: Preregistered) -> str:
    counted_now, planned = int(results.people().sum()), registered.frozen["sample_size"]
    name = "Registered after answers existed" if registered.followed_answers else "Preregistered"
    if counted_now < planned:
        return f"{name}, with only {counted_now:,} of the {planned:,} planned respondents"
    says_enough = registered.followed_answers or not departures(results)
    return name if says_enough else f"{name}, with departures"


def _outcome(results: Results, frozen: Frozen) -> Iterator[str]:
    first, second = compared(frozen)
    if not frozen["primary"][1:]:
        second = f"the {results.typical}"
    if cause := _obstacle(results, frozen):
        yield f"no verdict on {first} against {second}, since {cause}."
        return
    # With no other method beside them, the usual rules adjust for nothing.
    alone = results.only(frozen["primary"])
    alone.in_sample |= {key for key in alone.ks if frozen["methods"][key]["in_sample"]}
    ranks = ranking.ranking(alone)
    if ranks[1:]:
        first, second = (frozen["methods"][each.key]["label"] for each in ranks)
        verdict = ranking.difference(alone, *ranks)
        scores, basis = [each.majority for each in ranks], majority_of(alone)
    else:
        verdict, basis = ranks[0].lead, "the majority of the other respondents"
        scores = [ranks[0].others, alone.comparison.typical_person[0].kappa]

    if verdict.reason:
        yield f"no verdict on {first} against {second}: {verdict.reason}."
    elif verdict.word == ranking.SAME_ANSWERS:
        yield f"{first} and {second} give the same answers, so the data cannot separate them."
    elif not verdict.is_decided:
        yield f"the data cannot separate {first} from {second}."
    elif ranks[1:]:
        yield f"{first} is closer to {results.who} than {second}."
    else:
        yield f"{first} does {verdict.word} than {second}."
    gap = verdict.gap.alone
    if gap.value is not None and verdict.reason != SAME_MAJORITY:
        yield (
            f"With {basis}, {first} has {brief(scores[0])} and {second} {brief(scores[1])}. The "
            f"difference is {brief(gap, '')}, not adjusted for other comparisons."
        )
    if gap.excludes_zero and verdict.word == ranking.NOT_SEPARATED:
        yield f"That leaves out 0, but {first} is not shown to agree better than chance."


def _obstacle(results: Results, frozen: Frozen) -> str:
    if (kind := registered_kind(frozen)) != results.dataset.kind:
        return f"the study no longer has {KINDS[kind]}"
    for key in frozen["primary"]:
        label = frozen["methods"][key]["label"]
        if key not in results.ks:
            return f"the study no longer compares {label}"
        if has_other_picks(results, frozen, key):
            return f"the picks of {label} are not the registered ones"
    return ""
