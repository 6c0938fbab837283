import django.db.models.deletion
from django.db import migrations, models

import survey.models
import survey.models.marks_field


class Migration(migrations.Migration):
    dependencies = [
        ("survey", "0011_charts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(help_text="From 1, as the pages show them."),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "name",
                    models.CharField(
                        help_text="It heads the question's column in exports.", max_length=80
                    ),
                ),
                (
                    "text",
                    models.CharField(default="", help_text="Empty for its kind's.", max_length=300),
                ),
                ("options", models.JSONField(default=list, help_text="Empty for its kind's.")),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="answer",
            name="one_answer_per_showing",
        ),
        migrations.AddField(
            model_name="answer",
            name="marks",
            field=survey.models.marks_field.MarksField(
                help_text="Places in the item's units, ascending.", null=True
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="english",
            field=models.JSONField(default=dict, help_text="See survey.design.english."),
        ),
        migrations.AddField(
            model_name="study",
            name="kinds",
            field=models.JSONField(
                default=survey.models.counts_alone, help_text="The kind of each question."
            ),
        ),
        migrations.AlterField(
            model_name="answer",
            name="item",
            field=models.ForeignKey(
                help_text="Empty for background.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="survey.item",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="survey.study",
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="survey.question",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("respondent", "item", "repeat", "question"), name="one_answer_per_asking"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_question_per_name"
            ),
        ),
    ]
