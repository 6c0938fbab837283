import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import survey.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField(default=django.utils.timezone.localdate)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=200)),
                ("definition", models.TextField(help_text="The study file that it was made from.")),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("allow_skip", models.BooleanField()),
                ("item_count", models.PositiveIntegerField()),
                ("items_per_page", models.PositiveSmallIntegerField()),
                ("simulated", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="Respondent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        default=survey.models.random_label, max_length=40, unique=True
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("collected", "Collected"),
                            ("imported", "Imported"),
                            ("simulated", "Simulated"),
                        ],
                        default="collected",
                        max_length=10,
                    ),
                ),
                (
                    "cookie_digest",
                    models.CharField(blank=True, max_length=64, null=True, unique=True),
                ),
                ("pages_saved", models.PositiveIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                (
                    "imported_in",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="respondents",
                        to="survey.import",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="respondents",
                        to="survey.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bins", models.PositiveSmallIntegerField()),
                ("picture_digest", models.CharField(db_index=True, max_length=20)),
                ("name", models.CharField(max_length=60)),
                ("position", models.PositiveIntegerField(help_text="From 1.")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="survey.study",
                    ),
                ),
                # Last, because SQLite reads through long columns to reach those behind them.
                ("recipe", models.JSONField()),
                ("picture", models.TextField(help_text="SVG.")),
                (
                    "data",
                    models.BinaryField(help_text="The values, as little-endian 64-bit floats."),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.AddField(
            model_name="import",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="survey.study",
            ),
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "value",
                    models.PositiveSmallIntegerField(
                        help_text="Empty for a skipped item.", null=True
                    ),
                ),
                ("date", models.DateField(default=django.utils.timezone.localdate)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="survey.item",
                    ),
                ),
                (
                    "respondent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="survey.respondent",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("respondent", "item"), name="one_answer_per_item"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_item_per_name"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("study", "position"), name="one_item_per_position"
            ),
        ),
    ]
