import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import survey.models
import survey.respondent.words


class Migration(migrations.Migration):
    dependencies = [
        ("survey", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Design",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="survey.study",
                    ),
                ),
                ("toml", models.TextField(help_text="A study file that needs no other file.")),
            ],
        ),
        migrations.CreateModel(
            name="FailedLogins",
            fields=[
                ("account", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField(default=0)),
                ("last", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="answer",
            name="one_answer_per_item",
        ),
        migrations.AddField(
            model_name="answer",
            name="repeat",
            field=models.BooleanField(
                default=False, help_text="Whether it was the second showing."
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="bars_digest",
            field=models.CharField(
                default="",
                help_text="Of what the picture was drawn from, for its reuse.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="expected",
            field=models.PositiveSmallIntegerField(help_text="What passes a check.", null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="question",
            field=models.CharField(default="", help_text="Empty for the study's.", max_length=300),
        ),
        migrations.AddField(
            model_name="item",
            name="role",
            field=models.CharField(
                choices=[("main", "Main"), ("practice", "Practice"), ("check", "Check")],
                default="main",
                max_length=10,
            ),
        ),
        # SQLite reads through long columns to reach those behind them. So these move to the end of
        # the model, and adding `tags` then rebuilds the table in that order.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                operation
                for name, field in [
                    ("recipe", models.JSONField()),
                    ("picture", models.TextField(help_text="SVG.")),
                    (
                        "data",
                        models.BinaryField(help_text="The values, as little-endian 64-bit floats."),
                    ),
                ]
                for operation in (
                    migrations.RemoveField("item", name),
                    migrations.AddField("item", name, field),
                )
            ]
        ),
        migrations.AddField(
            model_name="item",
            name="tags",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="respondent",
            name="excluded",
            field=models.CharField(default="", help_text="Reasons; see exclusion.", max_length=60),
        ),
        migrations.AddField(
            model_name="respondent",
            name="pages",
            field=models.JSONField(default=list, help_text="For each page, its items' positions."),
        ),
        migrations.AddField(
            model_name="respondent",
            name="quick",
            field=models.BooleanField(default=False, help_text="See survey.respondent.stopwatch."),
        ),
        migrations.AddField(
            model_name="respondent",
            name="seconds",
            field=models.JSONField(default=list, help_text="For each saved page, if recorded."),
        ),
        migrations.AddField(
            model_name="respondent",
            name="seen_with",
            field=models.BigIntegerField(help_text="See survey.respondent.balance.", null=True),
        ),
        migrations.AddField(
            model_name="respondent",
            name="withdrawal_digest",
            field=models.CharField(blank=True, max_length=64, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="study",
            name="burst_starts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="completion_code",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="study",
            name="consent",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="study",
            name="items_per_respondent",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="language",
            field=models.CharField(default="en", max_length=35),
        ),
        migrations.AddField(
            model_name="study",
            name="last_day",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="max_failed_checks",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="max_starts",
            field=models.PositiveIntegerField(default=100000),
        ),
        migrations.AddField(
            model_name="study",
            name="members",
            field=models.ManyToManyField(related_name="studies", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="study",
            name="min_consistency",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="min_seconds_per_item",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="options",
            field=models.JSONField(
                default=survey.respondent.words.option_labels, help_text="The labels of 1, 2, …."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="order",
            field=models.CharField(default="fixed", max_length=10),
        ),
        migrations.AddField(
            model_name="study",
            name="quota",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="record_seconds",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="repeats",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="return_url",
            field=models.CharField(default="", max_length=500),
        ),
        migrations.AddField(
            model_name="study",
            name="revision",
            field=models.CharField(
                default=survey.models.random_revision,
                help_text="New with each design.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="shared_device",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="shown_count",
            field=models.PositiveIntegerField(default=0, help_text="Histograms per respondent."),
        ),
        migrations.AddField(
            model_name="study",
            name="starts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="tally",
            field=models.JSONField(
                help_text="Kept by survey.respondent.balance; empty when out of date.", null=True
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="withdrawals",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="words",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="study",
            name="item_count",
            field=models.PositiveIntegerField(help_text="Without practice items and checks."),
        ),
        migrations.AddIndex(
            model_name="respondent",
            index=models.Index(fields=["study", "finished"], name="finished_by_study"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("respondent", "item", "repeat"), name="one_answer_per_showing"
            ),
        ),
    ]
