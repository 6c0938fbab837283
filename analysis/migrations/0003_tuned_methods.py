from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0002_computed_by_method"),
    ]

    operations = [
        migrations.AddField(
            model_name="ownmethod",
            name="tuned",
            field=models.BooleanField(
                default=False, help_text="Whether it was tuned on these answers."
            ),
        ),
    ]
