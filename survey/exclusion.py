"""The rules that mark a respondent as excluded."""

from collections.abc import Mapping, Sequence

from survey.counting import REASONS
from survey.models import Study
from survey.respondent.decks import decks_of

RULES = ("max_failed_checks", "min_consistency", "min_seconds_per_item")

Answers = Mapping[int, int | None]


def checks_of(study: Study) -> dict[int, int | None]:
    """Returns the expected answer at each check's position."""
    return {at: item.expected for at, item in study.shown_items.items() if item.expected}


def reasons(
    study: Study, checks: Answers, first: Answers, again: Answers, pace: float | None = None
) -> str:
    """Returns keys of REASONS, with spaces between. `pace` is in seconds per item."""
    failed = sum(first.get(position) != expected for position, expected in checks.items())
    same = [first[at] == value for at, value in again.items() if value and first.get(at)]
    broken = {
        "failed_checks": failed > study.max_failed_checks,
        "inconsistent": same and sum(same) / len(same) < study.min_consistency,
        "too_fast": pace is not None and pace < study.min_seconds_per_item,
    }
    return " ".join(reason for reason in REASONS if broken[reason])


def reasons_so_far(
    study: Study, checks: Answers, first: Answers, again: Answers, pace: float | None = None
) -> str:
    """Returns the same for someone who may be under way: a check not yet met is not failed."""
    met = {position: expected for position, expected in checks.items() if position in first}
    return reasons(study, met, first, again, pace)


def pace(seconds: Sequence[float | None], pages: Sequence[Sequence[int]]) -> float | None:
    """Returns the seconds per item on those of the pages that were timed."""
    pairs = zip(seconds, pages, strict=False)
    timed = [(spent, len(page)) for spent, page in pairs if spent is not None and page]
    return sum(spent for spent, _ in timed) / sum(n for _, n in timed) if timed else None


def described(study: Study) -> list[str]:
    """Returns the rules in force. Each completes "A respondent is excluded who …"."""
    rules = []
    checks = max(len(deck.checks) for deck in decks_of(study).values())  # the same at all levels
    if checks > study.max_failed_checks:
        how_many = f"more than {study.max_failed_checks}" if study.max_failed_checks else "any"
        rules.append(f"fails or skips {how_many} of the attention checks ({checks} in all)")
    if study.min_consistency:
        share = f"{study.min_consistency * 100:g}%"
        rules.append(f"gives the same answer again to fewer than {share} of the repeated items")
    if study.min_seconds_per_item:
        rules.append(f"averages under {study.min_seconds_per_item:g} seconds per {study.noun}")
    return rules
