"""The subgroups of respondents by their background."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from analysis.agreement.ratings import NO_ANSWER
from analysis.arrays import Bools
from analysis.study.background.rule_of_five import LEAST_SHARING, Combination, choice_groups
from analysis.study.dataset import Background, Dataset
from analysis.study.result_options import Options
from generator.errors import counted
from survey.questions.background import PREFIX


def background_groups(dataset: Dataset) -> Iterator[tuple[str, Bools]]:
    """Yields each one's name and members.

    They ignore the switches for the unfinished and the excluded: the subgroup that grew by one
    would give that person's answer away.
    """
    if not dataset.background:
        return
    answers = dataset.answers
    rated = (answers.item < len(dataset.items)) & (answers.value != NO_ANSWER) & ~answers.repeat
    usual = dataset.respondents.counted(Options())
    usual &= np.bincount(answers.respondent[rated], minlength=len(usual)) > 0
    studies = [usual & people for people, _ in dataset.studies.values()] or [usual]
    for question in dataset.background:
        parts = [people & (question.chosen != NO_ANSWER) for people in studies]
        parts = [people for people in parts if people.sum() >= LEAST_SHARING]
        given = [question.chosen[people].tolist() for people in parts]
        for options in choice_groups(given, len(question.options)):
            name = " or ".join(question.options[option - 1] for option in options)
            members = np.any(parts, axis=0) & np.isin(question.chosen, options)
            yield f"{PREFIX}{question.name}={name}", members


def described_questions(dataset: Dataset) -> list[tuple[str, str, bool]]:
    """Returns each question's name and text, and whether it has a subgroup."""
    shown = {name.partition("=")[0] for name, _ in background_groups(dataset)}
    names = [PREFIX + each.name for each in dataset.background]
    return [
        (name, each.text, name in shown)
        for name, each in zip(names, dataset.background, strict=True)
    ]


def with_only(dataset: Dataset, combinations: Mapping[str, Combination]) -> list[Background]:
    """Returns its questions with no other answers than these, which are by respondents' labels."""
    blank = (NO_ANSWER,) * len(dataset.background)
    rows = [combinations.get(label, blank) for label in dataset.respondents.label.tolist()]
    return [
        replace(question, chosen=np.array([row[at] for row in rows], np.intp))
        for at, question in enumerate(dataset.background)
    ]


def background_method(dataset: Dataset) -> Iterator[str]:
    """Yields the methods paragraph's sentence. The dataset holds what the package keeps."""
    if dataset.background:
        kept = np.any([each.chosen != NO_ANSWER for each in dataset.background], axis=0).sum()
        names = ", ".join(each.name for each in dataset.background)
        yield (
            f"The study had {counted(len(dataset.background), 'background question')} with fixed "
            f"choices ({names}). So that no combination of answers to them is shared by fewer than "
            f"five people, the package and its subgroups keep those of {kept:,} of the "
            f"{dataset.respondents.counted(Options()).sum():,} who finished and are not excluded."
        )
