"""Apart from the changes to tables, which PostgreSQL refuses in one transaction with these."""

from typing import Any

from django.db import migrations

from survey import exclusion

# Studies stored these as their own words. Without them they get today's English.
EARLIER_ENGLISH = {
    "instructions": (
        "You will see {items} histograms. For each, say how many clusters, or modes, you see. "
        "It takes about {minutes} minutes.\n\n"
        "A histogram shows how often values occur: the taller a bar, the more values fall "
        "there. There are no right or wrong answers. We compare people’s impressions with "
        "those of algorithms."
    ),
    "finished": (
        "Your answers are saved, and you have finished the study. "
        "Answers can no longer be changed, and you can close this page."
    ),
}


def carry_over(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("survey", "Study").objects.using(schema_editor.connection.alias):
        study.words = {k: text for k, text in study.words.items() if text != EARLIER_ENGLISH.get(k)}
        study.save(update_fields=["words"])
        for number, earlier in enumerate(study.imports.order_by("pk"), 1):
            earlier.wave = f"wave {number}"
            earlier.save()
        checks = dict(study.items.exclude(expected=None).values_list("position", "expected"))
        if checks or study.min_consistency or study.min_seconds_per_item:
            for respondent in list(study.respondents.filter(finished=False, excluded="")):
                apply_rules(study, checks, respondent)


def apply_rules(study: Any, checks: dict[int, int], respondent: Any) -> None:
    """Until now, they were applied only to those who had finished."""
    given: dict[bool, dict[int, int | None]] = {False: {}, True: {}}
    for at, repeat, value in respondent.answers.values_list("item__position", "repeat", "value"):
        given[repeat][at] = value
    pace = exclusion.pace(respondent.seconds, respondent.pages)
    respondent.excluded = exclusion.reasons_so_far(study, checks, given[False], given[True], pace)
    if respondent.excluded:
        respondent.save(update_fields=["excluded"])


class Migration(migrations.Migration):
    dependencies = [("survey", "0005_waves_codes_and_corrections")]
    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
