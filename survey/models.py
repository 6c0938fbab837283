import math
import re
import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from generator.models import Stimulus

OPTIONS = {1: "1 (or none)", 2: "2", 3: "3", 4: "4 or more"}
HIGHEST_OPTION = max(OPTIONS)
SECONDS_PER_ITEM = 9
SIMULATED_PREFIX = "simulated-"
LABEL = re.compile(f"({SIMULATED_PREFIX})?r[0-9a-f]{{16}}")


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    definition = models.TextField(help_text="The study file that it was made from.")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    allow_skip = models.BooleanField()
    item_count = models.PositiveIntegerField()
    items_per_page = models.PositiveSmallIntegerField()
    simulated = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("survey:welcome", args=[self.slug])

    def link(self, origin: str) -> str:
        """The respondents' link: at the public address if one is set, else at `origin`."""
        return (settings.PUBLIC_URL or origin) + self.get_absolute_url()

    @property
    def page_count(self) -> int:
        return math.ceil(self.item_count / self.items_per_page)

    @property
    def minutes(self) -> int:
        return math.ceil(self.item_count * SECONDS_PER_ITEM / 60)

    @property
    def takes_respondents(self) -> bool:
        return self.state == self.State.OPEN and not self.simulated

    def locked(self) -> "Study":
        """The current row, which no one else can lock until this transaction ends."""
        return Study.objects.select_for_update(no_key=True).defer("definition").get(pk=self.pk)


class Item(Stimulus):
    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    name = models.CharField(max_length=60)
    position = models.PositiveIntegerField(help_text="From 1.")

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

    def __str__(self) -> str:
        return f"the import of {self.date}"


def random_label() -> str:
    # The letter keeps spreadsheets from reading a label as a number.
    return "r" + secrets.token_hex(8)


class Respondent(models.Model):
    class Source(models.TextChoices):
        COLLECTED = "collected"
        IMPORTED = "imported"
        SIMULATED = "simulated"

    study = models.ForeignKey(Study, models.CASCADE, related_name="respondents")
    label = models.CharField(max_length=40, unique=True, default=random_label)
    source = models.CharField(max_length=10, choices=Source, default=Source.COLLECTED)
    cookie_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    imported_in = models.ForeignKey(Import, models.CASCADE, null=True, related_name="respondents")
    pages_saved = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.label


class Answer(models.Model):
    respondent = models.ForeignKey(
        Respondent, models.CASCADE, related_name="answers", db_index=False
    )
    item = models.ForeignKey(Item, models.CASCADE, related_name="answers")
    value = models.PositiveSmallIntegerField(null=True, help_text="Empty for a skipped item.")
    date = models.DateField(default=timezone.localdate)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["respondent", "item"], name="one_answer_per_item")
        ]

    def __str__(self) -> str:
        return OPTIONS.get(self.value or 0, "skipped")
