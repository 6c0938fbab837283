import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]

    # The rows only save time, and are computed again.
    operations = [
        migrations.DeleteModel("Computed"),
        migrations.CreateModel(
            name="Computed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="survey.item",
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        db_index=True, help_text="Of the item's values.", max_length=64
                    ),
                ),
                ("method", models.CharField(max_length=100)),
                ("version", models.CharField(max_length=100)),
                ("content", models.JSONField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("item", "method"), name="one_per_method")
                ]
            },
        ),
    ]
