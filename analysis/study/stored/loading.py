"""Reading a study from the database into a dataset."""

from collections.abc import Iterable
from functools import partial
from itertools import chain, compress
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from analysis.agreement.ratings import NO_ANSWER
from analysis.arrays import Ints
from analysis.models import Preregistration
from analysis.study.dataset import Answers, AttentionCheck, Background, Dataset, Respondents
from analysis.study.preregistration.scope import covered
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.items import (
    compared_methods,
    main_items,
    method_notes,
    own_picks,
    rated_items,
)
from analysis.study.stored.method_cache import outputs_of
from analysis.study.stored.plain_tables import with_waves
from analysis.study.stored.study_kinds import kind_of, kinds_of, of_kind, settled
from generator.progress import Progress, unwatched
from survey import exclusion
from survey.models import Answer, Item, Question, Study
from survey.questions.background import PREFIX, choices_in_tables
from survey.respondent.dealing import page_count


def results_of(
    study: Study, options: Options, position: int | None = None, progress: Progress = unwatched
) -> Results:
    """Returns the results of the study, or of its item at `position`, with the stored picks."""
    dataset = dataset_of(study, position, options.kind)
    items = of_kind(main_items(study, position), dataset.kind)
    stored = partial(outputs_of, study, items, progress=progress)
    return Results(dataset, settled(study, options, position), stored)


def dataset_of(study: Study, position: int | None = None, kind: str = "") -> Dataset:
    """Returns the study's items of one kind with their answers, or the one at `position`."""
    kind = kind_of(study, kind, position)
    items = rated_items(of_kind(main_items(study, position), kind))
    checks = [each for each in study.shown_items.values() if each.role == Item.Role.CHECK]
    # Respondents first: whoever had finished by then has all answers in the later queries.
    respondent_keys, respondents = _respondents(study)
    only = Q(item__in=list(items)) if position else Q()
    keys = respondent_keys, [*items, *(check.pk for check in checks)]
    others = [each for each in study.questions.all() if each.kind != "count"]
    labels = {each: each.rules.labels(study, each) for each in others}
    about_items = [each for each in others if each.rules.is_about_items]
    main = list(items.values())
    are_counts = study.answers_are_counts
    own = [each for each in own_picks(study, main, kind) if each.ks and are_counts]
    dataset = Dataset(
        main,
        study.options,
        respondents,
        _answers(study.counts.filter(only), *keys),
        [AttentionCheck(check.name, check.expected or 0, check.picture_digest) for check in checks],
        {each.key: each.ks for each in own},
        study.simulated,
        page_count(study),
        exclusion.described(study),
        [each.key for each in own if each.tuned],
        compared_methods(study, kind),
        are_counts,
        between=study.between,
        notes=method_notes(study, kind),
        questions={each.kind: labels[each] for each in about_items},
        others={
            each.kind: _answers(
                study.answers.filter(only, question=each), *keys, each.rules.has_marks
            )
            for each in about_items
        },
        background=[
            _background(each, respondent_keys)
            for each in others
            # One item's subgroups, less the whole study's, could single out who skipped it.
            if each not in about_items and not position
        ],
    )
    if position or not Preregistration.objects.filter(study=study).exists():
        return dataset
    # Imported here, since it reads the design, which other studies' exports never do.
    from analysis.study.stored.preregistering import preregistered

    return covered(dataset, preregistered(study, dataset), kinds_of(study))


def _respondents(study: Study) -> tuple[Ints, Respondents]:
    """Returns their keys in ascending order, and their statuses."""
    kinds = {"pk": int, "finished": bool, "excluded": str, "source": str, "pages_saved": int}
    kinds |= {"label": str, "wave": str, "level": str}
    rows = list(with_waves(study).order_by("pk").values_list(*kinds))
    columns: dict[str, Any] = {
        name: np.array([row[at] for row in rows], kind)
        for at, (name, kind) in enumerate(kinds.items())
    }
    return columns.pop("pk"), Respondents(**columns)


def _background(question: Question, respondent_keys: Ints) -> Background:
    # Through the study's respondents, since no index leads from a question to its answers.
    stored = question.study.answers.filter(question=question, item=None)
    given = dict(stored.values_list("respondent", "value"))
    chosen = np.array([given.get(key) or NO_ANSWER for key in respondent_keys.tolist()], np.intp)
    name = question.name.removeprefix(PREFIX)
    return Background(name, question.text, choices_in_tables(question), chosen)


def _answers(
    stored: QuerySet[Answer], respondent_keys: Ints, item_keys: list[int], with_marks: bool = False
) -> Answers:
    # In two queries, since Django would convert a column of booleans row by row.
    (first, marks), (again, more_marks) = (
        _columns(stored.filter(repeat=each), with_marks) for each in (False, True)
    )
    respondent, item, value = np.concatenate([first, again]).T
    repeat = np.arange(len(value)) >= len(first)
    # This leaves out practice, and anyone who started since the respondents were read.
    known = np.isin(respondent, respondent_keys) & np.isin(item, item_keys)
    by_key = np.argsort(item_keys)
    return Answers(
        np.searchsorted(respondent_keys, respondent[known]),
        by_key[np.searchsorted(item_keys, item[known], sorter=by_key)],
        value[known],
        repeat[known],
        list(compress(marks + more_marks, known.tolist())) if with_marks else (),
    )


def _columns(answers: QuerySet[Answer], with_marks: bool) -> tuple[Ints, list[list[float]]]:
    """Returns a row for each answer, of the respondent's key, the item's key and the value."""
    rows: Iterable[tuple[Any, ...]] = answers.values_list("respondent", "item", "value").iterator()
    marks = []
    if with_marks:
        marked = list(answers.values_list("respondent", "item", "value", "marks"))
        # An imported count can come without its marks.
        rows = [(who, item, None if own is None else value) for who, item, value, own in marked]
        marks = [own or [] for *_, own in marked]
    numbers = np.fromiter(chain.from_iterable(rows), np.float64)  # in which None becomes NaN
    return np.nan_to_num(numbers, nan=NO_ANSWER).astype(np.intp).reshape(-1, 3), marks
