"""The keys that say what a study asks, and the questions that follow from them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, field_validator

from generator.errors import listed
from generator.files.cells import name_key, squashed
from survey.design.texts import ONE_LINE, STRICT, Label, matching
from survey.models import Question, Study
from survey.questions.background import PREFIX, AboutRespondent
from survey.questions.registry import KINDS, counting_kind

MAX_BACKGROUND, MAX_CHOICES = 5, 12


class BackgroundQuestion(BaseModel):
    model_config = STRICT

    name: Annotated[str, matching(r"\w{1,40}", "use up to 40 letters, digits and _")] = Field(
        description="For tables, such as experience. Respondents never see it."
    )
    question: Annotated[str, ONE_LINE] = Field(min_length=1, max_length=300)
    choices: list[Label] = Field(
        min_length=2,
        max_length=MAX_CHOICES,
        description="One on each line. “Prefer not to say” is added to them.",
    )

    @field_validator("choices")
    @classmethod
    def choices_differ(cls, choices: list[str]) -> list[str]:
        keys = [name_key(choice) or choice for choice in choices]
        if name_key(AboutRespondent.words["prefer_not_to_say"].text) in keys:
            raise ValueError("“Prefer not to say” is added to every question; remove it here")
        if len({choice.casefold() for choice in choices}) < len(choices):
            raise ValueError("give each choice a different label")
        return choices


def _askable(ask: list[str]) -> list[str]:
    known = [key for key, kind in KINDS.items() if kind.is_about_items]
    wanted = {each.lower() for each in ask}
    if unknown := wanted - set(known):
        raise ValueError(f"there is no {min(unknown)[:40]!r}; choose from {', '.join(known)}")
    if not counting_kind(wanted):
        raise ValueError(f"add one of {listed(key for key in known if KINDS[key].gives_count)}")
    return [key for key in known if key in wanted]


def _named_apart(questions: list[BackgroundQuestion]) -> list[BackgroundQuestion]:
    if len({squashed(each.name) for each in questions}) < len(questions):
        raise ValueError("give each question a different name")
    return questions


class Asking(BaseModel):
    model_config = STRICT

    ask: Annotated[list[str], AfterValidator(_askable)] = ["count"]
    background: Annotated[list[BackgroundQuestion], AfterValidator(_named_apart)] = Field(
        default=[], max_length=MAX_BACKGROUND
    )

    @property
    def kinds(self) -> list[str]:
        return [*self.ask, *[AboutRespondent.key] * len(self.background)]


def store_questions(study: Study, asking: Asking) -> None:
    """Makes the stored questions those of the design. One that stays keeps its answers."""
    wanted: dict[str, dict[str, Any]] = {key: {"kind": key} for key in asking.ask}
    for each in asking.background:
        own = {"kind": AboutRespondent.key, "text": each.question, "options": each.choices}
        wanted[PREFIX + each.name] = own
    study.questions.exclude(name__in=wanted).delete()
    for position, (name, fields) in enumerate(wanted.items(), 1):
        Question.objects.update_or_create(fields | {"position": position}, study=study, name=name)
