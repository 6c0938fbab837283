from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("survey", "0004_remove_study_definition"),
    ]

    operations = [
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "led_to",
                    models.TextField(default="", help_text="Empty while it is being handled."),
                ),
                ("sent", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="design",
            name="corrections",
            field=models.JSONField(default=list, help_text="Of wording, since the first answer."),
        ),
        migrations.AddField(
            model_name="import",
            name="wave",
            field=models.CharField(
                default="", help_text="Its name within the study.", max_length=60
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="excluded_code",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="study",
            name="excluded_url",
            field=models.CharField(default="", max_length=500),
        ),
        migrations.AddField(
            model_name="study",
            name="withdrawal_receipts",
            field=models.JSONField(default=list, help_text="See survey.respondent.withdrawal."),
        ),
    ]
