from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("survey", "0009_answer_type_and_methods"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="deleted_respondents",
            field=models.PositiveIntegerField(default=0, help_text="With their imports."),
        ),
    ]
