"""Apart from the changes to tables, which PostgreSQL refuses in one transaction with these."""

from typing import Any

from django.db import migrations


def carry_over(apps: Any, schema_editor: Any) -> None:
    """Until now, every study asked for a count."""
    alias = schema_editor.connection.alias
    answers = apps.get_model("survey", "Answer").objects.using(alias)
    for study in apps.get_model("survey", "Study").objects.using(alias):
        question = study.questions.create(position=1, kind="count", name="count")
        answers.filter(item__in=study.items.values("pk")).update(question=question)


class Migration(migrations.Migration):
    dependencies = [("survey", "0012_questions")]
    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
