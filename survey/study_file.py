"""Study files: their TOML format, and the check of it."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from generator.errors import InputError
from generator.families import FAMILIES, Family
from generator.files import read_text

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "studies").glob("*.toml"))}
MAX_MEGABYTES = 1
MAX_ITEMS = 1000
MAX_VALUES_IN_ALL = 10_000_000
SLUG = r"[A-Za-z0-9_-]{1,50}"
ONE_LINE = r"^[^\x00-\x1f]*$"

Model = TypeVar("Model", bound=BaseModel)


def name_key(text: str) -> str:
    """What two spellings of a name must share to be the same: not case, spacing or a leading '."""
    return " ".join(text.casefold().split()).lstrip("'")


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)

    title: str = Field(min_length=1, max_length=200, pattern=ONE_LINE)
    slug: str | None = None
    allow_skip: bool = False
    items_per_page: int = Field(default=4, ge=1, le=50)
    share_y_axis: bool = False
    items: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_ITEMS)


class ItemSettings(BaseModel):
    """Any other key of an item is a parameter of its family."""

    model_config = ConfigDict(extra="allow", strict=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=60, pattern=ONE_LINE)
    family: str
    bins: int = Field(default=20, ge=1, le=500)

    @field_validator("name")
    @classmethod
    def name_is_free(cls, name: str) -> str:
        if name_key(name) in {"", "respondent"}:
            raise ValueError(f"{name!r} cannot head a column of ratings; choose another name")
        return name

    @field_validator("family")
    @classmethod
    def family_exists(cls, family: str) -> str:
        if family.lower() not in FAMILIES:
            raise ValueError(f"there is no family {family!r}; choose from {', '.join(FAMILIES)}")
        return family.lower()


@dataclass(frozen=True)
class StudyFile:
    text: str
    slug: str
    settings: Settings
    items: list[tuple[ItemSettings, Family]]


def read_study(source: str, slug: str | None = None) -> StudyFile:
    """`source` is a built-in name or a path. The slug defaults to the file's, then to its name."""
    path = BUILT_IN.get(source, Path(source))
    if not path.exists():
        raise InputError(
            f"{source} is neither a file nor a built-in study ({', '.join(BUILT_IN)})."
        )
    text = read_text(path, MAX_MEGABYTES)
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid TOML: {error}.") from None

    problems: list[str] = []
    settings = _validate(Settings, content, "", problems)
    items = _read_items(settings.items, problems) if settings else []
    if settings is None or problems:
        raise InputError("\n  ".join([f"{path.name} cannot be used:", *problems]))
    slug = slug or settings.slug or path.stem
    if not re.fullmatch(SLUG, slug):
        raise InputError(
            f"The slug {slug!r} cannot be part of a link. "
            "Give one of up to 50 letters, digits, - and _ with --slug."
        )
    return StudyFile(text, slug, settings, items)


def _read_items(
    entries: list[dict[str, Any]], problems: list[str]
) -> list[tuple[ItemSettings, Family]]:
    items = []
    first_with_name: dict[str, int] = {}
    for number, entry in enumerate(entries, 1):
        place = f"item {number}, "
        if item := _validate(ItemSettings, entry, place, problems):
            if (first := first_with_name.setdefault(name_key(item.name), number)) != number:
                problems.append(f"{place}name: item {first} is already called {item.name!r}")
            if recipe := _validate(FAMILIES[item.family], item.model_extra, place, problems):
                items.append((item, recipe))
    if (total := sum(recipe.n for _, recipe in items)) > MAX_VALUES_IN_ALL:
        problems.append(f"items: {total:,} values in all; the limit is {MAX_VALUES_IN_ALL:,}")
    return items


def _validate(model: type[Model], content: object, place: str, problems: list[str]) -> Model | None:
    try:
        return model.model_validate(content)
    except ValidationError as invalid:
        for error in invalid.errors():
            message = error["msg"].removeprefix("Value error, ")
            if error["type"] == "extra_forbidden":
                message = f"unknown key; the keys here are {', '.join(model.model_fields)}"
            problems.append(f"{place}{error['loc'][0] if error['loc'] else 'values'}: {message}")
        return None
