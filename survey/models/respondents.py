"""Respondents and their answers. survey.researcher.ethics describes each field."""

import re
import secrets

from django.db import models
from django.utils import timezone

from survey.models.marks_field import MarksField
from survey.models.studies import Item, Question, Study

SIMULATED_PREFIX = "simulated-"
LABEL = re.compile(f"({SIMULATED_PREFIX})?r[0-9a-f]{{16}}")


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
    level = models.TextField(default="", help_text="Of the study's `between`, if it has one.")
    pages_saved = models.PositiveIntegerField(default=0)
    saves = models.PositiveIntegerField(db_default=0, help_text="See survey.cache.")
    seconds = models.JSONField(default=list, help_text="For each saved page, if recorded.")
    seen_with = models.BigIntegerField(null=True, help_text="See survey.respondent.balance.")
    finished = models.BooleanField(default=False)
    quick = models.BooleanField(default=False, help_text="See survey.respondent.stopwatch.")
    excluded = models.CharField(max_length=60, default="", help_text="Reasons; see exclusion.")

    class Meta:
        indexes = [
            models.Index(fields=["study", "finished"], name="finished_by_study"),
            models.Index(
                fields=["study", "seen_with"],
                condition=models.Q(seen_with__isnull=False),
                name="under_way_by_study",
            ),
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def shown_count(self) -> int:
        return sum(map(len, self.pages))


class Answer(models.Model):
    respondent = models.ForeignKey(
        Respondent, models.CASCADE, related_name="answers", db_index=False
    )
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers", db_index=False)
    item = models.ForeignKey(
        Item, models.CASCADE, null=True, related_name="answers", help_text="Empty for background."
    )
    value = models.PositiveSmallIntegerField(null=True, help_text="Empty for a skipped item.")
    marks = MarksField(null=True, help_text="Places in the item's units, ascending.")
    date = models.DateField(default=timezone.localdate)
    repeat = models.BooleanField(default=False, help_text="Whether it was the second showing.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["respondent", "item", "repeat", "question"], name="one_answer_per_asking"
            )
        ]

    def __str__(self) -> str:
        return str(self.value or "skipped")
