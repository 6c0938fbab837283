"""Which kinds of items a stored study has, and which of them some results are about."""

from dataclasses import replace

from django.db.models import QuerySet

from analysis.study.item_kinds import KINDS, SCATTER, chosen_kind, kind_of_chart
from analysis.study.result_options import Options
from survey.models import Item, Study


def of_kind(items: QuerySet[Item], kind: str) -> QuerySet[Item]:
    return items.filter(chart=SCATTER) if kind == SCATTER else items.exclude(chart=SCATTER)


def kinds_in(items: QuerySet[Item]) -> list[str]:
    found = set(map(kind_of_chart, items.order_by().values_list("chart", flat=True).distinct()))
    return [kind for kind in KINDS if kind in found]


def kinds_of(study: Study) -> list[str]:
    return kinds_in(study.main_items)


def kind_of(study: Study, asked: str = "", position: int | None = None) -> str:
    """Returns the kind of the item at `position`, or else the study's nearest to that asked."""
    items = study.main_items if position is None else study.main_items.filter(position=position)
    return chosen_kind(kinds_in(items), asked)


def settled(study: Study, options: Options, position: int | None = None) -> Options:
    """Returns options that name the kind if, and only if, the study has both."""
    has_both = len(kinds_of(study)) > 1
    return replace(options, kind=kind_of(study, options.kind, position) if has_both else "")
