"""A study's stored items, and its own methods' picks for them, as a dataset holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from analysis.methods.registry import METHODS, runnable
from analysis.models import OwnMethod
from analysis.study.dataset import RatedItem
from analysis.study.method_names import distinct_keys
from analysis.study.offered import Offer
from generator.errors import InputError
from generator.stimuli import values_of
from survey.models import Item, Study


def main_items(study: Study, position: int | None = None) -> QuerySet[Item]:
    """Returns all of them, or only the one at `position`."""
    return study.main_items if position is None else study.main_items.filter(position=position)


def rated_items(items: QuerySet[Item]) -> dict[int, RatedItem]:
    """Returns them by their keys in the database, in the design's order."""
    return {
        item.pk: RatedItem(
            item.name,
            item.position,
            values_of(item),
            item.bins,
            item.recipe,
            item.tags,
            item.picture_digest,
            item.chart,
            item.look,
        )
        for item in items.defer("picture")
    }


def compared_methods(study: Study) -> list[str]:
    """Returns the keys of the built-in and installed methods that the study compares."""
    return runnable(study.methods)[0] if study.answers_are_counts else []


def method_notes(study: Study) -> list[str]:
    return runnable(study.methods)[1] if study.answers_are_counts else []


def method_keys(study: Study) -> list[str]:
    """Returns those keys and the own methods', without reading any item."""
    names = OwnMethod.objects.filter(study=study).values_list("name", flat=True)
    return compared_methods(study) + distinct_keys(list(names) if study.answers_are_counts else [])


def offer_of(study: Study) -> Offer:
    charts = study.main_items.order_by().values("chart").distinct()
    has = {"levels": charts.count() > 1} | dict.fromkeys(study.kinds, True)
    return Offer(method_keys(study), study.answers_are_counts, [key for key in has if has[key]])


def check_is_offered(study: Study, table: str) -> None:
    offer = offer_of(study)
    if cause := offer.why_not(table):
        if not offer.are_counts and not replace(offer, are_counts=True, methods=METHODS).why_not(
            table
        ):
            cause = "its answers are not counts. If they are, set its answer_type to counts"
        raise InputError(f"{study} has no table {table}: {cause}.")


@dataclass(frozen=True)
class OwnPicks:
    name: str
    key: str
    """What results call it: its name, unless that has been reserved since its upload."""
    ks: list[int]
    """It is empty if the items have changed since the upload."""
    tuned: bool


def own_picks(study: Study, items: Sequence[RatedItem]) -> list[OwnPicks]:
    stored, wanted = OwnMethod.objects.filter(study=study), [item.pick_key for item in items]
    keys = distinct_keys([own.name for own in stored])
    return [
        OwnPicks(
            own.name,
            key,
            [own.picks[each] for each in wanted] if own.picks.keys() >= set(wanted) else [],
            own.tuned,
        )
        for own, key in zip(stored, keys, strict=True)
    ]
