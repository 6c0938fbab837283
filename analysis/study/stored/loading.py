"""Reading a study from the database into a dataset."""

from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import QuerySet

from analysis.agreement.ratings import NO_ANSWER
from analysis.arrays import Ints
from analysis.models import Preregistration
from analysis.study.dataset import Answers, AttentionCheck, Dataset, Respondents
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
from generator.progress import Progress, unwatched
from survey import exclusion
from survey.models import Answer, Item, Study
from survey.respondent.dealing import page_count


def results_of(
    study: Study, options: Options, position: int | None = None, progress: Progress = unwatched
) -> Results:
    """Returns the results of the study, or of its item at `position`, with the stored picks."""
    stored = partial(outputs_of, study, main_items(study, position), progress=progress)
    return Results(dataset_of(study, position), options, stored)


def dataset_of(study: Study, position: int | None = None) -> Dataset:
    """Returns the study's items and answers, or only those of the main item at `position`."""
    items = rated_items(main_items(study, position))
    checks = [each for each in study.shown_items.values() if each.role == Item.Role.CHECK]
    # Respondents first: whoever had finished by then has all answers in the later queries.
    respondent_keys, respondents = _respondents(study)
    stored = study.answers.filter(item__in=list(items)) if position else study.answers
    main = list(items.values())
    are_counts = study.answers_are_counts
    own = [each for each in own_picks(study, main) if each.ks and are_counts]
    dataset = Dataset(
        main,
        study.options,
        respondents,
        _answers(stored, respondent_keys, [*items, *(check.pk for check in checks)]),
        [AttentionCheck(check.name, check.expected or 0, check.picture_digest) for check in checks],
        {each.key: each.ks for each in own},
        study.simulated,
        page_count(study),
        exclusion.described(study),
        [each.key for each in own if each.tuned],
        compared_methods(study),
        are_counts,
        notes=method_notes(study),
    )
    if position or not Preregistration.objects.filter(study=study).exists():
        return dataset
    # Imported here, since it reads the design, which other studies' exports never do.
    from analysis.study.stored.preregistering import preregistered

    return replace(dataset, preregistered=preregistered(study, dataset))


def _respondents(study: Study) -> tuple[Ints, Respondents]:
    """Returns their keys in ascending order, and their statuses."""
    kinds = {"pk": int, "finished": bool, "excluded": str, "source": str, "pages_saved": int}
    kinds |= {"label": str, "wave": str}
    rows = list(with_waves(study).order_by("pk").values_list(*kinds))
    columns: dict[str, Any] = {
        name: np.array([row[at] for row in rows], kind)
        for at, (name, kind) in enumerate(kinds.items())
    }
    return columns.pop("pk"), Respondents(**columns)


def _answers(stored: QuerySet[Answer], respondent_keys: Ints, item_keys: list[int]) -> Answers:
    # In two queries, since Django would convert a column of booleans row by row.
    first, again = (_columns(stored.filter(repeat=each)) for each in (False, True))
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
    )


def _columns(answers: QuerySet[Answer]) -> Ints:
    """Returns a row for each answer: the respondent's key, the item's key and the value."""
    rows = answers.values_list("respondent", "item", "value").iterator()
    numbers = np.fromiter(chain.from_iterable(rows), np.float64)  # in which None becomes NaN
    return np.nan_to_num(numbers, nan=NO_ANSWER).astype(np.intp).reshape(-1, 3)
