"""What has changed in a stored study since its preregistration."""

from collections.abc import Callable, Iterator
from typing import Any

from analysis.study.preregistration.record import Facts
from generator.errors import counted, listed
from survey.design import corrections
from survey.design.corrections import Correction
from survey.design.schema import Settings


def changes(
    then: Facts, now: Facts, corrected: list[Correction], shown: Callable[[str], str]
) -> Iterator[str]:
    """Yields a sentence for each. The researchers' own texts pass through `shown` first."""
    if deleted := now["respondents"]["deleted"] - then["respondents"]["deleted"]:
        yield f"Imported answers of {counted(deleted, 'respondent')} were deleted or replaced."
    yield from _items(then["items"], now["items"])
    if then["exclusion_rules"] != now["exclusion_rules"]:
        yield f"The rules exclude {_excluded(now)}; the registered ones, {_excluded(then)}."
    for key, value in now["settings"].items():
        # A later release's new setting was in effect at its default.
        default = Settings.model_fields[key].get_default(call_default_factory=True)
        if value != (was := then["settings"].get(key, default)):
            yield f"The setting {key} changed from {_written(was)} to {_written(value)}."
    touched = {each["key"] for each in corrected[then["corrections"] :]}
    for key in (key for key in then["words"] if key in now["words"]):
        before, after = shown(then["words"][key]), now["words"][key]
        phrase = corrections.described(Correction(day="", key=key, before=before, after=after), str)
        if before != after:
            yield f"The wording changed in {phrase}."
        elif key in touched:
            yield f"After the first answer, {phrase} changed and was changed back."
    if then["modesurvey"] != now["modesurvey"]:
        yield f"The analysis ran in modesurvey {now['modesurvey']}, and not {then['modesurvey']}."


def _items(then: dict[str, dict[str, Any]], now: dict[str, dict[str, Any]]) -> Iterator[str]:
    kept = [name for name in then if name in now]

    def other(*keys: str) -> list[str]:
        return [name for name in kept if any(then[name].get(k) != now[name].get(k) for k in keys)]

    found = {
        "removed": [name for name in then if name not in now],
        "added": [name for name in now if name not in then],
        "with other values": (revalued := other("values")),
        "drawn differently": [name for name in other("picture") if name not in revalued],
        "with another role or expected answer": other("role", "expected"),
        "with other tags": other("tags"),
    }
    for what, names in found.items():
        if names:
            yield f"{counted(len(names), 'item')} {what}: {listed(names)}."
    if kept != [name for name in now if name in then]:
        yield "The items are listed in another order."


def _excluded(facts: Facts) -> str:
    rules = facts["exclusion_rules"]
    return f"a respondent who {', or '.join(rules)}" if rules else "no one"


def _written(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(f"“{each}”" for each in value) or "the default"
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else str(value)
