"""The background questions of several studies as one list."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from analysis.arrays import Ints
from analysis.study.dataset import Background, Dataset
from generator.errors import listed


def joined_background(
    parts: Mapping[str, Dataset], places: Mapping[str, Ints], people: int
) -> tuple[list[Background], list[str]]:
    """Returns the questions, and any note. Those of one name and the same choices become one.

    `places` tells where each study's respondents are among all the `people`.
    """
    by_name: dict[str, dict[str, Background]] = {}
    for study, dataset in parts.items():
        for question in dataset.background:
            by_name.setdefault(question.name, {})[study] = question
    joined, lost = [], []
    for name, versions in by_name.items():
        if len({tuple(each.options) for each in versions.values()}) > 1:
            lost.append(name)
            continue
        chosen = np.zeros(people, np.intp)
        for study, question in versions.items():
            chosen[places[study]] = question.chosen
        joined.append(replace(question, chosen=chosen))
    note = f"No subgroups by {listed(lost)}, since the studies offer other choices or orders."
    return joined, [note] * bool(lost)
