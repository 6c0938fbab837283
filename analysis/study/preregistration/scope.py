"""A preregistration's comparison is on one kind of items. The other's results are exploratory."""

from collections.abc import Collection
from dataclasses import replace

from analysis.study.dataset import Dataset
from analysis.study.item_kinds import KINDS
from analysis.study.preregistration.record import Preregistered, registered_kind


def covered(dataset: Dataset, registered: Preregistered | None, kinds: Collection[str]) -> Dataset:
    """Returns the dataset with the record, or with a note if that is on another of the `kinds`."""
    if registered and (kind := registered_kind(registered.frozen)) in set(kinds) - {dataset.kind}:
        note = f"The preregistration is on the {KINDS[kind]}, so these results are exploratory."
        return replace(dataset, notes=[*dataset.notes, note])
    return replace(dataset, preregistered=registered)
