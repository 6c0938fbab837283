"""What the server keeps for its own work. No backup holds any of it."""

import secrets

from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from survey.models.studies import Study


def random_key() -> int:
    return secrets.randbits(63)


class Batch(models.Model):
    """Respondents who are being stored. See survey.bulk."""

    # Random, so that it never matches what a restored backup has left of another.
    id = models.BigIntegerField(primary_key=True, default=random_key)
    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    heard = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return f"a batch for {self.study}"


class Job(models.Model):
    """Long work, and how far it has come. See survey.jobs."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNDER_WAY = (State.WAITING, State.RUNNING)

    title = models.CharField(max_length=200)
    owner = models.ForeignKey(User, models.CASCADE, null=True, help_text="Who awaits its end.")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="jobs")
    task = models.CharField(max_length=100, help_text="The dotted name of its function.")
    arguments = models.BinaryField(help_text="Compressed JSON, until it ends.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    heard = models.DateTimeField(db_default=Now(), help_text="Its last sign of life.")
    stage = models.CharField(max_length=100, default="")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(default="", help_text="Its outcome, or why it failed.")
    then = models.TextField(default="", help_text="The page that follows it.")
    download = models.TextField(default="", help_text="The address of the file that it made.")
    seen = models.BooleanField(default=False, help_text="Whether its end was shown to its owner.")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:job", args=[self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY


class Cached(models.Model):
    """A page or file of results. See survey.cache."""

    study = models.ForeignKey(Study, models.CASCADE, db_index=False)
    key = models.CharField(max_length=200)
    stamp = models.CharField(max_length=200)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_per_key")]

    def __str__(self) -> str:
        return self.key


class SentForm(models.Model):
    """A form that is being handled, or just was. See survey.researcher.double_clicks."""

    digest = models.CharField(max_length=64, primary_key=True)
    led_to = models.TextField(default="", help_text="Empty while it is being handled.")
    sent = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest


class FailedLogins(models.Model):
    """An account's recent failed logins. See survey.researcher.login."""

    account = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    last = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} failed logins"
