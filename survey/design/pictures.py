"""From a checked design to its items, each with its picture."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

from generator import stimuli
from generator.charts.layout import Layout
from generator.progress import Progress, watched
from survey.design.validation import CheckedDesign
from survey.models import Item
from survey.respondent.dealing import in_pages

Picture = tuple[str, dict[str, float]]
"""SVG, and where its axis lies."""


def make_items(
    design: CheckedDesign, known: Mapping[str, Picture], progress: Progress
) -> list[Item]:
    """Returns them unsaved. `known` has pictures by their `bars_digest`, which are used again."""
    items: list[Item] = []
    heights = _shared_heights(design)
    for at, drawn in enumerate(watched(design.items, "Drawing the pictures", progress)):
        settings, chart = drawn.recipe.settings, drawn.recipe.chart
        layout = chart.layout(drawn.values, heights[at]) if at in heights else drawn.layout
        item = Item(name=drawn.recipe.name, position=at + 1, chart=chart.name, look=chart.look())
        item.role, item.expected = settings.role, settings.expected
        item.tags, item.question = settings.tags, settings.question
        item.level, item.sample = design.listed[at].level, design.listed[at].sample
        item.recipe = drawn.recipe.stored
        svg, item.axis = (layout.digest and known.get(layout.digest)) or picture(layout)
        item.bars_digest = layout.digest or hashlib.sha256(svg.encode()).hexdigest()
        stimuli.fill(item, drawn.values, getattr(chart, "bins", 0), svg)
        items.append(item)
    return items


def picture(layout: Layout) -> Picture:
    return layout.svg(), layout.axis()


def _shared_heights(design: CheckedDesign) -> dict[int, float]:
    """Returns, by an item's index, the height that its y axis must hold for the sake of others.

    Only items of one chart share, since a count and a density have no common scale.
    """
    shared: dict[int, float] = {}
    for together in _seen_together(design) if design.settings.share_y_axis else []:
        by_chart: dict[str, dict[int, float]] = defaultdict(dict)
        for at in together:
            chart, height = design.items[at].recipe.chart, design.items[at].layout.height
            if height and "y_range" not in chart.look():
                by_chart[chart.name][at] = height
        for heights in by_chart.values():
            shared |= dict.fromkeys(heights, max(heights.values()))
    return shared


def _seen_together(design: CheckedDesign) -> Iterable[Iterable[int]]:
    settings = design.settings
    is_divided = settings.items_per_respondent or settings.between or settings.each_sample_once
    if settings.order == "random" or is_divided or settings.repeats:
        return [range(len(design.items))]  # any two may meet on a page
    practice = [each.recipe.settings.role == "practice" for each in design.items]
    parts = ([at for at, own in enumerate(practice) if own == part] for part in (True, False))
    return [page for part in parts for page in in_pages(part, settings.items_per_page)]
