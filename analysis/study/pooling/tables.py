"""The tables of values and answers, for studies that are analysed together."""

import csv
import io
from collections.abc import Callable, Iterable

import numpy as np

from analysis.study.marks.marked_study import counted_marks
from analysis.study.pooling.pool import Pool
from analysis.study.result_tables import Rows
from analysis.study.results import Results
from generator.files.writing import safe_value


def stimuli_table(results: Results) -> Rows:
    yield ["item", "value", *["y"] * any(item.is_scatter for item in results.items)]
    for item in results.items:
        rows = item.values.reshape(len(item.values), -1).tolist()
        yield from ((item.name, *row) for row in rows)


def ratings_table(results: Results) -> Rows:
    yield ["respondent", *(item.name for item in results.items)]
    answers, labels = results.dataset.answers, results.dataset.respondents.label
    kept = results.people()[answers.respondent] & (answers.item < len(results.items))
    kept &= ~answers.repeat
    people, row = np.unique(answers.respondent[kept], return_inverse=True)
    table = np.zeros((len(people), len(results.items)), np.int8)
    table[row, answers.item[kept]] = answers.value[kept]
    for at in np.argsort(labels[people]):
        yield [str(labels[people[at]]), *(value or None for value in table[at].tolist())]


def splits_table(results: Results) -> Rows:
    yield ["respondent", "item", "position", "groups"]
    dataset = results.dataset
    answers, labels = dataset.others["splits"], dataset.respondents.label
    kept = counted_marks(dataset, results.people())
    for at in kept[np.lexsort([answers.item[kept], labels[answers.respondent[kept]]])].tolist():
        who, item = str(labels[answers.respondent[at]]), results.items[answers.item[at]].name
        marks = answers.marks[at]
        yield from ((who, item, mark, len(marks) + 1) for mark in [*marks] or [None])


DATASET_TABLES = {"stimuli": stimuli_table, "ratings": ratings_table, "splits": splits_table}


def stacked(pool: Pool, own_table: Callable[[str], str]) -> Iterable[list[str]]:
    """Yields the rows of each study's own CSV, with the items' pooled names and the study's.

    A package has no dates, so the columns are those that any of them has.
    """
    readers = {study: csv.DictReader(io.StringIO(own_table(study))) for study in pool.names}
    titles = list(
        dict.fromkeys(title for each in readers.values() for title in each.fieldnames or ())
    )
    yield [*titles, "study"]
    for study, reader in readers.items():
        names = {safe_value(own): pooled for own, pooled in pool.names[study].items()}
        for row in reader:
            if row.get("item") in names:
                row["item"] = names[row["item"]]
            yield [*(row.get(title, "") for title in titles), study]
