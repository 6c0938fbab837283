"""This app's long work, as jobs do it."""

import tomllib
from typing import Any

from survey import simulation
from survey.bulk import Person
from survey.design.change import Change
from survey.design.creation import create_study
from survey.design.validation import check
from survey.imports.answer_file import Cohort
from survey.imports.earlier import compare
from survey.imports.plan import Choice
from survey.imports.questionnaire import Questionnaire
from survey.imports.storage import check_unchanged, import_answers
from survey.jobs.running import Attempt


def create(attempt: Attempt, slug: str, design: str) -> None:
    members = filter(None, [attempt.job.owner])
    checked = check(tomllib.loads(design), "The study")
    create_study(slug, checked, False, members, attempt.progress, attempt.finish)


def change_design(attempt: Attempt, old: str, new: str, done: str) -> None:
    change = Change(attempt.study, tomllib.loads(old), check(tomllib.loads(new), "The design"))
    change.store(lambda effects: attempt.finish(done + effects), attempt.progress)


def import_cohort(
    attempt: Attempt, people: list[Any], labels: list[str], choice: dict[str, Any], basis: list[Any]
) -> None:
    asked, cohort = Questionnaire(attempt.study), Cohort([*map(Person.of, people)], set(labels))
    check_unchanged(asked, basis, chosen := Choice(**choice))
    import_answers(
        asked, cohort, compare(asked.study, cohort), chosen, attempt.progress, attempt.finish
    )


def simulate(attempt: Attempt, respondents: int) -> None:
    simulation.simulate(
        attempt.study, respondents, progress=attempt.progress, finish=attempt.finish
    )
