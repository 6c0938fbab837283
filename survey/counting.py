"""Which respondents count: in results, exports, the quota and the balancing of items."""

# What Respondent.excluded can name, each with its wording.
REASONS = {
    "failed_checks": "failed attention checks",
    "inconsistent": "answered repeated items differently",
    "too_fast": "answered too fast",
}


def who_counts(unfinished: bool = False, excluded: bool = False) -> dict[str, bool | str]:
    """Returns the values that a respondent's fields must have. Each argument lifts one demand."""
    demands: dict[str, bool | str] = {}
    if not unfinished:
        demands["finished"] = True
    if not excluded:
        demands["excluded"] = ""
    return demands


def is_counted(person: object, unfinished: bool = False, excluded: bool = False) -> bool:
    demands = who_counts(unfinished, excluded).items()
    return all(getattr(person, name) == demanded for name, demanded in demands)
