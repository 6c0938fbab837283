from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("survey", "0008_batches_and_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="answer_type",
            field=models.CharField(default="auto", max_length=10),
        ),
        migrations.AddField(
            model_name="study",
            name="methods",
            field=models.JSONField(
                help_text="The built-in ones to compare; empty for all.", null=True
            ),
        ),
    ]
