from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("survey", "0013_carry_over_answers")]
    operations = [
        migrations.AlterField(
            model_name="answer",
            name="question",
            field=models.ForeignKey(
                db_index=False,
                on_delete=models.CASCADE,
                related_name="answers",
                to="survey.question",
            ),
        ),
    ]
