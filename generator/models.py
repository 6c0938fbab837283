from django.db import models


class Stimulus(models.Model):
    """Values and their picture, stored when made so that no upgrade changes what people saw."""

    recipe = models.JSONField()
    data = models.BinaryField(help_text="The values, as little-endian 64-bit floats.")
    bins = models.PositiveSmallIntegerField()
    chart = models.CharField(max_length=20, default="histogram")
    look = models.JSONField(default=dict, help_text="The chart's settings, without defaults.")
    picture = models.TextField(help_text="SVG.")
    axis = models.JSONField(
        default=dict, help_text="The x axis's ends as values, and the plot's edges as shares."
    )
    picture_digest = models.CharField(max_length=20, db_index=True)
    bars_digest = models.CharField(
        max_length=64, default="", help_text="Of what the picture was drawn from, for its reuse."
    )

    class Meta:
        abstract = True

    @property
    def picture_height(self) -> int:
        """At a width of 360 pixels. A page keeps this room, so that nothing moves as it loads."""
        if self.chart != "scatter":
            return 240
        left, right, top, bottom = (self.axis[key] for key in ("left", "right", "top", "bottom"))
        return round(float(360 * (right - left) / (bottom - top)))  # the plot is a square
