import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0003_tuned_methods"),
        ("survey", "0010_deleted_respondents"),
    ]

    operations = [
        migrations.CreateModel(
            name="Preregistration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("document", models.TextField(help_text="It never changes.")),
                (
                    "notes",
                    models.JSONField(default=list, help_text="Added later, each with its day."),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="survey.study"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
