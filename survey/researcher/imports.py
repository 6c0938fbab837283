"""Importing by upload."""

import hashlib
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from generator.errors import InputError, counted
from generator.files.titles import LONG_TITLES
from survey.imports.answer_file import AnswerReader
from survey.imports.earlier import Earlier, compare
from survey.imports.file_layout import FileLayout, Hints, UnclearColumns
from survey.imports.plan import Choice, Plan, Undecided, plan_import
from survey.imports.questionnaire import Questionnaire
from survey.imports.storage import basis, delete_import, import_answers
from survey.imports.summary import report
from survey.jobs.tasks import import_cohort
from survey.models import Import, Study
from survey.researcher import job_pages
from survey.researcher.responses import confirmation, page
from survey.researcher.uploads import chosen_table

NOT_ASKED = "none"
# Each lists every column, so a page of them grows with the square of the items.
MOST_MENUS = 100


def import_view(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    context: dict[str, Any] = {}
    if request.method == "POST":
        try:
            if done := _check_or_import(request, Questionnaire(study), context):
                return done
        except InputError as error:
            context["error"] = getattr(error, "cause", error)
    if "carried" in context:
        return page(request, "researcher/import_check", "Check the import", study, **context)
    imports = study.imports.annotate(size=Count("respondents")).order_by("pk")
    return page(request, "researcher/import", "Import", study, imports=imports, **context)


def _check_or_import(
    request: HttpRequest, asked: Questionnaire, context: dict[str, Any]
) -> HttpResponse | None:
    """Fills `context` as far as it gets. Returns a response if the import was begun."""
    sent, table = request.POST, chosen_table(request, context)
    hints = _hints(sent, asked)
    reading = repr([hints, context["reading"], asked.imports])
    context["checked"] = hashlib.sha256(reading.encode()).hexdigest()
    try:
        reader = AnswerReader(table, asked, hints)
    except UnclearColumns as unclear:
        context |= _menus(unclear.layout, asked, sent) | {"unclear": True}
        raise
    context |= _menus(reader.layout, asked, sent)
    file = reader.read()
    earlier = compare(asked.study, file)
    # An answer about an earlier import holds only for the reading that it was given for.
    is_as_shown = sent.get("checked") == context["checked"]
    verdicts = [
        (each, sent.get(f"earlier-{each.record.pk}") if is_as_shown else None) for each in earlier
    ]
    context |= {"report": report(file, asked), "people": len(file.people), "earlier": verdicts}
    context |= {"simulated": file.simulated}
    choice = Choice(
        sent.get("wave", ""),
        replace=[each.name for each, verdict in verdicts if verdict == "replace"],
        keep=[each.name for each, verdict in verdicts if verdict == "keep"],
    )
    try:
        plan = plan_import(asked.study, file, earlier, choice)
    except Undecided as undecided:
        context |= {"undecided": True, "effects": undecided.effects}
        raise
    context |= {"effects": plan.effects}

    # Only what was shown is imported, and only once. Any change is checked first.
    was_told = all(effect in sent.get("told", "") for effect in plan.effects)
    if "import" in sent and is_as_shown and was_told:
        return _store(request, asked, plan, earlier, choice)
    return None


def _store(
    request: HttpRequest, asked: Questionnaire, plan: Plan, earlier: list[Earlier], choice: Choice
) -> HttpResponse:
    study, people = asked.study, plan.file.people
    replaced = sum(each.size for each in plan.replaced)
    if (len(people) + replaced) * len(asked.names) * len(study.kinds) <= job_pages.QUICK_ANSWERS:
        messages.success(request, import_answers(asked, plan.file, earlier, choice).outcome())
        return redirect(study.dashboard_url)
    return job_pages.start_job(
        request,
        f"Importing into {study}",
        study,
        study.dashboard_url,
        import_cohort,
        people=[person.as_json() for person in people],
        labels=list(plan.file.labels),
        choice=asdict(choice),
        basis=basis(asked),
    )


def _hints(sent: QueryDict, asked: Questionnaire) -> Hints:
    if long := {part: sent.get(part, "") for part in LONG_TITLES if sent.get(part)}:
        return Hints(long=long)
    chosen = {name: sent.get(f"column-{at}", "") for name, at in asked.positions.items()}
    columns = {name: "" if at == NOT_ASKED else at for name, at in chosen.items() if at}
    return Hints(columns, sent.get("first_column", ""))


def _menus(layout: FileLayout, asked: Questionnaire, sent: QueryDict) -> dict[str, Any]:
    """Each is a field's name, its label, its value, and the column that is read now."""

    def menu(field: str, label: str) -> tuple[str, str, str, str]:
        column = layout.columns.get(label)
        return (
            field,
            label,
            sent.get(field, ""),
            "" if column is None else layout.header.title(column),
        )

    names = sorted(asked.names, key=lambda name: name in layout.columns)  # the unclear first
    items = [menu(f"column-{asked.positions[name]}", name) for name in names]
    return {
        "columns": [(f"#{at + 1}", layout.header.title(at)) for at in range(layout.header.width)],
        "is_long": layout.is_long,
        "long_menus": [menu(part, part) for part in LONG_TITLES],
        "item_menus": items[:MOST_MENUS],
        "other_items": items[MOST_MENUS:],
    }


def delete_import_view(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    back = reverse("admin:import", args=[study.slug])
    earlier = Import.objects.filter(pk=number).first()
    if earlier is None:
        messages.info(request, "That import has been deleted or replaced.")
        return redirect(back)
    if earlier.study_id != study.pk:
        raise Http404
    if request.method != "POST":
        who = counted(earlier.respondents.count(), "respondent")
        consequence = f"Its {who} will go, with their answers. All others stay."
        question = f"Delete the import '{earlier}'?"
        return confirmation(request, study, question, consequence, "Delete import", back)
    delete_import(earlier)
    messages.success(request, f"The import '{earlier}' is deleted.")
    return redirect(back)
