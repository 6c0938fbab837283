"""Studies and their answers. survey.researcher.ethics describes each field to an ethics board."""

import math
import re
import secrets
from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from generator.models import Stimulus
from survey.respondent.words import WORDS, is_own, option_labels, say

SECONDS_PER_ITEM = 9
MAX_STARTS = 100_000
SIMULATED_PREFIX = "simulated-"
RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}
LABEL = re.compile(f"({SIMULATED_PREFIX})?r[0-9a-f]{{16}}")


def random_revision() -> str:
    return secrets.token_hex(8)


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
    options = models.JSONField(default=option_labels, help_text="The labels of 1, 2, ….")
    answer_type = models.CharField(max_length=10, default="auto")
    methods = models.JSONField(null=True, help_text="The built-in ones to compare; empty for all.")
    consent = models.TextField(default="")
    allow_skip = models.BooleanField()
    item_count = models.PositiveIntegerField(help_text="Without practice items and checks.")
    shown_count = models.PositiveIntegerField(default=0, help_text="Histograms per respondent.")
    items_per_page = models.PositiveSmallIntegerField()
    order = models.CharField(max_length=10, default="fixed")
    items_per_respondent = models.PositiveIntegerField(null=True)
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
    def dashboard_url(self) -> str:
        return reverse(settings.STUDY_REDIRECT_URL, args=[self.slug])

    def link(self, origin: str) -> str:
        """Returns the respondents' link, at the public address if one is set, else at `origin`."""
        return (settings.PUBLIC_URL or origin) + self.get_absolute_url()

    def say(self, key: str, **numbers: int) -> str:
        stand_in = WORDS[key].stand_in
        if stand_in and not self.is_english and not is_own(self.words, key):
            key = stand_in if is_own(self.words, stand_in) else key
        minutes = math.ceil(self.shown_count * SECONDS_PER_ITEM / 60)
        return say(self.words, key, items=self.shown_count, minutes=minutes, **numbers)

    @property
    def words_in_use(self) -> list[str]:
        needs = {word.needs for word in WORDS.values()}
        met = {need for need in needs if not need or getattr(self, need)}
        return [key for key, word in WORDS.items() if word.needs in met]

    @property
    def words_in_english(self) -> list[str]:
        """The keys of the words that a study in another language has not translated."""
        if self.is_english:
            return []
        left = [key for key in self.words_in_use if not is_own(self.words, key)]
        return left + ["options"] * (not self.has_own_options)

    @property
    def is_english(self) -> bool:
        return self.language.split("-")[0].lower() == "en"

    @property
    def has_own_options(self) -> bool:
        return bool(self.options != option_labels(len(self.options)))

    @property
    def answers_are_counts(self) -> bool:
        if self.answer_type == "auto" and self.has_own_options:
            from survey.count_labels import read_as_counts  # respondents' pages never ask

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
    def has_practice(self) -> bool:
        return any(item.role == Item.Role.PRACTICE for item in self.shown_items.values())

    @property
    def varies(self) -> bool:
        """Whether respondents differ in what they see."""
        return bool(self.order == "random" or self.items_per_respondent or self.repeats)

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
        return Answer.objects.filter(respondent__study=self)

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

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_item_per_name"),
            models.UniqueConstraint(fields=["study", "position"], name="one_item_per_position"),
        ]

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """The respondents that came in one file. Neither the file nor its name is kept."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    date = models.DateField(default=timezone.localdate)
    wave = models.CharField(max_length=60, default="", help_text="Its name within the study.")

    def __str__(self) -> str:
        return self.wave


def random_label() -> str:
    # The letter keeps spreadsheets from reading a label as a number.
    return "r" + secrets.token_hex(8)


class Respondent(models.Model):
    class Source(models.TextChoices):
        COLLECTED = "collected"
        IMPORTED = "imported"
        SIMULATED = "simulated"

    # Without a study, a respondent is being stored or deleted, and is shown nowhere.
    study = models.ForeignKey(
        Study, models.CASCADE, null=True, related_name="respondents", db_index=False
    )
    batch = models.BigIntegerField(null=True, help_text="The key of a Batch, until it is stored.")
    label = models.CharField(max_length=40, unique=True, default=random_label)
    source = models.CharField(max_length=10, choices=Source, default=Source.COLLECTED)
    cookie_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    withdrawal_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    imported_in = models.ForeignKey(Import, models.CASCADE, null=True, related_name="respondents")
    pages = models.JSONField(default=list, help_text="For each page, its items' positions.")
    pages_saved = models.PositiveIntegerField(default=0)
    saves = models.PositiveIntegerField(db_default=0, help_text="See survey.cache.")
    seconds = models.JSONField(default=list, help_text="For each saved page, if recorded.")
    seen_with = models.BigIntegerField(null=True, help_text="See survey.respondent.balance.")
    finished = models.BooleanField(default=False)
    quick = models.BooleanField(default=False, help_text="See survey.respondent.stopwatch.")
    excluded = models.CharField(max_length=60, default="", help_text="Reasons; see exclusion.")

    class Meta:
        indexes = [models.Index(fields=["study", "finished"], name="finished_by_study")]

    def __str__(self) -> str:
        return self.label


class Answer(models.Model):
    respondent = models.ForeignKey(
        Respondent, models.CASCADE, related_name="answers", db_index=False
    )
    item = models.ForeignKey(Item, models.CASCADE, related_name="answers")
    value = models.PositiveSmallIntegerField(null=True, help_text="Empty for a skipped item.")
    date = models.DateField(default=timezone.localdate)
    repeat = models.BooleanField(default=False, help_text="Whether it was the second showing.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["respondent", "item", "repeat"], name="one_answer_per_showing"
            )
        ]

    def __str__(self) -> str:
        return str(self.value or "skipped")
