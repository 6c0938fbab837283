"""Studies, with their items and questions."""

import math
import secrets
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from generator.models import Stimulus
from survey.questions.kinds import Kind
from survey.questions.registry import KINDS, counting_kind
from survey.respondent.words import WORDS, is_own, option_labels, say

if TYPE_CHECKING:
    from survey.models.respondents import Answer

MAX_STARTS = 100_000
RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}


def random_revision() -> str:
    return secrets.token_hex(8)


def counts_alone() -> list[str]:
    return ["count"]


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    simulated = models.BooleanField(default=False)
    members = models.ManyToManyField(User, related_name="studies")
    revision = models.CharField(
        max_length=16, default=random_revision, help_text="New with each design."
    )
    starts = models.PositiveIntegerField(default=0)
    burst_starts = models.PositiveIntegerField(default=0)
    withdrawals = models.PositiveIntegerField(default=0)
    deleted_respondents = models.PositiveIntegerField(default=0, help_text="With their imports.")
    deletions = models.PositiveIntegerField(default=0, help_text="Of answers; see survey.cache.")
    withdrawal_receipts = models.JSONField(
        default=list, help_text="See survey.respondent.withdrawal."
    )
    tally = models.JSONField(
        null=True, help_text="Kept by survey.respondent.balance; empty when out of date."
    )

    # The rest follows from the design, so that respondents' pages need not read it.
    title = models.CharField(max_length=200)
    language = models.CharField(max_length=35, default="en")
    words = models.JSONField(default=dict)
    english = models.JSONField(default=dict, help_text="See survey.design.english.")
    kinds = models.JSONField(default=counts_alone, help_text="The kind of each question.")
    options = models.JSONField(default=option_labels, help_text="The labels of 1, 2, ….")
    answer_type = models.CharField(max_length=10, default="auto")
    methods = models.JSONField(null=True, help_text="The built-in ones to compare; empty for all.")
    consent = models.TextField(default="")
    allow_skip = models.BooleanField()
    item_count = models.PositiveIntegerField(help_text="Without practice items and checks.")
    shown_count = models.PositiveIntegerField(default=0, help_text="Histograms per respondent.")
    fewest_shown = models.PositiveIntegerField(null=True, help_text="If a level has fewer.")
    items_per_page = models.PositiveSmallIntegerField()
    order = models.CharField(max_length=10, default="fixed")
    items_per_respondent = models.PositiveIntegerField(null=True)
    between = models.CharField(max_length=60, default="", help_text="A factor; see Item.level.")
    each_sample_once = models.BooleanField(default=False)
    repeats = models.PositiveIntegerField(default=0)
    record_seconds = models.BooleanField(default=False)
    max_failed_checks = models.PositiveIntegerField(default=0)
    min_consistency = models.FloatField(default=0)
    min_seconds_per_item = models.FloatField(default=0)
    completion_code = models.CharField(max_length=100, default="")
    return_url = models.CharField(max_length=500, default="")
    excluded_code = models.CharField(max_length=100, default="")
    excluded_url = models.CharField(max_length=500, default="")
    shared_device = models.BooleanField(default=False)
    last_day = models.DateField(null=True)
    quota = models.PositiveIntegerField(null=True)
    max_starts = models.PositiveIntegerField(default=MAX_STARTS)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return f"/s/{self.slug}/"  # `reverse` would make commands import every page

    @property
    def noun(self) -> str:
        """What researchers' pages call one of its pictures."""
        return "chart" if self.items.exclude(chart="histogram").exists() else "histogram"

    @property
    def dashboard_url(self) -> str:
        return reverse(settings.STUDY_REDIRECT_URL, args=[self.slug])

    def link(self, origin: str) -> str:
        """Returns the respondents' link, at the public address if one is set, else at `origin`."""
        return (settings.PUBLIC_URL or origin) + self.get_absolute_url()

    def say(self, key: str, shown: int = 0, **numbers: int) -> str:
        """Returns a word, for a respondent who is `shown` so many items, or else for anyone."""
        stand_in = WORDS[key].stand_in
        if stand_in and not self.is_english and not is_own(self.words, key):
            key = stand_in if is_own(self.words, stand_in) else key
        words = self.english if key in self.english and not is_own(self.words, key) else self.words
        if "{" not in (text := words.get(key, WORDS[key].text)):  # most have no number to work out
            return str(text)
        most = shown or self.shown_count
        items = shown or self.fewest_shown or most, most
        minutes = self.minutes_for(items[0]), self.minutes_for(most)
        return say(words, key, items=items, minutes=minutes, **numbers)

    @property
    def seconds_per_item(self) -> int:
        return sum(KINDS[kind].seconds for kind in self.kinds if KINDS[kind].is_about_items)

    def minutes_for(self, shown: int) -> int:
        once = sum(KINDS[kind].seconds for kind in self.kinds if not KINDS[kind].is_about_items)
        return math.ceil((shown * self.seconds_per_item + once) / 60)

    @property
    def words_in_use(self) -> list[str]:
        needs = {word.needs for word in WORDS.values()} - KINDS.keys()
        met = {need for need in needs if not need or getattr(self, need)} | set(self.kinds)
        return [key for key, word in WORDS.items() if word.needs in met]

    @property
    def words_in_english(self) -> list[str]:
        """The keys of the words that a study in another language has not translated."""
        if self.is_english:
            return []
        left = [key for key in self.words_in_use if not is_own(self.words, key)]
        return left + ["options"] * ("count" in self.kinds and not self.has_own_options)

    @property
    def is_english(self) -> bool:
        return self.language.split("-")[0].lower() == "en"

    @property
    def has_own_options(self) -> bool:
        return bool(self.options != option_labels(len(self.options)))

    @property
    def answers_are_counts(self) -> bool:
        if self.answer_type == "auto" and self.has_own_options:
            from survey.count_labels import read_as_counts  # few respondents' pages need it

            return read_as_counts(self.options, self.language)
        return self.answer_type != "categories"

    @property
    def has_panel_code(self) -> bool:
        return bool(self.completion_code or self.excluded_code)

    @property
    def has_panel_link(self) -> bool:
        return bool(self.return_url or self.excluded_url)

    @property
    def direction(self) -> str:
        return "rtl" if self.language.split("-")[0].lower() in RIGHT_TO_LEFT else "ltr"

    @property
    def main_items(self) -> "models.QuerySet[Item]":
        return self.items.filter(role=Item.Role.MAIN)

    @cached_property
    def shown_items(self) -> "dict[int, Item]":
        """The items by their positions, without their long fields."""
        return {
            item.position: item for item in self.items.defer("recipe", "picture", "data", "tags")
        }

    @property
    def has_background(self) -> bool:
        return not all(KINDS[kind].is_about_items for kind in self.kinds)

    @property
    def counting_kind(self) -> str:
        """The kind, and the name, of the question whose answers are the study's counts."""
        return counting_kind(self.kinds)

    @property
    def levels(self) -> list[str]:
        """Those of `between`, in the design's order."""
        levels = self.main_items.exclude(level="").values_list("level", flat=True)
        return list(dict.fromkeys(levels)) if self.between else []

    @property
    def has_practice(self) -> bool:
        return any(item.role == Item.Role.PRACTICE for item in self.shown_items.values())

    @property
    def varies(self) -> bool:
        """Whether respondents differ in what they see."""
        return bool(self.order == "random" or self.is_balanced or self.repeats)

    @property
    def deals_some(self) -> bool:
        """Whether respondents at one level differ in their main items."""
        return bool(self.items_per_respondent or self.each_sample_once)

    @property
    def is_balanced(self) -> bool:
        """Whether what a newcomer gets depends on what others got."""
        return bool(self.between) or self.deals_some

    @property
    def is_overdue(self) -> bool:
        return self.last_day is not None and timezone.now().date() > self.last_day

    @property
    def status(self) -> str:
        """The stored state, or "closed" once the last day of an open study has passed."""
        return (
            self.State.CLOSED if self.state == self.State.OPEN and self.is_overdue else self.state
        )

    @property
    def is_capped(self) -> bool:
        return self.starts >= self.max_starts

    @property
    def takes_respondents(self) -> bool:
        return self.status == self.State.OPEN and not self.simulated and not self.is_capped

    @property
    def is_untouched(self) -> bool:
        return not self.withdrawals and not self.respondents.exists()

    @property
    def answers(self) -> "models.QuerySet[Answer]":
        from survey.models.respondents import Answer  # which refers to this module

        return Answer.objects.filter(respondent__study=self)

    @property
    def counts(self) -> "models.QuerySet[Answer]":
        """The answers that count an item's modes."""
        if len(self.kinds) == 1:
            return self.answers
        return self.answers.filter(question=self.questions.get(name=self.counting_kind))

    def locked(self) -> "Study":
        """Returns the current row, which no one else can lock until this transaction ends."""
        return Study.objects.select_for_update(no_key=True).get(pk=self.pk)


