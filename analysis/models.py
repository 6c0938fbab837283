from django.db import models

from survey.models import Item, Study

# What computing each part is called, as a job and as a stage of one.
STAGES = {"methods": "Running the methods", "seeds": "Running k-means from random starts"}


class Computed(models.Model):
    """What one method makes of an item's values. It is kept only to save time."""

    item = models.ForeignKey(Item, models.CASCADE, db_index=False)
    digest = models.CharField(max_length=64, db_index=True, help_text="Of the item's values.")
    method = models.CharField(max_length=100)
    version = models.CharField(max_length=100)
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "method"], name="one_per_method")]

    def __str__(self) -> str:
        return self.method


class OwnMethod(models.Model):
    study = models.ForeignKey(Study, models.CASCADE)
    name = models.CharField(max_length=40)
    picks = models.JSONField(help_text="K, by the digest of an item's name and values.")
    tuned = models.BooleanField(default=False, help_text="Whether it was tuned on these answers.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_per_name")]

    def __str__(self) -> str:
        return self.name


class Preregistration(models.Model):
    """A study's latest one holds. See analysis.study.preregistration."""

    study = models.ForeignKey(Study, models.CASCADE)
    document = models.TextField(help_text="It never changes.")
    notes = models.JSONField(default=list, help_text="Added later, each with its day.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"a preregistration of {self.study}"
