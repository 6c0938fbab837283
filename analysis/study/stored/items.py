"""A study's stored items, and its own methods' picks for them, as a dataset holds them."""

from collections.abc import Sequence

from django.db.models import QuerySet

from analysis.models import OwnMethod
from analysis.study.dataset import RatedItem
from generator.stimuli import values_of
from survey.models import Item, Study


def main_items(study: Study, position: int | None = None) -> QuerySet[Item]:
    """Returns all of them, or only the one at `position`."""
    return study.main_items if position is None else study.main_items.filter(position=position)


def rated_items(items: QuerySet[Item]) -> dict[int, RatedItem]:
    """Returns them by their keys in the database, in the design's order."""
    return {
        item.pk: RatedItem(
            item.name, item.position, values_of(item), item.bins, item.recipe, item.tags
        )
        for item in items.defer("picture")
    }


def own_picks(study: Study, items: Sequence[RatedItem]) -> dict[str, list[int] | None]:
    """Returns each own method's Ks by its name, or None if the items changed since its upload."""
    keys = [item.pick_key for item in items]
    return {
        own.name: [own.picks[key] for key in keys] if own.picks.keys() >= set(keys) else None
        for own in OwnMethod.objects.filter(study=study)
    }