class Design(models.Model):
    """A study's design. It can be long, so it is not in the row that every request reads."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True)
    toml = models.TextField(help_text="A study file that needs no other file.")
    corrections = models.JSONField(default=list, help_text="Of wording, since the first answer.")

    def __str__(self) -> str:
        return f"the design of {self.study}"


class Item(Stimulus):
    class Role(models.TextChoices):
        MAIN = "main"
        PRACTICE = "practice"
        CHECK = "check"

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    name = models.CharField(max_length=60)
    position = models.PositiveIntegerField(help_text="From 1.")
    role = models.CharField(max_length=10, choices=Role, default=Role.MAIN)
    expected = models.PositiveSmallIntegerField(null=True, help_text="What passes a check.")
    question = models.CharField(max_length=300, default="", help_text="Empty for the study's.")
    tags = models.JSONField(default=list)
    level = models.TextField(
        default="", help_text="Of the study's `between`; empty for everyone's."
    )
    sample = models.PositiveIntegerField(
        null=True, help_text="With each_sample_once, the first position that has these values."
    )

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_item_per_name"),
            models.UniqueConstraint(fields=["study", "position"], name="one_item_per_position"),
        ]

    def __str__(self) -> str:
        return self.name


class Question(models.Model):
    """What a study asks about each item, or once about the respondent. See survey.questions."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    position = models.PositiveSmallIntegerField(help_text="From 1, as the pages show them.")
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=80, help_text="It heads the question's column in exports.")
    text = models.CharField(max_length=300, default="", help_text="Empty for its kind's.")
    options = models.JSONField(default=list, help_text="Empty for its kind's.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_question_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> Kind:
        return KINDS[self.kind]
