import json
import sys
from dataclasses import fields
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import add_kind
from analysis.planning.request import USUAL_HALF_WIDTH, USUAL_RATE, PlanRequest
from generator.errors import InputError
from survey.management.base import ProductCommand, study_with_items
from survey.models import Study

COLUMNS = {
    "items": ("Items", ","),
    "respondents": ("Respondents", ","),
    "items_each": ("Items each", ","),
    "half_width": ("κ within ±", ".3f"),
    "power": ("Chance", ".0%"),
    "minutes": ("Minutes", ".1f"),
    "cost": ("Total cost", ",.2f"),
}


class Command(ProductCommand):
    help = "Find how many items and respondents a study needs, by simulating studies like a pilot."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("slug")
        for name in ("items", "respondents", "items-each"):
            add(
                f"--{name}", type=int, nargs="+", default=[], metavar="N", help="the numbers to try"
            )
        add("--half-width", type=float, help=f"the goal for people's κ; else {USUAL_HALF_WIDTH}")
        add("--power", type=float, help="the goal for separating the methods, such as 0.8")
        add("--methods", nargs=2, default=[], metavar="KEY", help="default: the pilot's best two")
        add("--primary", action="store_true", help="they are the preregistered primary comparison")
        add("--hourly-rate", type=float, default=USUAL_RATE, help=f"default: {USUAL_RATE:g}")
        add("--pilot", metavar="SLUG", help="default: the study's own answers, or simulated ones")
        add("--seed", type=int, default=0)
        add_kind(parser)
        formats = parser.add_mutually_exclusive_group()
        formats.add_argument("--json", action="store_true")
        formats.add_argument("--csv", action="store_true")
        add("--apply", action="store_true", help="give the draft the design named, after asking")
        add("--yes", action="store_true", help="apply without asking")

    def handle(self, *args: Any, **options: Any) -> None:
        request = PlanRequest(**{each.name: options[each.name] for each in fields(PlanRequest)})
        study = study_with_items(options["slug"])
        is_other = options["pilot"] not in {None, study.slug}
        other = study_with_items(options["pilot"]) if is_other else None

        from analysis.planning.plan_words import as_csv
        from analysis.study.stored.plans import plan_of

        plan = plan_of(study, request, other, self.progress)
        if plan["simulated"]:
            self.note("This plan rests on simulated respondents.")
        if options["json"]:
            self.stdout.write(json.dumps(plan, indent=2))
        else:
            self.stdout.write(as_csv(plan) if options["csv"] else _as_text(plan))
        if options["apply"]:
            self._apply(study, plan, options["yes"])

    def _apply(self, study: Study, plan: dict[str, Any], agreed: bool) -> None:
        from analysis.study.stored.applied_plan import with_size
        from survey.design.change import Change
        from survey.design.resizing import why_not_resizable
        from survey.design.validation import check

        if len(plan["designs"]) > 1 and not plan["reaches_goal"]:
            raise InputError("No design reaches the goal, so nothing was changed.")
        new = with_size(study, plan["items"], plan["respondents"], plan["items_each"])
        change = Change(study, new.old, check(new.content, "The design"))
        self.note("\n".join(["", *new.changes, new.left]).rstrip())
        if not agreed:
            self.note(f"Apply this to the draft {study}? Type yes or no.")
            if sys.stdin.readline().strip().lower() not in {"y", "yes"}:
                raise InputError("Nothing was changed. To apply it without asking, add --yes.")
            # It may have been opened while the question stood.
            if cause := why_not_resizable(study_with_items(study.slug)):
                raise InputError(cause)
        change.store(lambda effects: self.note(f"The plan is applied.{effects}"), self.progress)


def _as_text(plan: dict[str, Any]) -> str:
    lines = ["  ".join(title for title, _ in COLUMNS.values())]
    for design in plan["designs"]:
        cells = [
            ("–" if design[key] is None else format(design[key], form)).rjust(len(title))
            for key, (title, form) in COLUMNS.items()
        ]
        lines.append("  ".join(cells + ["reaches the goal"] * design["reaches_goal"]))
    words = plan["words"]
    parts = [
        [words["goal"], words["answer"], words["expect"], *words["limits"]],
        words["cautions"],
        words["basis"],
    ]
    return "\n\n".join("\n".join(part) for part in [lines, *parts] if part)
