"""The counted answers as a table of respondents by items."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.study.dataset import Dataset
from analysis.study.result_options import Options


def ratings_table(dataset: Dataset, options: Options) -> Iterator[Sequence[object]]:
    """Yields the header, then a row for each counted respondent who met an item, by label."""
    yield ["respondent", *(item.name for item in dataset.items)]
    answers, labels = dataset.answers, dataset.respondents.label
    kept = dataset.first_answers(dataset.respondents.counted(options))
    people, row = np.unique(answers.respondent[kept], return_inverse=True)
    table = np.zeros((len(people), len(dataset.items)), np.uint8)
    table[row, answers.item[kept]] = answers.value[kept]
    for at in np.argsort(labels[people]):
        yield [str(labels[people[at]]), *[value or None for value in table[at].tolist()]]
