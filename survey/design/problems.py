"""Mistakes in a design, each with its place and its fix."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from generator.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
NUMBERS = {"int_type", "float_type"}


class Problem(NamedTuple):
    place: str
    """An item or "words"; empty for the top of the file."""
    key: str
    message: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.place, self.key])) + f": {self.message}"


class DesignError(InputError):
    def __init__(self, name: str, problems: list[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))  # the items of a grid share their mistakes
        super().__init__("\n  ".join([f"{name} cannot be used:", *map(str, self.problems)]))


def item_place(index: int, entry: object) -> str:
    name = entry.get("name") if isinstance(entry, dict) else None
    return f"item {index + 1}" + (f" ({brief(name)})" if isinstance(name, str) else "")


def validate(
    model: type[Model],
    content: Mapping[str, Any],
    place: str,
    problems: list[Problem],
    other_keys: Collection[str] = (),
) -> Model | None:
    """Returns the model, or None after adding to `problems`. `other_keys` may be present too."""
    try:
        return model.model_validate(content)
    except ValidationError as invalid:
        for error in invalid.errors():
            match error["loc"]:
                case (key, int(index), str(inner), *_):  # in a table of a list, such as background
                    keys = _keys_within(model, str(key))
                    problems.append(Problem(f"{key} {index + 1}", inner, _message(error, keys)))
                case (key, *_):
                    keys = [*other_keys, *model.model_fields]
                    problems.append(Problem(place, str(key), _message(error, keys)))
        return None


def _keys_within(model: type[BaseModel], key: str) -> list[str]:
    tables = get_args(model.model_fields[key].annotation)
    return [inner for table in tables for inner in getattr(table, "model_fields", [])]


def _message(error: ErrorDetails, keys: list[str]) -> str:
    given = error["input"]
    match error["type"]:
        case "missing":
            return "is missing; add it"
        case "extra_forbidden":
            near = get_close_matches(str(error["loc"][-1]).lower(), keys, 1)
            fix = f"did you mean {near[0]}?" if near else f"the keys here are {', '.join(keys)}"
            return f"unknown key; {fix}"
        case "value_error":
            return error["msg"].removeprefix("Value error, ")
    wanted = error["msg"].split(" ", 1)[1].replace("a valid ", "a ").replace("a int", "an int")
    wanted = wanted.replace(" after validation", "")
    if error["type"] in NUMBERS and isinstance(given, list) and "grid" in keys:
        return f"{wanted}; to try several, move the list into the item's grid"
    return wanted if ", not " in wanted else f"{wanted}, not {brief(given)}"
