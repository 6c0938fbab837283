"""The keys of a study's design. Study files and the builder's forms both follow from these."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from django.conf import settings
from django.utils.module_loading import import_string
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
)

from generator.errors import listed
from generator.families import FAMILIES
from generator.files.cells import name_key
from survey.design.asking import Asking
from survey.design.texts import LINK, ONE_LINE, PRINTABLE, STRICT, Label, matching
from survey.models import MAX_STARTS
from survey.respondent.words import PLACEHOLDER, WORDS, option_labels

MAX_ITEMS = 1000
MAX_TEXT = 20_000


def _placeholders(text: str) -> set[str]:
    return {found[1] for found in PLACEHOLDER.finditer(text)}


def _wording_of(key: str) -> AfterValidator:
    """Returns a check for misspelt placeholders, which respondents would see as they stand."""
    known = {"items", "minutes"} | _placeholders(WORDS[key].text)

    def check(text: str) -> str:
        if unknown := _placeholders(text) - known:
            offered = listed(f"{{{name}}}" for name in sorted(known))
            raise ValueError(f"{{{min(unknown)}}} stands for nothing here; use {offered}")
        return text

    return AfterValidator(check)


def _as_date(given: object) -> date:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", str(given)):
        return date.fromisoformat(str(given))
    raise ValueError("write a day as year-month-day, such as 2027-03-31")


def _built_in(key: str) -> str:
    if key not in (known := import_string(settings.BUILT_IN_METHODS)):
        raise ValueError(f"there is no method {key[:40]!r}; choose from {', '.join(known)}")
    return key


SLUG = r"[A-Za-z0-9_-]{1,50}"
SLUG_ADVICE = "use up to 50 letters, digits, - and _"


class Texts(BaseModel):
    """Title and question"""

    model_config = STRICT

    title: Annotated[str, ONE_LINE] = Field(min_length=1, max_length=200)
    language: Annotated[
        str, matching(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}", "use a tag such as de or pt-BR")
    ] = Field(default="en", description="A tag such as de or pt-BR. Translate under Words.")
    instructions: Annotated[str, PRINTABLE, _wording_of("instructions")] = Field(
        default=WORDS["instructions"].text,
        min_length=1,
        max_length=MAX_TEXT,
        description="{items} and {minutes} become numbers, and {items|# cat|# cats} picks a form.",
    )
    question: Annotated[str, ONE_LINE, _wording_of("question")] = Field(
        default=WORDS["question"].text, min_length=1, max_length=300
    )
    highest_option: int = Field(
        default=4, ge=2, le=10, description="The last answer, which means “this many or more”."
    )
    options: list[Label] = Field(
        default=[], description="Your own labels for 1, 2, …, one on each line."
    )
    allow_skip: bool = Field(default=False, description="Respondents may leave items unanswered.")
    consent: Annotated[str, PRINTABLE] = Field(
        default="", max_length=MAX_TEXT, description="If given, people must agree to it to start."
    )

    @field_validator("options")
    @classmethod
    def one_label_each(cls, labels: list[str], info: ValidationInfo) -> list[str]:
        highest = info.data.get("highest_option", len(labels))
        if labels and len(labels) != highest:
            raise ValueError(f"give {highest} labels, or set highest_option to {len(labels)}")
        if len(set(map(name_key, labels))) < len(labels):
            raise ValueError("give each option a different label")
        for value, label in enumerate(labels, 1):
            if label.isdecimal() and int(label) != value:
                raise ValueError(f"{label!r} would be stored as {value}; list them from 1 upwards")
        return labels

    @property
    def labels(self) -> list[str]:
        return self.options or option_labels(self.highest_option)


class Presentation(BaseModel):
    """What each respondent sees"""

    model_config = STRICT

    items_per_page: int = Field(default=4, ge=1, le=50)
    order: Literal["fixed", "random"] = Field(
        default="fixed", description="As listed, or shuffled for each respondent."
    )
    items_per_respondent: int | None = Field(
        default=None, ge=1, description="A balanced subset. Leave it empty for all items."
    )
    between: Annotated[str, ONE_LINE] = Field(
        default="",
        max_length=60,
        description="A factor, such as chart, of which each respondent meets one level.",
    )
    each_sample_once: bool = Field(
        default=False, description="Of items with the same values, each respondent gets one."
    )
    repeats: int = Field(
        default=0, ge=0, description="How many of a respondent’s items come again at the end."
    )
    share_y_axis: bool = Field(
        default=False, description="Charts of one kind on a page share a y axis."
    )


class Quality(BaseModel):
    """Timing and exclusions"""

    model_config = STRICT

    record_seconds: bool = Field(default=False, description="Store how long each page took.")
    max_failed_checks: int = Field(
        default=0, ge=0, le=MAX_ITEMS, description="Excludes who fails more attention checks."
    )
    min_consistency: float = Field(
        default=0,
        ge=0,
        le=1,
        description="Excludes who answers a smaller share of the repeats as before, such as 0.5.",
    )
    min_seconds_per_item: float = Field(
        default=0, ge=0, description="Excludes who is faster on average."
    )


class Ending(BaseModel):
    """The last page"""

    model_config = STRICT

    completion_code: Annotated[str, ONE_LINE] = Field(
        default="", max_length=100, description="For a panel such as Prolific."
    )
    return_url: Annotated[str, LINK] = Field(
        default="", max_length=500, description="A link back to the panel."
    )
    excluded_code: Annotated[str, ONE_LINE] = Field(
        default="", max_length=100, description="The code for those whom a rule excludes."
    )
    excluded_url: Annotated[str, LINK] = Field(
        default="",
        max_length=500,
        description="Their link. If either is set, they see neither of the usual two.",
    )
    shared_device: bool = Field(
        default=False, description="Offer a button with which the next person starts."
    )


class Closing(BaseModel):
    """Closing"""

    model_config = STRICT

    last_day: Annotated[date, BeforeValidator(_as_date)] | None = Field(
        default=None, description="The last day (UTC) on which people can start."
    )
    quota: int | None = Field(
        default=None,
        ge=1,
        le=10**9,
        description="It closes when this many have finished without being excluded.",
    )
    max_starts: int = Field(
        default=MAX_STARTS,
        ge=1,
        le=10**9,
        description="A cap on all who start; it bounds the disk.",
    )


class Scoring(BaseModel):
    """Results"""

    model_config = STRICT

    answer_type: Literal["auto", "counts", "categories"] = Field(
        default="auto",
        description="Only counts are compared with methods. With auto, the options’ labels decide.",
    )


SECTIONS = (Texts, Scoring, Presentation, Quality, Ending, Closing)


class Settings(Closing, Ending, Quality, Presentation, Scoring, Asking, Texts):
    methods: list[Annotated[str, AfterValidator(_built_in)]] | None = None
    slug: Annotated[str, matching(SLUG, SLUG_ADVICE)] | None = None
    words: dict[str, Any] = {}
    items: list[Any] = Field(max_length=MAX_ITEMS)


_word_fields: dict[str, Any] = {
    key: (
        Annotated[str, ONE_LINE, _wording_of(key)],
        Field(default=word.text, min_length=1, max_length=1000),
    )
    for key, word in WORDS.items()
    if key not in Texts.model_fields
}
Words = create_model("Words", __config__=STRICT, **_word_fields)


class ItemSettings(BaseModel):
    """The keys that every item has. Any other belongs to its family, its chart or its grid."""

    model_config = STRICT

    name: Label = Field(description="Respondents never see it.")
    family: str
    replicates: int | None = Field(
        default=None,
        ge=1,
        le=MAX_ITEMS,
        description="So many items for each combination, every one with noise of its own.",
    )
    tags: list[Annotated[Label, matching(r"[^,;]*", "leave commas and semicolons out")]] = Field(
        default=[], max_length=20, description="For subgroups, such as skewed, small."
    )
    role: Literal["main", "practice", "check"] = Field(
        default="main", description="Practice comes first. Only main items are analysed."
    )
    expected: int | None = Field(
        default=None, ge=1, validate_default=True, description="The answer that passes a check."
    )
    question: Annotated[str, ONE_LINE] = Field(
        default="", max_length=300, description="Asked in the place of the study’s question."
    )
    source: Annotated[str, ONE_LINE] = Field(
        default="", max_length=300, description="A note on where the values come from."
    )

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

    @field_validator("expected")
    @classmethod
    def checks_expect(cls, expected: int | None, info: ValidationInfo) -> int | None:
        if "role" in info.data and (info.data["role"] == "check") != (expected is not None):
            raise ValueError(
                "only a check has one; remove it, or set the role to check"
                if expected
                else "a check needs the answer that passes it; add it"
            )
        return expected


class FileColumn(BaseModel):
    """In a study file, these keys stand in for `values`."""

    model_config = STRICT

    file: Annotated[str, ONE_LINE] = Field(min_length=1)
    column: str | int | None = None
    columns: list[str | int] | None = Field(default=None, min_length=2, max_length=2)
    sheet: str | None = None
    encoding: str | None = None
