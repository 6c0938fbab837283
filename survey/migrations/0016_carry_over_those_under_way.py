"""Apart from the changes to tables, which PostgreSQL refuses in one transaction with these."""

from typing import Any

from django.db import migrations
from django.db.models import F


def carry_over(apps: Any, schema_editor: Any) -> None:
    """Until now, `seen_with` was empty until the first page was saved. Dealing needs it."""
    alias = schema_editor.connection.alias
    people = apps.get_model("survey", "Respondent").objects.using(alias)
    balanced = people.filter(source="collected", study__items_per_respondent__isnull=False)
    balanced.filter(finished=False, seen_with=None).update(seen_with=F("pk"))


class Migration(migrations.Migration):
    dependencies = [("survey", "0015_levels")]
    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
