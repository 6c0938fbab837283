"""A study's stored items, and its own methods' picks for them, as a dataset holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from analysis.methods.registry import METHODS
from analysis.models import OwnMethod
from analysis.study.dataset import RatedItem
from analysis.study.item_kinds import COLUMN
from analysis.study.offered import Offer
from analysis.study.picks.method_names import distinct_keys
from analysis.study.picks.registries import runnable_on
from analysis.study.stored.study_kinds import kind_of, kinds_of, of_kind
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


def compared_methods(study: Study, kind: str = COLUMN) -> list[str]:
    """Returns the keys of the built-in and installed methods that it compares on this kind."""
    return runnable_on(kind, study.methods)[0] if study.answers_are_counts else []


def method_notes(study: Study, kind: str = COLUMN) -> list[str]:
    return runnable_on(kind, study.methods)[1] if study.answers_are_counts else []


def method_keys(study: Study, kind: str = COLUMN) -> list[str]:
    """Returns those keys and the own methods', without reading more than one item."""
    names = list(OwnMethod.objects.filter(study=study).values_list("name", flat=True))
    own = distinct_keys(names if study.answers_are_counts else [], kind)
    if own and len(kinds_of(study)) > 1:  # an own method may be for the other kind alone
        first = of_kind(study.main_items, kind).values_list("position", flat=True).first()
        items = list(rated_items(main_items(study, first)).values())
        own = [each.key for each in own_picks(study, items, kind) if each.ks]
    return compared_methods(study, kind) + own


def offer_of(study: Study, kind: str = "") -> Offer:
    kind = kind_of(study, kind)
    charts = of_kind(study.main_items, kind).order_by().values("chart").distinct()
    has = {"levels": study.between or charts.count() > 1} | dict.fromkeys(study.kinds, True)
    return Offer(
        method_keys(study, kind), study.answers_are_counts, [key for key in has if has[key]], kind
    )


def check_is_offered(study: Study, table: str, kind: str) -> None:
    offer = offer_of(study, kind)
    if cause := offer.why_not(table):
        as_counts = replace(offer, are_counts=True, methods=METHODS)
        if not offer.are_counts and not as_counts.why_not(table):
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


def own_picks(study: Study, items: Sequence[RatedItem], kind: str = COLUMN) -> list[OwnPicks]:
    stored, wanted = OwnMethod.objects.filter(study=study), [item.pick_key for item in items]
    keys = distinct_keys([own.name for own in stored], kind)
    return [
        OwnPicks(
            own.name,
            key,
            [own.picks[each] for each in wanted] if own.picks.keys() >= set(wanted) else [],
            own.tuned,
        )
        for own, key in zip(stored, keys, strict=True)
    ]
